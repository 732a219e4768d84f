"""The parts of a name, and whether two names could be one person's."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from standoff_text.grammar.lists import ENGLISH, english
from standoff_text.names.gender import Gender, given_names
from standoff_text.words import fold

NICKNAME_QUOTES = ('"', "“", "”", "`", "``", "''")
"""The marks around a nickname, as in Robert "Bob" Lund."""
POSSESSIVES = ("'s", "’s")
"""The possessive ending, with either apostrophe."""
NAME_TOKEN = re.compile(r"""``|''|["“”]|-|['’]s\b|(?:[^\s,"“”`'’\-]|['’](?!'|s\b))+""")
UMLAUT = re.compile("(?<=[ou])e(?=..)")
"""The letter by which Joerg differs from Jörg."""


class Name(NamedTuple):
    """A name in lower case, without its titles, accents and punctuation."""

    words: tuple[str, ...]
    generation: str
    """The "jr" of "Ann Lee Jr."."""
    nickname: str
    """The "bo" of 'Robert "Bo" Lee'."""
    titled: bool
    """Whether a title, such as "Dr" or "President", stood before it."""
    stated: Gender
    """The gender that a title gives."""

    @property
    def gender(self) -> Gender:
        """The stated gender, or else the usual one of the given name."""
        if self.stated or (self.titled and len(self.words) == 1):
            return self.stated
        return given_names().get(self.words[0], Gender.NEUTRAL)

    def matches(self, other: "Name") -> bool:
        """Tell whether two full names could be one person's: "Bob Lee" and "Robert J. Lee"."""
        if len(self.words) < 2 or len(other.words) < 2:
            return False
        middle, middle_too = ([word[0] for word in name.words[1:-1]] for name in (self, other))
        return (
            self.words[-1] == other.words[-1]
            and (self._has_given_name(other.words[0]) or other._has_given_name(self.words[0]))
            and (not middle or not middle_too or middle == middle_too)
            and len({self.generation, other.generation} - {""}) < 2
            and self.stated.admits(other.stated)
        )

    def _has_given_name(self, word: str) -> bool:
        """Tell whether a word is the given name, or its initial, short form or other spelling."""
        given = self.words[0]
        if UMLAUT.sub("", word) == UMLAUT.sub("", given):
            return True
        short_forms = ENGLISH.table("nicknames").get(given, ())
        clipped = 3 <= len(word) <= len(given) - 2 and given.startswith(word)
        clipped &= self.gender.admits(given_names().get(word, Gender.NEUTRAL))
        return word in (given[0], self.nickname) or word in short_forms or clipped


def parse_name(name: str | Sequence[str]) -> Name:
    """Take apart a name, given as text or as tokens.

    "Dr. Ann van Lee Jr." has the words `ann` and `lee`, the generation `jr`, and is titled.
    """
    return _parsed(tuple(name_tokens(name) if isinstance(name, str) else name))


def name_tokens(name: str) -> list[str]:
    """Split a name into its words, hyphens, quotation marks and possessive."""
    return NAME_TOKEN.findall(name)


@lru_cache(maxsize=1 << 14)
def _parsed(tokens: tuple[str, ...]) -> Name:
    quotes = [at for at, token in enumerate(tokens) if token in NICKNAME_QUOTES]
    nickname = ""
    if quotes and quotes[0] > 0 and quotes[-1] < len(tokens) - 1:
        nickname = "".join(map(fold, tokens[quotes[0] : quotes[-1]]))
        tokens = tokens[: quotes[0]] + tokens[quotes[-1] :]
    spaced = " ".join(token for token in tokens if token not in POSSESSIVES).replace(" - ", "")
    words = list(filter(None, map(fold, spaced.split()))) or ["".join(tokens)]
    words = [word for word in words[:-1] if word not in english("names.particles")] + words[-1:]
    if words[0] == "the" and words[1:]:
        del words[0]
    generation = words.pop() if words[1:] and words[-1] in english("names.generations") else ""
    titles = []
    while words[1:] and words[0] in ENGLISH.classes("titles"):
        titles.append(ENGLISH.classes("titles")[words.pop(0)])
    if words[2:] and len(words[0]) == 1 < len(words[1]):  # F. Ann Lee is called Ann
        del words[0]
    stated = Gender.FEMALE if "female" in titles else Gender("male" in titles)
    return Name(tuple(words), generation, nickname, bool(titles), stated)
