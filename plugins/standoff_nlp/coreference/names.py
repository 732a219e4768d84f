"""The sieves for names: the same words, a person's alias, a short form and an acronym."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from standoff_nlp.coreference.lexicon import Gender, classes, given_names, lists

NAMESAKES = 12
"""The most bearers of one word that a name is compared with, which keeps long texts linear."""


class Name(NamedTuple):
    """A name in lower case, without its titles and punctuation."""

    words: tuple[str, ...]
    generation: str
    """The "jr" of "Ann Lee Jr."."""
    titled: bool
    stated: Gender
    """The gender that a title gives."""

    @property
    def gender(self) -> Gender:
        """The stated gender, or else the usual one of the given name."""
        if self.stated or (self.titled and len(self.words) == 1):
            return self.stated
        return given_names().get(self.words[0], Gender.NEUTRAL)

    def matches(self, other: "Name") -> bool:
        """Tell whether two full names could be one person's."""
        (given, *middle, surname), (given_too, *middle_too, surname_too) = self.words, other.words
        initials, initials_too = ([word[0] for word in words] for words in (middle, middle_too))
        return (
            surname == surname_too
            and _same_given_name(given, given_too)
            and (not initials or not initials_too or initials == initials_too)
            and len({self.generation, other.generation} - {""}) < 2
            and self.stated.admits(other.stated)
        )


@lru_cache(maxsize=1 << 14)
def parse_name(tokens: tuple[str, ...]) -> Name:
    """Read a name from its tokens."""
    words = [token.lower().replace(".", "") for token in tokens if token not in ("'s", "’s")]
    words = [word for word in words if any(map(str.isalnum, word))] or ["".join(tokens)]
    if words[0] == "the" and words[1:]:
        del words[0]
    generation = words.pop() if words[1:] and words[-1] in lists("names")["generations"] else ""
    titles = []
    while words[1:] and words[0] in classes("titles"):
        titles.append(classes("titles")[words.pop(0)])
    stated = Gender.FEMALE if "female" in titles else Gender("male" in titles)
    return Name(tuple(words), generation, bool(titles), stated)


class Use(NamedTuple):
    """One occurrence of a name."""

    name: Name
    label: str
    """Its entity label, if it has one."""
    subject: bool
    locative: bool
    """Whether it follows a word such as "in", as a place would."""


@dataclass(eq=False)
class Bearer:
    """Someone or something that has a name."""

    name: Name
    person: bool
    stated: Gender = Gender.NEUTRAL
    uses: list[int] = field(default_factory=list)
    last_as_subject: int = -1

    @property
    def gender(self) -> Gender:
        """The gender that a title gave, or else the usual one of the given name."""
        return self.stated or (self.name.gender if self.person else Gender.NEUTRAL)


def find_bearers(uses: Sequence[Use]) -> list[Bearer]:
    """Give the bearer of each name in a document."""
    people = {use.name.words for use in uses if _is_person(use)}
    known: dict[Name, Bearer] = {}
    by_word: dict[str, list[Bearer]] = defaultdict(list)
    by_words: dict[tuple[str, ...], Bearer] = {}
    for name, label, *_ in uses:  # full names first, as a headline uses an alias before them
        if len(name.words) > 1 and name not in known:
            if name.words in people:
                known[name] = _person(name, by_word)
            else:
                known[name] = _thing(name, label, by_words)

    bearers = []
    for position, use in enumerate(uses):
        name = use.name
        bearer = known.get(name) or _aliased(use, by_word.get(name.words[0], ()))
        if bearer is None:
            bearer = by_words.get(name.words)
            if bearer is None or not bearer.stated.admits(name.stated):
                bearer = by_words[name.words] = Bearer(name, name.words in people)
        bearer.uses.append(position)
        bearer.stated = bearer.stated or (name.stated if bearer.person else Gender.NEUTRAL)
        if use.subject:
            bearer.last_as_subject = position
        bearers.append(bearer)
    return bearers


def _is_person(use: Use) -> bool:
    name = use.name
    given = not use.label and len(name.words) < 4 and name.words[0] in given_names()
    return use.label == "PERSON" or given or (name.titled and len(name.words) < 3)


def _person(name: Name, by_word: dict[str, list[Bearer]]) -> Bearer:
    for bearer in by_word[name.words[-1]][-NAMESAKES:]:
        if bearer.name.matches(name):
            if len(name.words) + bool(name.generation) > len(bearer.name.words):
                bearer.name = name
            return bearer
    bearer = Bearer(name, person=True, stated=name.stated)
    for word in {name.words[0], name.words[-1]}:
        by_word[word].append(bearer)
    return bearer


def _thing(name: Name, label: str, by_words: dict[tuple[str, ...], Bearer]) -> Bearer:
    """Find or add a bearer, under its name and under the short forms of that name."""
    designators, connectives = lists("names")["designators"], lists("names")["connectives"]
    core = name.words
    while core[1:] and core[-1] in designators:
        core = core[:-1]
    bearer = by_words.setdefault(core, Bearer(name, person=False))
    for words in (name.words, core):
        for kept in (words, [word for word in words if word not in connectives]):
            if len(kept) > 1:
                by_words.setdefault(("".join(word[0] for word in kept),), bearer)
    if label == "ORG" and core != name.words:
        by_words.setdefault(core[:1], bearer)
    return bearer


def _aliased(use: Use, bearers: Sequence[Bearer]) -> Bearer | None:
    """Choose whom a lone surname or given name means: the latest subject, else the first met."""
    if not bearers or (use.locative and use.label == "GPE"):
        return None
    fitting = [bearer for bearer in bearers[-NAMESAKES:] if bearer.gender.admits(use.name.stated)]
    return max(
        fitting,
        key=lambda bearer: (
            bool(use.name.generation) and use.name.generation == bearer.name.generation,
            bearer.last_as_subject,
        ),
        default=None,
    )


def _same_given_name(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    nicknames = lists("nicknames")
    return (
        short == long
        or short == long[0]
        or short in nicknames.get(long, ())
        or long in nicknames.get(short, ())
    )
