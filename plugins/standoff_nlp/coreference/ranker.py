"""A network with one hidden layer that weighs each candidate against having no antecedent."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.evidence import Evidence
from standoff_nlp.coreference.labels import Labels
from standoff_nlp.coreference.lexicon import FOLDER
from standoff_nlp.coreference.traits import Features

Floats: TypeAlias = NDArray[np.float32]
NUMBERS = 24
"""A feature that is a number has this many rows of weights."""
BLOCK = 4096
"""The pairs that are weighed at once, which bounds the memory."""


@dataclass(frozen=True)
class Ranker:
    """Each value of each feature has a row of weights, and the hidden layer is their sum."""

    offsets: dict[str, int]
    """Each feature's first row. For a label, that row stands for all unknown values."""
    vocabularies: dict[str, dict[str, int]]
    rows: Floats
    outputs: Floats
    """The output weights for a pair, and for an anaphor that has no antecedent."""

    def encode(self, features: Features) -> Iterator[Ints]:
        """Give the row of weights for each value of each feature."""
        for name, values in features.items():
            if isinstance(values, Labels):
                values = values.looked_up(self.vocabularies[name])
            yield values + self.offsets[name]

    def probabilities(self, evidence: Evidence, pairs: Pairs) -> Floats:
        """Give each pair's probability. What an anaphor's pairs leave is that of no antecedent."""
        return np.concatenate([self._probabilities(evidence, part) for part in pairs.split(BLOCK)])

    def _probabilities(self, evidence: Evidence, pairs: Pairs) -> Floats:
        anaphors, starts, owner = np.unique(pairs.anaphor, return_index=True, return_inverse=True)
        own = self._hidden(evidence.of_anaphors(anaphors))
        paired = self._hidden(evidence.of_pairs(pairs)) + own[owner]
        # Unlike BLAS, einsum gives a row the same sum wherever it stands in a batch.
        scores = np.einsum("ij,j", np.maximum(paired, 0), self.outputs[0])
        alone = np.einsum("ij,j", np.maximum(own, 0), self.outputs[1])
        odds = np.exp(scores - alone[owner])
        shares: Floats = odds / (1 + np.add.reduceat(odds, starts))[owner]
        return shares

    def save(self, path: Path) -> None:
        """Write the weights at half precision."""
        layout = json.dumps([self.offsets, self.vocabularies]).encode()
        rows, outputs = self.rows.astype(np.float16), self.outputs.astype(np.float16)
        np.savez_compressed(path, layout=layout, rows=rows, outputs=outputs)

    def _hidden(self, features: Features) -> Floats:
        first, *others = self.encode(features)
        hidden = self.rows.take(first, axis=0)
        for rows in others:
            hidden += self.rows.take(rows, axis=0)
        return hidden


@cache
def fitted(name: str) -> Ranker:
    """Load the ranker for `pronouns` or `descriptions`."""
    with np.load(FOLDER / f"{name}.npz") as saved:
        offsets, vocabularies = json.loads(saved["layout"].item())
        rows, outputs = saved["rows"].astype(np.float32), saved["outputs"].astype(np.float32)
    return Ranker(offsets, vocabularies, rows, outputs)
