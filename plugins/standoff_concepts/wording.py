"""What English words say about their meaning. The word lists are in `english.toml`."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import permutations
from pathlib import Path

from standoff_text import ENGLISH, WordLists

GROUPED_DIGITS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
LONGEST_BOUND = 3
WORD_LISTS = WordLists(Path(__file__).with_name("english.toml"), ENGLISH)
listed = WORD_LISTS.words


@cache
def grouped(name: str) -> frozenset[tuple[str, ...]]:
    """Return every two words that some group of a kind has together."""
    groups = WORD_LISTS.data["groups"][name]
    return frozenset(pair for group in groups for pair in permutations(group.split(", "), 2))


@cache
def _bounds() -> dict[str, str]:
    groups = [group.split(", ") for group in WORD_LISTS.data["groups"]["bounds"]]
    return {phrase: group[0] for group in groups for phrase in group}


@cache
def _numerals() -> dict[str, str]:
    return {word: str(value) for value, word in enumerate(WORD_LISTS.in_order("numerals"))}


def spelling(word: str) -> str:
    """Give one form to `twelve` and `12`, `1,200` and `1200`, or `U.S.` and `US`."""
    word = word.lower()
    if word in _numerals():
        return _numerals()[word]
    if any(map(str.isdigit, word)):
        return GROUPED_DIGITS.sub("", word)
    if word.endswith(".") and word != ".":
        word = word.replace(".", "")
    return str(WORD_LISTS.data["spellings"].get(word, word))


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
