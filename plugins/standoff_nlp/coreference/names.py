"""A name taken apart, and when two names could be one person's."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from standoff_nlp.coreference.lexicon import Gender, classes, given_names, lists

QUOTES = ('"', "“", "”", "`", "``", "''")
POSSESSIVES = ("'s", "’s")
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
        if len(self.words) < 2 or len(other.words) < 2:
            return False
        middle, middle_too = ([word[0] for word in name.words[1:-1]] for name in (self, other))
        return (
            self.words[-1] == other.words[-1]
            and (self._answers_to(other.words[0]) or other._answers_to(self.words[0]))
            and (not middle or not middle_too or middle == middle_too)
            and len({self.generation, other.generation} - {""}) < 2
            and self.stated.admits(other.stated)
        )

    def _answers_to(self, word: str) -> bool:
        given = self.words[0]
        if UMLAUT.sub("", word) == UMLAUT.sub("", given):
            return True
        short_forms = lists("nicknames").get(given, ())
        clipped = 3 <= len(word) <= len(given) - 2 and given.startswith(word)
        clipped &= self.gender.admits(given_names().get(word, Gender.NEUTRAL))
        return word in (given[0], self.nickname) or word in short_forms or clipped


@lru_cache(maxsize=1 << 14)
def parse_name(tokens: tuple[str, ...]) -> Name:
    """Read a name from its tokens."""
    quotes = [at for at, token in enumerate(tokens) if token in QUOTES]
    nickname = ""
    if quotes and quotes[0] > 0 and quotes[-1] < len(tokens) - 1:
        nickname = "".join(map(plain, tokens[quotes[0] : quotes[-1]]))
        tokens = tokens[: quotes[0]] + tokens[quotes[-1] :]
    spaced = " ".join(token for token in tokens if token not in POSSESSIVES).replace(" - ", "")
    words = list(filter(None, map(plain, spaced.split()))) or ["".join(tokens)]
    words = [word for word in words[:-1] if word not in lists("names")["particles"]] + words[-1:]
    if words[0] == "the" and words[1:]:
        del words[0]
    generation = words.pop() if words[1:] and words[-1] in lists("names")["generations"] else ""
    titles = []
    while words[1:] and words[0] in classes("titles"):
        titles.append(classes("titles")[words.pop(0)])
    if words[2:] and len(words[0]) == 1 < len(words[1]):  # F. Ann Lee is called Ann
        del words[0]
    stated = Gender.FEMALE if "female" in titles else Gender("male" in titles)
    return Name(tuple(words), generation, nickname, bool(titles), stated)


def plain(word: str) -> str:
    """Keep a word's letters and digits, in lower case and without accents."""
    if word.isascii() and word.isalnum():
        return word.lower()
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word))).casefold()
