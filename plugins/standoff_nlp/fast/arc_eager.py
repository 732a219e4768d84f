"""spaCy's greedy dependency parser, with all pieces taking their steps together.

It is the non-monotonic arc-eager system of Honnibal and Johnson (2015), with an action that
starts a sentence.
"""

from collections.abc import Generator, Sequence
from itertools import compress, pairwise
from struct import Struct

import numpy as np

from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import Decisions, choose
from standoff_nlp.fast.network import Floats
from standoff_nlp.fast.scorer import NONE, Scorer, penalties
from standoff_nlp.pieces import CONTINUES, OPENS, Pieces

SHIFT, REDUCE, ARC, BREAK = 1, 2, 4, 8
NEEDS = {"S": SHIFT, "D": REDUCE, "L": ARC, "R": ARC, "B": BREAK}
SLOTS = 8
STATE = Struct(f"{SLOTS + 1}q")
"""The tokens in the slots, and the valid moves. Bytes become an array faster than tuples do."""

FINISHED = b""


class ArcEager:
    """Finds projective trees. An arc goes by the number of the action that made it."""

    def __init__(self, exported: Export) -> None:
        self._scorer = scorer = Scorer(exported)
        needs = [NEEDS[move] for move in scorer.moves]
        self._penalties = penalties(np.arange(2 * BREAK)[:, None] & needs)
        """A row for each set of valid moves."""
        self.labels = (*scorer.labels, "ROOT")
        """The label of each action's arc, and lastly that of a token with no arc."""

    def __call__(self, pieces: Pieces, vectors: Floats) -> Decisions:
        """Give each token's distance to its head, which is 0 for a root, and its arc."""
        table, forest = self._scorer.table(vectors), Forest(pieces, self._scorer.moves)
        parsers = [forest.grow(first, end) for first, end in pairwise(pieces.bounds.tolist())]
        states, send, close = list(map(next, parsers)), type(parsers[0]).send, list[int]()
        while packed := b"".join(states):
            if len(packed) < len(states) * STATE.size:
                parsers = list(compress(parsers, states))
            rows = np.frombuffer(packed, np.int64).reshape(-1, SLOTS + 1)
            invalid = self._penalties.take(rows[:, SLOTS], axis=0)
            actions, unsure = choose(self._scorer(table, rows[:, :SLOTS], invalid))
            close += [rows[row, 0] for row in unsure]
            states = list(map(send, parsers, actions.tolist()))
        heads = np.array(forest.heads[:-1])
        distances = np.where(heads == NONE, 0, heads - np.arange(len(heads)))
        return [distances, np.array(forest.arcs[:-1])], close


class Forest:
    """The arcs so far. Each list has a last entry for `NONE`."""

    def __init__(self, pieces: Pieces, moves: Sequence[str]) -> None:
        size = len(pieces.words) + 1
        self.heads = [NONE] * size
        self.arcs = [len(moves)] * size
        self._leftmost = [NONE] * size
        self._rightmost = [NONE] * size
        self._right_sibling = [NONE] * size
        self._unshifted = [False] * size
        self._openings = [*pieces.openings.tolist(), CONTINUES]
        self._moves = moves

    def grow(self, first: int, end: int) -> Generator[bytes, int, None]:
        """Parse one piece: yield each state that leaves a choice, and be sent the action.

        As in the paper, `b0` and `b1` are the front of the buffer, and `s0` and `s1` the top of
        the stack. The moves are Shift, Reduce (`D`), Left arc, Right arc and Break.
        """
        heads, arcs, openings, unshifted = self.heads, self.arcs, self._openings, self._unshifted
        leftmost, rightmost, sibling = self._leftmost, self._rightmost, self._right_sibling
        moves, pack = self._moves, STATE.pack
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
                heads[s0], arcs[s0], leftmost[b0], unshifted[b0] = b0, action, s0, False
                stack.pop()
            elif move == "R":
                heads[b0], arcs[b0], sibling[b0] = s0, action, rightmost[s0]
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
