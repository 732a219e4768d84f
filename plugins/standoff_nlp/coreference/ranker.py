"""The mention-ranking model, which weighs each candidate against having no antecedent."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Labels
from standoff_nlp.coreference.mention_features import Features
from standoff_nlp.coreference.pair_features import FeatureSource
from standoff_text import Network

Floats: TypeAlias = NDArray[np.float32]
WEIGHTS = Path(__file__).with_name("weights")
BLOCK = 4096
"""The pairs that are weighed at once, which bounds the memory."""


class Ranker:
    """A network whose inputs are one-hot, so that its hidden layer is a sum of rows of weights.

    The inputs are named `feature=value`. A bare `feature` stands for every value with no row of
    its own. The two outputs score a pair of mentions, and an anaphor that has no antecedent.
    """

    def __init__(self, network: Network) -> None:
        assert network.output is not None
        self.network = network
        self.rows, self.outputs = network.weights[:-1], network.output[:-1].T
        self.offsets: dict[str, int] = {}
        """Each feature's first row."""
        self._vocabularies: dict[str, dict[str, int]] = defaultdict(dict)
        for row, name in enumerate(network.features):
            feature, equals, value = name.partition("=")
            offset = self.offsets.setdefault(feature, row)
            if equals:
                self._vocabularies[feature][value] = row - offset

    def encode(self, features: Features) -> Iterator[Ints]:
        """Give the row of weights for each value of each feature."""
        for name, values in features.items():
            if isinstance(values, Labels):
                values = values.looked_up(self._vocabularies[name])
            yield values + self.offsets[name]

    def probabilities(self, source: FeatureSource, pairs: Pairs) -> Floats:
        """Give each pair's probability. What an anaphor's pairs leave is that of no antecedent."""
        return np.concatenate([self._probabilities(source, part) for part in pairs.split(BLOCK)])

    def _probabilities(self, source: FeatureSource, pairs: Pairs) -> Floats:
        anaphors, starts, owner = np.unique(pairs.anaphor, return_index=True, return_inverse=True)
        own = self._hidden(source.of_anaphors(anaphors))
        paired = self._hidden(source.of_pairs(pairs)) + own[owner]
        # Unlike BLAS, einsum gives a row the same sum wherever it stands in a batch.
        scores = np.einsum("ij,j", np.maximum(paired, 0), self.outputs[0])
        alone = np.einsum("ij,j", np.maximum(own, 0), self.outputs[1])
        odds = np.exp(scores - alone[owner])
        probabilities: Floats = odds / (1 + np.add.reduceat(odds, starts))[owner]
        return probabilities

    def _hidden(self, features: Features) -> Floats:
        first, *others = self.encode(features)
        hidden = self.rows.take(first, axis=0)
        for rows in others:
            hidden += self.rows.take(rows, axis=0)
        return hidden


@cache
def fitted(name: str) -> Ranker:
    """Load the ranker for `pronouns` or `descriptions`."""
    return Ranker(Network.load(WEIGHTS / f"{name}.json"))
