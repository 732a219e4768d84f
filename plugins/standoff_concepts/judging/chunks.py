"""Overlapping chunks of one text, whose edges may cut through a sentence or a word."""

from standoff_concepts.judging.context import is_fragment
from standoff_concepts.judging.sentences import Sentence

LEAST_CUT = 40
"""The characters from which a piece of a sentence shows an overlap with no neighbour to help."""


def is_cut_from(premise: Sentence, sentence: Sentence) -> bool:
    """Tell whether a sentence at the edge of its chunk is the start or the end of the premise.

    The sentence beside it must be the premise's neighbour too, or else the piece must be long
    and stand at the other edge of the premise's chunk.
    """
    if premise.text is sentence.text or premise.wording == sentence.wording:
        return False
    mine, theirs = sentence.text.sentences, premise.text.sentences
    # `Bo left.` is no piece of `It is untrue that Bo left.`, but `Bo Ray, who left.` may be.
    broken = not sentence.wording[0][0].isupper() or is_fragment(sentence)
    if sentence is mine[0] and broken and is_end_of(premise, sentence) and len(mine) > 1:
        after, other = sentence.following, premise.following
        if after and other:
            return _starts(after, other) or _starts(other, after)
        return premise is theirs[-1] and _is_long(sentence)
    if sentence is mine[-1] and _starts(premise, sentence) and sentence.wording[-1] not in ".!?":
        before, other = sentence.previous, premise.previous
        if before and other:
            return is_end_of(before, other) or is_end_of(other, before)
        return premise is theirs[0] and len(mine) > 1 and _is_long(sentence)
    return False


def _starts(whole: Sentence, piece: Sentence) -> bool:
    return _letters(whole).startswith(_letters(piece))


def is_end_of(whole: Sentence, piece: Sentence) -> bool:
    """Tell whether one sentence ends with all of another."""
    return _letters(whole).endswith(_letters(piece))


def _is_long(piece: Sentence) -> bool:
    return len(_letters(piece)) >= LEAST_CUT


def _letters(sentence: Sentence) -> str:
    return " ".join(sentence.wording)
