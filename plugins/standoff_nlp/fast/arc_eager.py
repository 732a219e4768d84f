"""spaCy's greedy dependency parser, with all pieces taking their steps together.

It is the non-monotonic arc-eager system of Honnibal and Johnson (2015), with an action that
starts a sentence.
"""

from collections.abc import Generator
from itertools import compress, pairwise
from struct import Struct

import numpy as np

from standoff_nlp.fast.decisions import Flags, close_calls
from standoff_nlp.fast.network import Floats
from standoff_nlp.fast.scorer import Scorer
from standoff_nlp.pieces import CONTINUES, OPENS, Pieces

SHIFT, REDUCE, ARC, BREAK = 1, 2, 4, 8
NEEDS = {"S": SHIFT, "D": REDUCE, "L": ARC, "R": ARC, "B": BREAK}
NONE = -1
SLOTS = 8
STATE = Struct(f"{SLOTS + 1}q")
"""The tokens in the slots, and the valid moves. Bytes become an array faster than tuples do."""

FINISHED = b""


class Forest:
    """The arcs so far. Each list has a last entry for `NONE`."""

    def __init__(self, pieces: Pieces, scorer: Scorer) -> None:
        size = len(pieces.words) + 1
        self.heads = [NONE] * size
        self.labels = ["ROOT"] * size
        self._leftmost = [NONE] * size
        self._rightmost = [NONE] * size
        self._right_sibling = [NONE] * size
        self._unshifted = [False] * size
        self._openings = [*pieces.openings.tolist(), CONTINUES]
        self._scorer = scorer

    def grow(self, first: int, end: int) -> Generator[bytes, int, None]:
        """Parse one piece: yield each state that leaves a choice, and be sent the action."""
        heads, labels, openings, unshifted = (
            self.heads,
            self.labels,
            self._openings,
            self._unshifted,
        )
        leftmost, rightmost, sibling = self._leftmost, self._rightmost, self._right_sibling
        moves, names, pack = self._scorer.moves, self._scorer.labels, STATE.pack
        stack = [NONE] * 3
        buffer = [NONE, NONE, *range(end - 1, first - 1, -1)]
        while True:
            b0, b1, s0, s1 = buffer[-1], buffer[-2], stack[-1], stack[-2]
            if s0 == NONE:
                if b0 == NONE:
                    break
                valid = SHIFT
            elif b0 == NONE or openings[b0] == OPENS:
                valid = REDUCE
            else:
                valid = ARC if b1 == NONE or unshifted[b0] else ARC | SHIFT
                if s1 != NONE or openings[b0] != CONTINUES:
                    valid |= REDUCE
            if b1 == b0 + 1 and not openings[b1]:
                valid |= BREAK

            if valid == REDUCE:
                move = "D"
            else:
                action = yield pack(
                    b0, b1, s0, s1, stack[-3], leftmost[b0], leftmost[s0], rightmost[s0], valid
                )
                move = moves[action]

            if move == "S":
                stack.append(buffer.pop())
            elif move == "L":
                if heads[s0] != NONE:
                    rightmost[heads[s0]] = sibling[s0]
                heads[s0], labels[s0], leftmost[b0], unshifted[b0] = b0, names[action], s0, False
                stack.pop()
            elif move == "R":
                heads[b0], labels[b0], sibling[b0] = s0, names[action], rightmost[s0]
                rightmost[s0] = b0
                stack.append(buffer.pop())
            elif move == "D":
                stack.pop()
                if heads[s0] == NONE and s1 != NONE:
                    unshifted[s0] = True
                    buffer.append(s0)
            else:
                openings[b1] = OPENS
        yield FINISHED


def parse(pieces: Pieces, vectors: Floats, scorer: Scorer) -> tuple[Forest, Flags]:
    """Return the projective trees, and the tokens at which there was a close call."""
    table = scorer.table(vectors).reshape((len(vectors) + 1) * SLOTS, -1)
    first_rows = 1 + np.arange(SLOTS)[:, None] * (len(vectors) + 1)
    offsets = scorer.offsets(np.arange(2 * BREAK)[:, None] & [NEEDS[move] for move in scorer.moves])

    forest, close = Forest(pieces, scorer), np.zeros(len(vectors), bool)
    parsers = [forest.grow(first, end) for first, end in pairwise(pieces.bounds.tolist())]
    states = list(map(next, parsers))
    send = type(parsers[0]).send
    history = []
    while packed := b"".join(states):
        if len(packed) < len(states) * STATE.size:
            parsers = list(compress(parsers, states))
        slots = np.frombuffer(packed, np.int64).reshape(-1, SLOTS + 1).T
        summed = np.add.reduce(table.take(slots[:SLOTS] + first_rows, axis=0))
        scores = scorer(summed, offsets.take(slots[SLOTS], axis=0))
        actions = scores.argmax(axis=1)
        states = list(map(send, parsers, actions.tolist()))
        history.append((slots[0], scores, actions))
    tokens, scores, actions = map(np.concatenate, zip(*history, strict=True))
    close[tokens[close_calls(scores, actions)]] = True
    return forest, close
