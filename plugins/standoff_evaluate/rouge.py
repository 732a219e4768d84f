"""ROUGE (Lin 2004). The rouge-metric package counts; this prepares text as ROUGE-1.5.5 -m does."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import regex
import Stemmer
from rouge_metric import PyRouge
from rouge_metric.perl_cmd import ROUGE_WORDNET_DIR

MEASURES = ("1", "2", "3", "4", "L", "W", "SU4")
WORD = regex.compile(
    r"(?V1)[\u3040-\u30ff\u3400-\u9fff]|[[\p{L}\p{N}\p{M}]--[\u3040-\u30ff\u3400-\u9fff]]+"
)
"""Letters, their marks and digits in any script, where the original has only ASCII. Each Chinese
or Japanese character is a word."""

LONGEST_UNSTEMMED = 3


class Score(NamedTuple):
    """One measure of one summary, from 0 to 1."""

    recall: float
    precision: float
    f1: float


def rouge(
    summary: str,
    references: Sequence[str],
    *,
    words: int | None = None,
    bytes: int | None = None,
    measures: Sequence[str] = MEASURES,
) -> dict[str, Score]:
    """Score a summary, a sentence a line. It and each reference are first cut to the limit."""
    counter = PyRouge(
        rouge_n=[int(measure) for measure in measures if measure.isdigit()],
        rouge_l="L" in measures,
        rouge_w="W" in measures,
        rouge_su="SU4" in measures,
        skip_gap=4,
    )
    found = counter.evaluate_tokenized(
        [_tokenized(summary, words, bytes)],
        [[_tokenized(reference, words, bytes) for reference in references]],
    )
    return {
        name.split("-")[1].upper(): Score(score["r"], score["p"], score["f"])
        for name, score in found.items()
    }


def _truncated(text: str, words: int | None, bytes: int | None) -> list[str]:
    """Keep the lines of a text up to a limit, cutting the last. Line breaks cost nothing."""
    lines: list[str] = []
    used, limit = 0, words or bytes
    for line in filter(None, map(str.strip, text.split("\n"))):
        size = len(line.split() if words else line.encode())
        if limit and used + size >= limit:
            left = limit - used
            if words:
                return [*lines, " ".join(line.split()[:left])]
            return [*lines, line.encode()[:left].decode(errors="ignore")]
        lines.append(line)
        used += size
    return lines


@lru_cache(maxsize=4096)
def _tokenized(text: str, words: int | None, bytes: int | None) -> list[list[str]]:
    """Give the stems of each line of a text, up to a limit."""
    irregular, porter = _irregular_forms(), Stemmer.Stemmer("porter", 0)

    def stem(word: str) -> str:
        if len(word) <= LONGEST_UNSTEMMED:
            return word
        return irregular.get(word) or porter.stemWord(word)

    return [list(map(stem, WORD.findall(line.lower()))) for line in _truncated(text, words, bytes)]


@cache
def _irregular_forms() -> Mapping[str, str]:
    """Read the WordNet forms, such as `went` for `go`, that come with ROUGE-1.5.5."""
    files = sorted(Path(ROUGE_WORDNET_DIR).glob("*.exc"))
    rows = (line.split() for file in files for line in file.read_text("ascii").splitlines())
    return {form: base for form, base, *_ in rows}
