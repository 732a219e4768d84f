"""Where sentences start within a block, by rule."""

from collections.abc import Sequence


def sentence_starts(words: Sequence[str], spaces: Sequence[bool], language: str) -> list[int]:
    """Return the tokens that start a sentence, after the first."""
    return [n + 1 for n, word in enumerate(words[:-1]) if word in ".!?。" and spaces[n]]
