"""How common an English word is, and whether it is an ordinary word or a name.

The frequency lists of `wordfreq` ignore case, so they cannot say which words are names. But a name
is used in other languages too: "Smith" is only 6 times as common in English as in German, and
"liver" is 100 times.
"""

from functools import cache
from importlib.metadata import version
from math import log10
from pathlib import Path
from typing import NamedTuple

import numpy as np

from standoff_nlp.fast.cache import Export, cached

RAREST = 1e-6
"""The least frequency of a word that is kept, which gives about 28,000 words."""

UNLISTED = 1e-8
"""The frequency assumed for a word that a list lacks: that of the rarest words in it."""

OTHER_LANGUAGES = ("de", "it")
"""Two that seldom share the same English word: German has "Patient", and Italian "file"."""

ORDINARY = 1.1
"""The `nativeness` from which a word counts as ordinary. Common surnames reach about 1."""


class Usage(NamedTuple):
    """How English uses a word. Both numbers are 0 for a rare one."""

    zipf: float
    """The base-10 logarithm of its uses in a billion words."""

    nativeness: float
    """The base-10 logarithm of how many times commoner it is in English than in other languages."""

    @property
    def is_ordinary(self) -> bool:
        """Whether it is a common word, as opposed to a name, a rare word or a fragment."""
        return self.nativeness >= ORDINARY


def usage(word: str) -> Usage:
    """Look up a word, in any case."""
    rows, numbers = _table()
    row = rows.get(word.lower())
    return Usage(0, 0) if row is None else Usage(*numbers[row].tolist())


@cache
def _table() -> tuple[dict[str, int], np.ndarray]:
    table = cached("vocabulary", (version("wordfreq"), Path(__file__).read_bytes()), _measure)
    assert table
    words = table["words"].split("\n")
    return dict(zip(words, range(len(words)), strict=True)), table["numbers"]


def _measure() -> Export:
    """Read the lists, which takes a second and is why the result is cached."""
    from wordfreq import get_frequency_dict

    english = get_frequency_dict("en", "large")
    others = [get_frequency_dict(language, "large") for language in OTHER_LANGUAGES]
    words = [word for word, share in english.items() if share >= RAREST and word[0].isalpha()]
    numbers = [
        (
            log10(english[word]) + 9,
            log10(english[word] / min(o.get(word, UNLISTED) for o in others)),
        )
        for word in words
    ]
    return {"words": "\n".join(words), "numbers": np.array(numbers, np.float32)}
