"""The word lists beside this file."""

import tomllib
from enum import IntEnum
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


class Gender(IntEnum):
    """Which of "he" and "she" the text would use."""

    NEUTRAL = 0
    MALE = 1
    FEMALE = 2

    def admits(self, other: int) -> bool:
        """Tell whether both could describe one person."""
        return not self or not other or self == other


@cache
def lists(section: str) -> dict[str, frozenset[str]]:
    """Return the named lists in one section of words.toml."""
    return {name: frozenset(words.split()) for name, words in _sections()[section].items()}


@cache
def classes(section: str) -> dict[str, str]:
    """Return the name of the list that holds each word of a section."""
    return {word: name for name, words in lists(section).items() for word in words}


@cache
def given_names() -> dict[str, Gender]:
    """Return lower-case given names, each with its usual gender."""
    listed = tomllib.loads((FOLDER / "given_names.toml").read_text(encoding="utf-8"))
    return {name: Gender[key.upper()] for key, names in listed.items() for name in names.split()}


@cache
def _sections() -> dict[str, dict[str, str]]:
    return tomllib.loads((FOLDER / "words.toml").read_text(encoding="utf-8"))
