"""Overlapping chunks of one text, whose edges may cut through a sentence or a word."""

from collections.abc import Sequence

from standoff_concepts.judging.sentences import Sentence, Text

LEAST_CUT = 40
"""A piece of a sentence with this many characters shows by itself that two chunks overlap."""

SURE_OVERLAP = 3
"""The sentences that two chunks must share if the piece could also be a sentence of its own."""


def is_cut_from(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence is a piece of the premise, at the edge of two chunks' overlap."""
    mine, theirs = sentence.text.sentences, premise.text.sentences
    if mine is theirs or len(mine) < 2 or premise.wording == sentence.wording:
        return False
    place = premise.number - theirs[0].number
    if is_cut_start(premise, sentence):
        return _overlap(theirs, mine, place) >= (1 if _is_long(sentence) else 2)
    if sentence is mine[0] and _is_end_of(premise, sentence):
        return _overlap(theirs, mine, place) >= SURE_OVERLAP
    if sentence is mine[-1] and _letters(premise).startswith(_letters(sentence)):
        return _overlap(mine, theirs, len(mine) - 1 - place) >= (1 if _is_long(sentence) else 2)
    return False


def is_cut_start(whole: Sentence, piece: Sentence) -> bool:
    """Tell whether a text opens with the end of a sentence, and that end is no sentence itself.

    `fore any work starts.` is such an end. `Bo stole the car.` may be meant as it stands, though it
    is the end of `Police denied that Bo stole the car.`
    """
    first = piece.wording[0][0]
    looks_whole = (first.isupper() or first.isdigit()) and not piece.is_fragment
    return piece is piece.text.sentences[0] and not looks_whole and _is_end_of(whole, piece)


def is_in_overlap(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether two are one sentence, at the end of one chunk and the start of the next."""
    mine, theirs = sentence.text.sentences, premise.text.sentences
    place = sentence.number - mine[0].number
    start = premise.number - theirs[0].number - place
    if mine is theirs or start < 1 or not _is_end_of(theirs[start], mine[0]):
        return False
    return place < _overlap(theirs, mine, start) < len(mine)


def overlap(first: Text, second: Text) -> int:
    """Count the sentences that end one chunk and open another."""
    mine, theirs = first.sentences, second.sentences
    starts = range(max(1, len(mine) - len(theirs)), len(mine))
    edges = (start for start in starts if _is_end_of(mine[start], theirs[0]))
    return next(filter(None, (_overlap(mine, theirs, start) for start in edges)), 0)


def _is_end_of(whole: Sentence, piece: Sentence) -> bool:
    return _letters(whole).endswith(_letters(piece))


def _overlap(first: Sequence[Sentence], second: Sequence[Sentence], start: int) -> int:
    """Count the sentences of `first` from `start` on, if `second` opens with them. Else give 0."""
    size = len(first) - start
    if start < 1 or size > len(second):
        return 0
    whole = all(first[start + n].wording == second[n].wording for n in range(1, size - 1))
    edges = _is_end_of(first[start], second[0]) and (
        _letters(second[size - 1]).startswith(_letters(first[-1]))
    )
    return size if size == 1 or (whole and edges) else 0


def _is_long(piece: Sentence) -> bool:
    return len(_letters(piece)) >= LEAST_CUT


def _letters(sentence: Sentence) -> str:
    return " ".join(sentence.wording)
