"""Entities from the labels that a token classifier gives to word pieces."""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from standoff_transformers.arrays import Floats, Ints
from standoff_transformers.encoder import LabelledPieces

Aggregation: TypeAlias = Literal["first", "average", "max", "simple"]

OUTSIDE = "O"
OPENING, CONTINUING, CLOSING = "BSU", "IM", "ELSU"
"""The prefixes of tags in the BIO, BIOES, BILOU and BMES schemes, by their place in an entity."""


class Entity(NamedTuple):
    """A labelled span. Its score is the mean probability of its words' labels."""

    start: int
    end: int
    label: str
    score: float


def entities(
    text: str, labelled: LabelledPieces, labels: Sequence[str], aggregation: Aggregation
) -> Iterator[Entity]:
    """Join neighbouring words with one label, as the `transformers` pipeline does.

    "Ann/B-PER Lee/I-PER Bo/B-PER left/O" gives "Ann Lee" and "Bo". No entity starts or ends with
    white space.
    """
    pieces, probabilities = labelled
    if not len(probabilities):
        return
    firsts = np.flatnonzero(pieces.begins_word | (aggregation == "simple"))
    lasts = np.append(firsts[1:], len(probabilities)) - 1
    by_word = _by_word(probabilities, firsts, lasts, aggregation)
    tags = list(map(_prefix_and_label, labels))
    scores = by_word.max(axis=1).tolist()
    for first, stop, label in _runs([tags[best] for best in by_word.argmax(axis=1).tolist()]):
        start, end = int(pieces.starts[firsts[first]]), int(pieces.ends[lasts[stop - 1]])
        if covered := text[start:end].lstrip():
            start = end - len(covered)
            yield Entity(start, start + len(covered.rstrip()), label, fmean(scores[first:stop]))


def _by_word(probabilities: Floats, firsts: Ints, lasts: Ints, aggregation: Aggregation) -> Floats:
    """Return a row of probabilities for each word, given its first and last piece."""
    if aggregation == "average":
        means = np.add.reduceat(probabilities, firsts) / (lasts - firsts + 1)[:, None]
        return means.astype(np.float32)
    if aggregation == "max":
        words = np.repeat(firsts, lasts - firsts + 1)
        surest_first = np.lexsort((-probabilities.max(axis=1), words))
        return probabilities[surest_first[firsts]]
    return probabilities[firsts]


def _prefix_and_label(tag: str) -> tuple[str, str]:
    """Split "B-PER". A tag with no prefix continues an entity, as "I" does."""
    has_prefix = tag[1:2] == "-" and tag[0] in OPENING + CONTINUING + CLOSING
    return (tag[0], tag[2:]) if has_prefix else ("I", tag)


def _runs(tags: Sequence[tuple[str, str]]) -> Iterator[tuple[int, int, str]]:
    """Yield the first word of each entity, the word after its last, and its label."""
    first = 0
    for following, (prefix, label) in enumerate(tags, start=1):
        next_prefix, next_label = tags[following] if following < len(tags) else ("B", OUTSIDE)
        if prefix in CLOSING or next_prefix in OPENING or next_label != label:
            if label != OUTSIDE:
                yield first, following, label
            first = following
