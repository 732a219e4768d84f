"""spaCy's greedy entity recogniser, which begins, continues or ends an entity at each token.

Outside an entity, its choice depends on that token alone. So all tokens are first scored as if
no entity were open, and then all the entities that would begin are extended together.
"""

from pathlib import Path

import numpy as np

from standoff.model import Ints
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import Decisions, choose_all, decide_stably
from standoff_nlp.fast.encoder import Encoder
from standoff_nlp.fast.network import Floats
from standoff_nlp.fast.scorer import NONE, Scorer, penalties
from standoff_nlp.pieces import OPENS, Columns, Pieces


class EntityModel:
    """Gives the columns `label` and `length`, which are set at the first token of an entity."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._encode = Encoder(exported["encoder"], model)
        self._scorer = Scorer(exported["ner"])
        moves, labels = np.array(self._scorer.moves), np.array(self._scorer.labels)
        self._begins, self._goes_on, self._labelled = moves == "B", moves == "I", labels != ""

        # Which actions are valid depends on the action that began the open entity, with a last
        # row for `NONE`, and on whether the token ends a sentence, which no entity may outlast.
        is_same = labels[:, None] == labels
        one_token = (moves == "O") | (moves == "U") & self._labelled
        closing = np.vstack([(moves == "L") & is_same, one_token])
        staying_open = np.vstack([self._goes_on & is_same, self._begins & self._labelled])
        self._penalties = penalties(np.stack([closing | staying_open, closing]))

    def __call__(self, pieces: Pieces) -> Columns:
        """Annotate some pieces."""
        lengths, actions = decide_stably(self._predict, pieces)
        columns: Columns = {"label": [None] * len(actions), "length": [0] * len(actions)}
        firsts, free = np.flatnonzero(lengths), 0
        candidates = np.stack([firsts, lengths[firsts], actions[firsts]], axis=1)
        for first, length, action in candidates.tolist():
            if first >= free:
                columns["label"][first] = self._scorer.labels[action]
                columns["length"][first], free = length, first + length
        return columns

    def _predict(self, pieces: Pieces, afresh: bool) -> Decisions:
        """Give the length and first action of the entity that each token would begin."""
        table = self._scorer.table(self._encode(pieces, afresh))
        is_last = np.append(pieces.openings[1:] == OPENS, True).astype(np.int64)

        def choose(slots: Ints, opened_by: Ints) -> tuple[Ints, list[int]]:
            def score(rows: slice) -> Floats:
                invalid = self._penalties[is_last[slots[rows, 0]], opened_by[rows]]
                return self._scorer(table, slots[rows], invalid)

            return choose_all(score, len(slots))

        # The slots are the current token, the open entity's first token, and its latest.
        none = np.full(len(is_last), NONE)
        actions, close = choose(np.stack([np.arange(len(none)), none, none], axis=1), none)
        lengths = self._labelled[actions].astype(np.int64)
        firsts = np.flatnonzero(self._begins[actions])
        while len(firsts):
            tokens = firsts + lengths[firsts]
            chosen, unsure = choose(np.stack([tokens, firsts, tokens - 1], axis=1), actions[firsts])
            close += tokens[unsure].tolist()
            lengths[firsts] += 1
            firsts = firsts[self._goes_on[chosen]]
        return [lengths, actions], close
