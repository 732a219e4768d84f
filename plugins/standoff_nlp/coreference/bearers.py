"""The sieves for names: the same words, a person's alias, a short form and an acronym."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from standoff_nlp.coreference.lexicon import Gender, given_names, lists
from standoff_nlp.coreference.names import Name

NAMESAKES = 12
"""The most bearers of one word that a name is compared with, which keeps long texts linear."""


class Use(NamedTuple):
    """One occurrence of a name."""

    name: Name
    label: str
    """Its entity label, if it has one."""
    paragraph: int
    subject: bool
    locative: bool
    """Whether it follows a word such as "in", as a place would."""


@dataclass(eq=False)
class Bearer:
    """Someone or something that has a name."""

    name: Name
    person: bool
    stated: Gender = Gender.NEUTRAL
    latest_as_subject: tuple[int, int] = (-1, -1)
    """The paragraph, and the place among the document's names."""

    @property
    def gender(self) -> Gender:
        """The gender that a title gave, or else the usual one of the given name."""
        return self.stated or (self.name.gender if self.person else Gender.NEUTRAL)


def find_bearers(uses: Sequence[Use]) -> list[Bearer]:
    """Give the bearer of each name in a document."""
    personal = {use.name.words for use in uses if _is_personal(use)}
    alone = {use.name.words[0] for use in uses if len(use.name.words) == 1}
    known: dict[Name, Bearer] = {}
    people: dict[str, list[Bearer]] = defaultdict(list)
    others: dict[tuple[str, ...], Bearer] = {}
    for name, label, *_ in uses:  # full names first, as a headline uses an alias before them
        if len(name.words) > 1 and name not in known:
            # The recogniser takes some people for firms, but "Ann Lee" then "Lee" is a person.
            mistaken = name.words[0] in given_names() and name.words[-1] in alone
            if name.words in personal or (mistaken and len(name.words) < 4):
                known[name] = _person(name, people)
            else:
                known[name] = _thing(name, label, others)

    bearers = []
    for position, use in enumerate(uses):
        name = use.name
        bearer = known.get(name) or _aliased(use, people.get(name.words[0], ()))
        if bearer is None:
            bearer = others.get(name.words)
            if bearer is None or not bearer.stated.admits(name.stated):
                bearer = others[name.words] = Bearer(name, name.words in personal)
        if bearer.person:
            bearer.stated = bearer.stated or name.stated
        if use.subject:
            bearer.latest_as_subject = use.paragraph, position
        bearers.append(bearer)
    return bearers


def _is_personal(use: Use) -> bool:
    name = use.name
    given = not use.label and len(name.words) < 4 and name.words[0] in given_names()
    return use.label == "PERSON" or given or (name.titled and len(name.words) < 3)


def _person(name: Name, people: dict[str, list[Bearer]]) -> Bearer:
    """Find or add a person, under both given name and surname."""
    for bearer in people[name.words[-1]][-NAMESAKES:]:
        if bearer.name.matches(name) and bearer.name.generation == name.generation:
            bearer.name = max(bearer.name, name, key=lambda each: len(each.words))
            return bearer
    bearer = Bearer(name, person=True, stated=name.stated)
    for word in {name.words[0], name.words[-1], name.nickname} - {""}:
        people[word].append(bearer)
    return bearer


def _thing(name: Name, label: str, others: dict[tuple[str, ...], Bearer]) -> Bearer:
    """Find or add a bearer, under its name and under the short forms of that name."""
    designators, connectives = lists("names")["designators"], lists("names")["connectives"]
    core = name.words
    while core[1:] and core[-1] in designators:
        core = core[:-1]
    bearer = others.setdefault(core, Bearer(name, person=False))
    for words in (name.words, core):
        for kept in (words, [word for word in words if word not in connectives]):
            if len(kept) > 1:
                others.setdefault(("".join(word[0] for word in kept),), bearer)
    if label == "ORG" and core != name.words:
        others.setdefault(core[:1], bearer)
    return bearer


def _aliased(use: Use, bearers: Sequence[Bearer]) -> Bearer | None:
    """Choose whom a lone name means: the paragraph's latest subject, or else the first met."""
    if not bearers or (use.locative and use.label == "GPE"):
        return None
    name = use.name
    return max(
        (bearer for bearer in bearers[-NAMESAKES:] if bearer.gender.admits(name.stated)),
        key=lambda bearer: (
            bool(name.generation) and name.generation == bearer.name.generation,
            bool(name.stated) and name.stated == bearer.gender,
            max(bearer.latest_as_subject, (use.paragraph, -1)),
            bearer.latest_as_subject >= (0, 0),
        ),
        default=None,
    )
