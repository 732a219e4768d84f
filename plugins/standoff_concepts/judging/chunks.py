"""Overlapping chunks of one text, whose edges may cut through a sentence or a word."""

from collections.abc import Sequence

from standoff_concepts.judging.sentences import Sentence, Text

LEAST_CUT = 40
"""The characters from which a piece of a sentence shows an overlap with no neighbour to help."""


def is_cut_from(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence is a piece of the premise, at the edge of two chunks' overlap."""
    mine, theirs = sentence.text.sentences, premise.text.sentences
    if mine is theirs or len(mine) < 2 or premise.wording == sentence.wording:
        return False
    place = premise.number - theirs[0].number
    if sentence is mine[0] and is_end_of(premise, sentence):
        alone = _is_long(sentence) and _letters(sentence)[0].islower()
        return _overlap(theirs, mine, place) >= (1 if alone else 2)
    if sentence is mine[-1] and _letters(premise).startswith(_letters(sentence)):
        return _overlap(mine, theirs, len(mine) - 1 - place) >= (1 if _is_long(sentence) else 2)
    return False


def overlap(first: Text, second: Text) -> int:
    """Count the sentences that end one chunk and open another."""
    mine, theirs = first.sentences, second.sentences
    starts = range(max(1, len(mine) - len(theirs)), len(mine))
    edges = (start for start in starts if is_end_of(mine[start], theirs[0]))
    return next(filter(None, (_overlap(mine, theirs, start) for start in edges)), 0)


def is_end_of(whole: Sentence, piece: Sentence) -> bool:
    """Tell whether one sentence ends with all of another."""
    return _letters(whole).endswith(_letters(piece))


def _overlap(first: Sequence[Sentence], second: Sequence[Sentence], start: int) -> int:
    """Count the sentences of `first` from `start` on, if `second` opens with them. Else give 0."""
    size = len(first) - start
    if start < 1 or size > len(second):
        return 0
    whole = all(first[start + n].wording == second[n].wording for n in range(1, size - 1))
    edges = is_end_of(first[start], second[0]) and (
        _letters(second[size - 1]).startswith(_letters(first[-1]))
    )
    return size if size == 1 or (whole and edges) else 0


def _is_long(piece: Sentence) -> bool:
    return len(_letters(piece)) >= LEAST_CUT


def _letters(sentence: Sentence) -> str:
    return " ".join(sentence.wording)
