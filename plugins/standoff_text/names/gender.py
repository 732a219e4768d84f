"""Grammatical gender, and the usual gender of given names."""

from enum import IntEnum
from functools import cache
from pathlib import Path

from standoff_text.word_lists import WordLists

GIVEN_NAMES = Path(__file__).with_name("given_names.toml")
"""The file of given names, by gender."""


class Gender(IntEnum):
    """Which of "he" and "she" a text would use. `NEUTRAL` means that it is not known."""

    NEUTRAL = 0
    MALE = 1
    FEMALE = 2

    def admits(self, other: int) -> bool:
        """Tell whether both could describe one person: they are equal, or one is not known."""
        return not self or not other or self == other


@cache
def given_names() -> dict[str, Gender]:
    """Return common given names, as `fold` spells them, each with its usual gender."""
    lists = WordLists(GIVEN_NAMES)
    return {name: Gender[key.upper()] for key in lists.data for name in lists.data[key].split()}
