"""spaCy's greedy entity recogniser, which begins, continues or ends an entity at each token.

Outside an entity, its choice depends on that token alone. So all tokens are first scored as if
no entity were open, and then all the entities that would begin are extended together.
"""

from pathlib import Path

import numpy as np

from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import Flags, choose, decide_stably
from standoff_nlp.fast.encoder import Encoder
from standoff_nlp.fast.scorer import Scorer
from standoff_nlp.pieces import OPENS, Columns, Pieces


class EntityModel:
    """Gives the columns `label` and `length`, which are set at the first token of an entity."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._encode = Encoder(exported["encoder"], model)
        self._scorer = scorer = Scorer(exported["ner"])
        moves = np.array(scorer.moves)
        self._begins, self._goes_on = moves == "B", moves == "I"
        labels = np.array(scorer.labels)
        self._labelled = labels != ""

        # Index 1 is for the last token of a sentence, after which no entity may stay open.
        outside = (moves == "O") | (moves == "U") & self._labelled
        self._outside = scorer.offsets(
            np.stack([outside | (moves == "B") & self._labelled, outside])
        )
        ending = (moves == "L") & (labels[:, None] == labels)
        going_on = (moves == "I") & (labels[:, None] == labels)
        self._inside = scorer.offsets(np.stack([ending | going_on, ending]))

    def __call__(self, pieces: Pieces) -> Columns:
        """Annotate some pieces."""
        return decide_stably(self._predict, pieces)

    def _predict(self, pieces: Pieces, afresh: bool) -> tuple[Columns, Flags]:
        score = self._scorer
        table = score.table(self._encode(pieces, afresh))
        as_current, as_first, as_previous = table[:, 1:]
        is_last = np.append(pieces.openings[1:] == OPENS, True).astype(int)
        summed = as_current + table[1:, 0].sum(axis=0)
        actions, close = choose(score(summed, self._outside.take(is_last, axis=0)))

        lengths = self._labelled[actions].astype(int)
        firsts = np.flatnonzero(self._begins[actions])
        while len(firsts):
            tokens = firsts + lengths[firsts]
            summed = as_current[tokens] + as_first[firsts] + as_previous[tokens - 1]
            chosen, unsure = choose(score(summed, self._inside[is_last[tokens], actions[firsts]]))
            close[tokens[unsure]] = True
            lengths[firsts] += 1
            firsts = firsts[self._goes_on[chosen]]

        columns: Columns = {"label": [None] * len(actions), "length": [0] * len(actions)}
        firsts, free = np.flatnonzero(lengths), 0
        for first, length, action in np.stack(
            [firsts, lengths[firsts], actions[firsts]], 1
        ).tolist():
            if first >= free:
                columns["label"][first], columns["length"][first] = score.labels[action], length
                free = first + length
        return columns, close
