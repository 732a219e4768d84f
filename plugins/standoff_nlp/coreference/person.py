"""Find one person across documents: by the name's spelling, a gender guess and coreference."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import NamedTuple

import numpy as np

from standoff import Document, StandoffError
from standoff.model import Ints
from standoff_nlp.coreference.chains import find_chains
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.mentions import PERSON, Mentions, describe_mentions
from standoff_nlp.coreference.name_search import with_person
from standoff_nlp.coreference.phrases import find_phrases
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import Gender, NameMention, identify, parse_name

MAJORITY = 0.6
"""A gender is settled if it has more than this share of the votes, which are mostly pronouns."""
PRIOR = 3
"""How many votes the given name has, and so has a title such as "Ms" in each document."""


class PersonNotFoundError(StandoffError):
    """The documents never mention the person."""


class PersonMention(NamedTuple):
    """The offsets of a mention, and its kind: `key` (the name in full), `alias` or `pronoun`."""

    start: int
    end: int
    kind: str


@dataclass(frozen=True)
class Person:
    """What some documents show of the key person."""

    name: str
    """As they write it most often."""
    guessed: bool
    """Whether that name might not be the one that was meant."""
    gender: Gender
    mentions: list[list[PersonMention]]
    """For each document."""


def find_person(docs: Sequence[Document], person: str) -> Person:
    """Find the names and pronouns of a person, in documents that have the layers in `READS`.

    `person` is a name as a user would type it. `PersonNotFoundError` suggests the nearest names.
    """
    asked = parse_name(person)
    if not any(len(doc["Token"]) for doc in docs):
        raise PersonNotFoundError(f'"{person}" is never mentioned, as the documents are empty.')
    syntax = with_person(Syntax.of(docs), person)
    mentions = describe_mentions(syntax, find_phrases(syntax))
    starts = np.concatenate([doc["Token"].starts for doc in docs])
    ends = np.concatenate([doc["Token"].ends for doc in docs])
    first = np.where(mentions.named, mentions.name_first, mentions.head)
    last = np.where(mentions.named, mentions.name_last, mentions.head)
    last -= syntax.tag[last].among("POS") & (last > first)
    document = syntax.document[first]

    def written(rows: Mask) -> list[str]:
        spans = zip(document[rows], starts[first[rows]], ends[last[rows]], strict=True)
        return [" ".join(docs[number].text[start:end].split()) for number, start, end in spans]

    places = (last > first, syntax.sentence[first], document)
    uses = map(NameMention, mentions.entities, *(each[mentions.named].tolist() for each in places))
    identity = identify(asked, list(uses))
    if identity is None:
        nearest = _nearest(person, written(mentions.named & (mentions.category == PERSON)))
        raise PersonNotFoundError(f'"{person}" is never mentioned.{nearest}')
    named = mentions.named.copy()
    named[named] = [entity in identity.entities for entity in mentions.entities]
    gender = asked.stated or guess_gender(syntax, mentions, named)
    if gender:  # "Mr Lee" is not Ann Lee
        named &= (mentions.stated == gender) | (mentions.stated == 0)
    pronouns = _pronouns(syntax, mentions, named, gender)

    kinds = np.full(len(named), "pronoun")
    spans = zip(first[named].tolist(), last[named].tolist(), strict=True)
    names = [parse_name(tuple(syntax.text[start : end + 1])) for start, end in spans]
    in_full = len(asked.words) == 1 and all(len(name.words) == 1 for name in names)
    kinds[named] = ["key" if in_full or name.words[1:] else "alias" for name in names]
    found: list[list[PersonMention]] = [[] for _ in docs]
    for row in np.flatnonzero(named | pronouns):
        mention = PersonMention(int(starts[first[row]]), int(ends[last[row]]), str(kinds[row]))
        found[document[row]].append(mention)
    forms = Counter(written(kinds == "key") or written(named) or [person])
    return Person(forms.most_common(1)[0][0], identity.guessed, gender, found)


def guess_gender(syntax: Syntax, mentions: Mentions, key: Mask) -> Gender:
    """Count the male and female pronouns that follow the key person before any other person."""
    gendered = mentions.pronoun.among("he", "she")
    people = (mentions.category == PERSON) & mentions.pronoun.among("") | key
    latest = np.maximum.accumulate(np.where(people, np.arange(len(key)), 0))
    sentence = syntax.sentence[mentions.head]
    votes = gendered & key[latest] & (sentence - sentence[latest] <= 1)
    usual = np.bincount(mentions.gender[key], minlength=len(Gender)) / key.sum()
    usual += np.bincount(mentions.stated[np.unique(mentions.group[key])], minlength=len(Gender))
    _, male, female = np.bincount(mentions.stated[votes], minlength=len(Gender)) + PRIOR * usual
    if max(male, female) <= MAJORITY * (male + female):
        return Gender.NEUTRAL
    return Gender.MALE if male > female else Gender.FEMALE


def _pronouns(syntax: Syntax, mentions: Mentions, key: Mask, gender: Gender) -> Mask:
    """Resolve again, with the key person's names as one person of known gender."""
    group = mentions.group.copy()
    own, document = np.isin(group, group[key]), syntax.document[mentions.head]
    leaders: Ints = group[key][document[key].searchsorted(document[own])]
    group[own] = leaders
    chain = find_chains(
        syntax,
        replace(
            mentions,
            group=group,
            stated=np.where(own, gender or mentions.stated, mentions.stated),
            gender=np.where(own, gender or mentions.gender, mentions.gender),
        ),
    )
    return np.isin(chain, chain[key]) & mentions.pronoun.among("he", "she")


def _nearest(person: str, names: list[str]) -> str:
    """Offer three names: those that are alike, or else the commonest. Aliases are left out."""
    parts = {word for name in names if " " in name for word in name.split()}
    known = {name.lower(): name for name, _ in Counter(names).most_common() if name not in parts}
    offered = get_close_matches(person.lower(), known) or list(known)[:3]
    if not offered:
        return " The documents name nobody."
    return " The nearest names are " + ", ".join(f'"{known[name]}"' for name in offered) + "."
