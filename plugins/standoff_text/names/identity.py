"""Decide which entities, in several documents, are the person whom a name means."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from standoff_text.names.gender import given_names
from standoff_text.names.grouping import NamedEntity
from standoff_text.names.parsing import Name

MISSPELT = 0.85
"""The `difflib` ratio from which a given name counts as a misspelling: "Jonathon", "Jonathan"."""


class NameMention(NamedTuple):
    """A name in a text: the entity that `group_names` gave it, and where it stands."""

    entity: NamedEntity
    in_full: bool
    """Whether it has more than one word."""
    sentence: int
    document: int


@dataclass(frozen=True)
class Identity:
    """The entities, from all the documents, that are one person."""

    entities: frozenset[NamedEntity]
    guessed: bool
    """Whether the name that was asked for leaves room for doubt."""


def identify(asked: Name, mentions: Sequence[NameMention]) -> Identity | None:
    """Find the person called `asked` among some documents' names, in text order, or give None.

    A name that fits several people goes to the one who is mentioned most.
    """
    counts = Counter(each.entity for each in mentions)
    full = [each for each in counts if each.name.words[1:] and (each.person or asked.words[1:])]
    exact = [entity for entity in full if _is_called(entity.name, asked)]
    near = exact or [entity for entity in full if _is_nearly_called(entity.name, asked)]
    if _generations_differ(set(near), mentions):
        near = [entity for entity in near if entity.name.generation == asked.generation] or near
    if not near and asked.words[1:]:
        return None
    key = _most_mentioned(near, counts).name if near else asked
    key = key._replace(nickname=key.nickname or asked.nickname)
    own = [entity for entity in near if entity.name.matches(key)]

    # Some documents give only the surname. It goes to whoever of that name is mentioned most.
    namesakes = [each for each in full if each.person and each.name.words[-1] == key.words[-1]]
    lone = []
    if not namesakes or _most_mentioned(namesakes, counts) in own:
        aliases = key.words[-1:], asked.words[-1:]
        lone = [entity for entity in counts if entity.person and entity.name.words in aliases]
    if not own and not lone:
        return None
    return Identity(frozenset(own + lone), len(own) < len(near) or bool(near and not exact))


def _generations_differ(entities: set[NamedEntity], mentions: Sequence[NameMention]) -> bool:
    """Tell whether "Bo Lee Jr." is another person than "Bo Lee", as writers often omit the "Jr.".

    He is if there is also a "Sr.", or if both forms stand in the same or neighbouring sentences.
    """
    if len({entity.name.generation for entity in entities} - {""}) > 1:
        return True
    in_full = (each for each in mentions if each.in_full and each.entity in entities)
    return any(
        first.entity.name.generation != second.entity.name.generation
        and first.document == second.document
        and second.sentence - first.sentence <= 1
        for first, second in pairwise(in_full)
    )


def _most_mentioned(entities: Sequence[NamedEntity], counts: Counter[NamedEntity]) -> NamedEntity:
    """Choose the one whose given name and surname the whole cluster mentions most."""
    totals = Counter[tuple[str, str]]()
    for entity in entities:
        totals[entity.name.words[0], entity.name.words[-1]] += counts[entity]
    return max(entities, key=lambda each: totals[each.name.words[0], each.name.words[-1]])


def _is_called(name: Name, asked: Name) -> bool:
    if len(asked.words) > 1:
        return name.matches(asked)
    initials = "".join(word[0] for word in name.words) if name.words[2:] else ""
    known_as = (name.words[0], name.words[-1], name.nickname, initials)
    return asked.words[0] in known_as and name.gender.admits(asked.stated)


def _is_nearly_called(name: Name, asked: Name) -> bool:
    given, given_too = name.words[0], asked.words[0]
    return (
        name.words[-1] == asked.words[-1]
        and given != given_too
        and SequenceMatcher(None, given, given_too).ratio() >= MISSPELT
        and name.gender.admits(given_names().get(given_too, 0))
    )
