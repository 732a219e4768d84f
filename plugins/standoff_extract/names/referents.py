"""The people and organisations that one document names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from standoff import Document
from standoff_extract.word_lists import WORDS
from standoff_text import Name, NameUse, fold, group_names, parse_name

PERSON, ORG = "PERSON", "ORG"
CONTEXT_LABELS = frozenset({PERSON, ORG, "GPE", "LOC", "NORP", "FAC", "EVENT", "PRODUCT"})
"""The labels of the names that show what a document is about."""

LONGEST_NAME = 200
"""An entity of more characters is a mistake of the recogniser, and gets no identity."""

EDGES = re.compile(r"^\W*(?:(?:[Tt]he|an?)\s+)?|(?:['’]s|[\s'’\"”,;:(-])+$")
OWN_ACRONYM = re.compile(r"^((\w).*) \(\2[A-Z]+\)?$")
"""A name with its acronym after it. The recogniser often leaves the closing bracket out."""

TITLE_BEFORE = re.compile(r"\b(Mr|Mrs|Ms|Miss|Sir|Dame|Lord|Lady)\.?\s\Z")


class Organisation(NamedTuple):
    """An organisation's name: `Acme & Sons Ltd.` has the words acme and sons, and the form ltd."""

    words: tuple[str, ...]
    form: str


@dataclass(eq=False)
class Referent:
    """A person or organisation within one document."""

    document: int
    label: str
    spellings: Counter[str]
    title: str = ""
    """A title that gives a person's gender, such as Ms."""
    entities: list[int] = field(default_factory=list)
    """Its rows in the `Entity` layer."""
    chain: int | None = None

    @property
    def fullest(self) -> str:
        """Its spelling with the most words."""
        return fullest(self.spellings, self.label)

    @property
    def person(self) -> Name:
        """Its fullest name, read as a person's."""
        return person_name(f"{self.title} {self.fullest}")


@lru_cache(maxsize=1 << 16)
def spelling(covered: str) -> str:
    """Give a name without its article, its possessive, its acronym and its line breaks."""
    return OWN_ACRONYM.sub(r"\1", EDGES.sub("", " ".join(covered.split())))


person_name = lru_cache(maxsize=1 << 16)(parse_name)


@lru_cache(maxsize=1 << 16)
def organisation_name(written: str) -> Organisation:
    """Take apart an organisation's name."""
    words = [word for word in map(fold, re.split(r"[\s,-]+", written)) if word and word != "and"]
    forms, form = WORDS.classes("legal-forms"), ""
    while words[1:] and words[-1] in forms:
        last = forms[words.pop()]
        form = form or last
    return Organisation(tuple(words) or (written,), form)


def fullest(spellings: Counter[str], label: str) -> str:
    """Choose a name's longest form, and of several such the commonest that is not in capitals."""
    if len(spellings) == 1:
        return next(iter(spellings))

    def fullness(written: str) -> tuple[int, ...]:
        length: tuple[int, ...]
        if label == PERSON:
            name = person_name(written)
            length = len(name.words) > 1, len(name.words[0]), len(name.words), not name.titled
        else:
            words, form = organisation_name(written)
            length = len(words), bool(form), 0, 0
        return *length, not written.isupper(), spellings[written]

    return max(spellings, key=fullness)


def find_referents(doc: Document, position: int) -> tuple[list[Referent], frozenset[str]]:
    """Return a document's people and organisations, and all its names as evidence of its subject.

    Entities are one referent if coreference chained them and their names agree.
    """
    entities = doc["Entity"]
    if not len(entities):
        return [], frozenset()
    labels, names = entities.column("label"), list(map(spelling, entities.texts()))
    chains = _chains(doc)
    groups: dict[int | str, list[int]] = defaultdict(list)
    for row, (label, name) in enumerate(zip(labels, names, strict=True)):
        if label in CONTEXT_LABELS and 1 < len(name) <= LONGEST_NAME and not name.islower():
            groups[chains.get(row, name)].append(row)
    referents, starts = [], entities.starts.tolist()
    for key, chained in groups.items():
        for rows in _agreeing(chained, names, labels):
            votes = [labels[row] for row in rows]
            label = max((PERSON, ORG), key=votes.count)
            if 2 * votes.count(label) >= len(votes):
                spellings = Counter(names[row] for row in rows)
                title = _title(doc.text, [starts[row] for row in rows]) if label == PERSON else ""
                chain = key if isinstance(key, int) else None
                referents.append(Referent(position, label, spellings, title, rows, chain))
    return referents, frozenset(names[row].lower() for rows in groups.values() for row in rows)


def _chains(doc: Document) -> dict[int, int]:
    """Give the coreference chain of each entity that holds the head of a name."""
    mentions, entities = doc["Mention"], doc["Entity"]
    if not len(mentions):
        return {}
    heads = doc["Token"].starts[mentions.links("head")]
    rows = entities.starts.searchsorted(heads, side="right") - 1
    inside = (rows >= 0) & (heads < entities.ends[rows])
    columns = rows.tolist(), inside.tolist(), mentions.column("chain"), mentions.column("kind")
    return {
        row: chain
        for row, holds, chain, kind in zip(*columns, strict=True)
        if holds and kind in ("name", "apposition")
    }


def _agreeing(rows: list[int], names: list[str], labels: Sequence[str]) -> list[list[int]]:
    """Split a chain whose names cannot be one thing's, such as `Acme Ltd` and `Acme GmbH`."""
    distinct = {names[row]: labels[row] for row in reversed(rows)}
    if len(distinct) == 1:
        return [rows]
    uses = [NameUse(person_name(name), label) for name, label in distinct.items()]
    entity_of = dict(zip(distinct, group_names(uses), strict=True))
    forms = [form for row in rows if (form := organisation_name(names[row]).form)] or [""]
    parts = defaultdict(list)
    for row in rows:
        parts[entity_of[names[row]], organisation_name(names[row]).form or forms[0]].append(row)
    return list(parts.values())


def _title(text: str, starts: list[int]) -> str:
    for start in starts:
        if found := TITLE_BEFORE.search(text, max(start - 6, 0), start):
            return found[1]
    return ""
