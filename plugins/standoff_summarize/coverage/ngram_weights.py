"""The step that predicts which words and bigrams a person's summary would use."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from standoff import Cluster, ClusterProcessor
from standoff_summarize.coverage import syntax
from standoff_summarize.coverage.features import ngram_features
from standoff_summarize.coverage.network import Network

ENGLISH = Path(__file__).with_name("english.json")
NEUTRAL = Path(__file__).with_name("neutral.json")

FLOOR = 0.01
"""The chance below which an n-gram gets no record."""


class NgramWeights(ClusterProcessor):
    """Record the `chance` that a summary uses each n-gram, and that it then uses it `again`."""

    reads = (
        "Token",
        "Candidate.fault",
        "Quotation",
        "Candidate.relevance?",
        *(read for read in syntax.READS if read != "Token.head?"),
    )
    writes = ("Ngram.stems", "Ngram.chance", "Ngram.again")

    weights: Path | None = None
    """A file from `standoff refit`. By default, the built-in one for English or other languages."""

    def files(self) -> Iterable[Path]:
        """Name the weights."""
        return [self.weights] if self.weights else [ENGLISH, NEUTRAL]

    def setup(self) -> None:
        """Refuse a bad weights file before any cluster is tried."""
        if self.weights:
            Network.load(self.weights)

    def process(self, cluster: Cluster) -> None:
        """Add the records, likeliest first."""
        names, columns = ngram_features(cluster)
        if not names:
            return
        network = Network.load(self.weights or built_in(cluster))
        chance, again = network.predict(columns).astype(float).round(3).T
        order = np.argsort(-chance, kind="stable")[: np.count_nonzero(chance >= FLOOR)]
        if not len(order):
            return
        cluster.add_record("Ngram")
        records = cluster.records("Ngram")
        for _ in range(len(order) - 1):  # empty rows and whole columns are quicker than full rows
            records.add()
        records.set_column("stems", [names[row] for row in order.tolist()])
        records.set_column("chance", chance[order])
        records.set_column("again", again[order])


def built_in(cluster: Cluster) -> Path:
    """Choose the weights that use what is known about a cluster's words."""
    parsed = cluster.language == "en" and any(map(syntax.is_parsed, cluster))
    return ENGLISH if parsed else NEUTRAL
