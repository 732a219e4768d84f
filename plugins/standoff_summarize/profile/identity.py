"""Decide which of the names in a cluster are the key person's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from standoff_nlp.coreference.bearers import Bearer
from standoff_nlp.coreference.lexicon import given_names
from standoff_nlp.coreference.names import Name

MISSPELT = 0.85
"""The likeness from which one given name is taken for a slip of the pen for another."""


class Naming(NamedTuple):
    """A name in the text, with the number of its sentence in the cluster."""

    bearer: Bearer
    in_full: bool
    sentence: int
    document: int


@dataclass(frozen=True)
class Identity:
    """The key person's bearer in each document."""

    bearers: frozenset[Bearer]
    guessed: bool
    """Whether the name that was asked for leaves room for doubt."""


def identify(asked: Name, namings: Sequence[Naming]) -> Identity | None:
    """Match a name against the bearer of every name in a cluster. None if it never appears."""
    counts = Counter(each.bearer for each in namings)
    full = [each for each in counts if each.name.words[1:] and (each.person or asked.words[1:])]
    exact = [bearer for bearer in full if _is_called(bearer.name, asked)]
    near = exact or [bearer for bearer in full if _is_nearly_called(bearer.name, asked)]
    if _generations_differ(set(near), namings):
        near = [bearer for bearer in near if bearer.name.generation == asked.generation] or near
    if not near and asked.words[1:]:
        return None
    key = _best_known(near, counts).name if near else asked
    key = key._replace(nickname=key.nickname or asked.nickname)
    own = [bearer for bearer in near if bearer.name.matches(key)]

    # Some documents give only the surname. It goes to whoever of that name is best known.
    namesakes = [each for each in full if each.person and each.name.words[-1] == key.words[-1]]
    lone = []
    if not namesakes or _best_known(namesakes, counts) in own:
        aliases = key.words[-1:], asked.words[-1:]
        lone = [bearer for bearer in counts if bearer.person and bearer.name.words in aliases]
    if not own and not lone:
        return None
    return Identity(frozenset(own + lone), len(own) < len(near) or bool(near and not exact))


def _generations_differ(bearers: set[Bearer], namings: Sequence[Naming]) -> bool:
    """Papers drop a "Jr." at will. It marks a second person beside a "Sr.", or the bare name."""
    if len({bearer.name.generation for bearer in bearers} - {""}) > 1:
        return True
    in_full = (each for each in namings if each.in_full and each.bearer in bearers)
    return any(
        first.bearer.name.generation != second.bearer.name.generation
        and first.document == second.document
        and second.sentence - first.sentence <= 1
        for first, second in pairwise(in_full)
    )


def _best_known(bearers: Sequence[Bearer], counts: Counter[Bearer]) -> Bearer:
    """Choose the one whose given name and surname the whole cluster mentions most."""
    totals = Counter[tuple[str, str]]()
    for bearer in bearers:
        totals[bearer.name.words[0], bearer.name.words[-1]] += counts[bearer]
    return max(bearers, key=lambda each: totals[each.name.words[0], each.name.words[-1]])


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
