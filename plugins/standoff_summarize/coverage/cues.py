"""The lists of English words in `cues.toml`."""

import tomllib
from functools import cache
from pathlib import Path


def cues(name: str) -> frozenset[str]:
    """Return one list. A phrase has spaces between its words."""
    return _lists()[name]


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_name("cues.toml").read_text("utf-8"))
    return {
        name: frozenset(word.replace("_", " ") for word in words.split())
        for name, words in lists.items()
    }
