"""What a sentence tells a reader who has already read some documents."""

from itertools import pairwise

import numpy as np

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.repeats import SentenceIndex
from standoff_summarize.coverage.words import Flags, Ints, Words
from standoff_text import normalize

OLD, REWORDED, NEW = range(3)

FRESH = 0.5
"""The share of a sentence's terms that the likest known one may lack before it is new."""


def novelty(words: Words, known: Flags) -> Ints:
    """Grade each sentence. Only one that a `known` sentence holds in full, in order, is `OLD`.

    It is `NEW` if no known sentence is like it, or if the likest lacks one of its numbers or names
    or differs in a negation or hedge. Anything between is `REWORDED`.
    """
    limiting = words.marked(lambda form: normalize(form) in cues("limiting"))
    inside = np.diff(words.sentence, prepend=-1) == 0
    exact = words.marked(lambda form: form[0].isdigit() or form.lower() in cues("numbers"))
    named = inside & words.marked(str.istitle) & ~words.marked(_is_day) & ~words.stop[words.stem]
    limits, facts = set(words.stem[limiting].tolist()), set(words.stem[exact].tolist())
    names = set(words.stem[named].tolist())

    telling = ~words.stop[words.stem] | limiting | exact
    bounds = np.searchsorted(words.sentence[telling], np.arange(len(known) + 1)).tolist()
    stems = words.stem[telling].tolist()
    sequences = [stems[start:end] for start, end in pairwise(bounds)]
    index = SentenceIndex(np.bincount(words.stem))
    wordings: dict[frozenset[int], set[tuple[int, ...]]] = {}
    for sentence in np.flatnonzero(known).tolist():
        index.add(terms := frozenset(sequences[sentence]))
        wordings.setdefault(terms, set()).add(tuple(sequences[sentence]))
    names -= {stem for terms in wordings for stem in terms}

    def grade(sequence: list[int]) -> int:
        terms = frozenset(sequence)
        likest = max(index.near(terms), key=lambda other: len(terms & other), default=frozenset())
        missing = terms - likest
        changed = missing & facts or missing & names or (terms ^ likest) & limits
        if changed or len(missing) > FRESH * len(terms):
            return NEW
        told = any(_in_order(sequence, wording) for wording in wordings.get(likest, ()))
        return OLD if told or not terms else REWORDED

    return np.array(
        [OLD if old else grade(s) for s, old in zip(sequences, known, strict=True)], int
    )


def _is_day(form: str) -> bool:
    return form.lower() in cues("weekdays")


def _in_order(part: list[int], whole: tuple[int, ...]) -> bool:
    rest = iter(whole)
    return all(stem in rest for stem in part)
