"""What English words say about their meaning. The word lists are in `english.toml`."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path
from typing import Any

import Stemmer

GROUPED_DIGITS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
LONGEST_BOUND = 3
ENGLISH = Path(__file__).with_name("english.toml")


@cache
def _english() -> dict[str, Any]:
    return tomllib.loads(ENGLISH.read_text(encoding="utf-8"))


@cache
def listed(name: str) -> dict[str, int]:
    """Return the words of a list, each with its place."""
    return {word: place for place, word in enumerate(_english()["lists"][name].split())}


@cache
def grouped(name: str) -> frozenset[tuple[str, ...]]:
    """Return every two words that some group of a kind has together."""
    groups = _english()["groups"][name]
    return frozenset(pair for group in groups for pair in permutations(group.split(", "), 2))


@cache
def _bounds() -> dict[str, str]:
    groups = [group.split(", ") for group in _english()["groups"]["bounds"]]
    return {phrase: group[0] for group in groups for phrase in group}


@lru_cache(maxsize=20_000)
def stem(lemma: str) -> str:
    """Return a word's Snowball stem."""
    return str(Stemmer.Stemmer("en", 0).stemWord(lemma))


def spelling(word: str) -> str:
    """Give one form to `twelve` and `12`, `1,200` and `1200`, or `U.S.` and `US`."""
    word = word.lower()
    if word in listed("numerals"):
        return str(listed("numerals")[word])
    if any(map(str.isdigit, word)):
        return GROUPED_DIGITS.sub("", word)
    if word.endswith(".") and word != ".":
        word = word.replace(".", "")
    return str(_english()["spellings"].get(word, word))


def bound(words: Sequence[str], number: int) -> tuple[str, range] | None:
    """Find a phrase such as `at least` before a number. Return its meaning and its positions."""
    end = number - (number > 0 and not words[number - 1].isalnum())  # a currency sign
    for start in range(max(0, end - LONGEST_BOUND), end):
        if meaning := _bounds().get(" ".join(words[start:end]).lower()):
            return meaning, range(start, end)
    return None


@lru_cache(maxsize=20_000)
def contrast(first: str, second: str) -> bool:
    """Tell whether two lemmas are opposites, or rivals such as two colours."""
    if first == second:
        return False

    def roots(word: str) -> set[str]:
        cut = (word[len(p) :] for p in listed("prefixes") if word.startswith(p))
        return {word, word.removesuffix("less"), word.removesuffix("ful"), *cut}

    alike = any(len(root) > 2 for root in roots(first) & roots(second))
    return alike or (first, second) in grouped("contrasts")
