"""Group the names in a document that mean one entity: aliases, short forms and acronyms."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from standoff_text.grammar.lists import english
from standoff_text.names.gender import Gender, given_names
from standoff_text.names.parsing import Name

NAMESAKES = 12
"""A name is compared with only this many of the people who share a word, to keep time linear."""


class NameUse(NamedTuple):
    """One occurrence of a name."""

    name: Name
    label: str = ""
    """Its entity label, such as PERSON or ORG, if it has one."""
    paragraph: int = 0
    subject: bool = False
    """Whether it is the subject of a verb."""
    locative: bool = False
    """Whether it follows a word such as "in", as a place would."""


@dataclass(eq=False)
class NamedEntity:
    """A person, organisation or other thing. Two are equal only if they are the same object."""

    name: Name
    """The fullest name of a person, or the first of anything else."""
    person: bool
    stated: Gender = Gender.NEUTRAL
    """The gender that a title gave."""
    latest_as_subject: tuple[int, int] = (-1, -1)
    """Where it was last a subject: the paragraph, and the place among the document's names."""

    @property
    def gender(self) -> Gender:
        """The gender that a title gave, or else the usual one of the given name."""
        return self.stated or (self.name.gender if self.person else Gender.NEUTRAL)


def group_names(uses: Sequence[NameUse]) -> list[NamedEntity]:
    """Give the entity that each of a document's names means. `uses` are in text order.

    "Robert Lund", "Mr. Lund" and "Bob Lund" get one entity, and so do "Coastal Roads Agency" and
    "CRA". A surname that several people have goes to the one whose title fits, and then to the
    paragraph's latest subject.
    """
    personal = {use.name.words for use in uses if _is_personal(use)}
    alone = {use.name.words[0] for use in uses if len(use.name.words) == 1}
    known: dict[Name, NamedEntity] = {}
    people: dict[str, list[NamedEntity]] = defaultdict(list)
    others: dict[tuple[str, ...], NamedEntity] = {}
    for name, label, *_ in uses:  # full names first, as a headline uses an alias before them
        if len(name.words) > 1 and name not in known:
            # The recogniser takes some people for firms, but "Ann Lee" then "Lee" is a person.
            mistaken = name.words[0] in given_names() and name.words[-1] in alone
            if name.words in personal or (mistaken and len(name.words) < 4):
                known[name] = _person(name, people)
            else:
                known[name] = _non_person(name, label, others)

    entities = []
    for position, use in enumerate(uses):
        name = use.name
        entity = known.get(name) or _person_by_alias(use, people.get(name.words[0], ()))
        if entity is None:
            entity = others.get(name.words)
            if entity is None or not entity.stated.admits(name.stated):
                entity = others[name.words] = NamedEntity(name, name.words in personal)
        if entity.person:
            entity.stated = entity.stated or name.stated
        if use.subject:
            entity.latest_as_subject = use.paragraph, position
        entities.append(entity)
    return entities


def _is_personal(use: NameUse) -> bool:
    name = use.name
    given = not use.label and len(name.words) < 4 and name.words[0] in given_names()
    return use.label == "PERSON" or given or (name.titled and len(name.words) < 3)


def _person(name: Name, people: dict[str, list[NamedEntity]]) -> NamedEntity:
    """Find or add a person, under both given name and surname."""
    for entity in people[name.words[-1]][-NAMESAKES:]:
        if entity.name.matches(name) and entity.name.generation == name.generation:
            entity.name = max(entity.name, name, key=lambda each: len(each.words))
            return entity
    entity = NamedEntity(name, person=True, stated=name.stated)
    for word in {name.words[0], name.words[-1], name.nickname} - {""}:
        people[word].append(entity)
    return entity


def _non_person(name: Name, label: str, others: dict[tuple[str, ...], NamedEntity]) -> NamedEntity:
    """Find or add an entity, under its name and under the short forms of that name."""
    designators, connectives = english("names.designators"), english("names.connectives")
    core = name.words
    while core[1:] and core[-1] in designators:
        core = core[:-1]
    entity = others.setdefault(core, NamedEntity(name, person=False))
    for words in (name.words, core):
        for kept in (words, [word for word in words if word not in connectives]):
            if len(kept) > 1:
                others.setdefault(("".join(word[0] for word in kept),), entity)
    if label == "ORG" and core != name.words:
        others.setdefault(core[:1], entity)
    return entity


def _person_by_alias(use: NameUse, entities: Sequence[NamedEntity]) -> NamedEntity | None:
    """Choose whom a lone name means: the paragraph's latest subject, or else the first met."""
    if not entities or (use.locative and use.label == "GPE"):
        return None
    name = use.name
    return max(
        (entity for entity in entities[-NAMESAKES:] if entity.gender.admits(name.stated)),
        key=lambda entity: (
            bool(name.generation) and name.generation == entity.name.generation,
            bool(name.stated) and name.stated == entity.gender,
            max(entity.latest_as_subject, (use.paragraph, -1)),
            entity.latest_as_subject >= (0, 0),
        ),
        default=None,
    )
