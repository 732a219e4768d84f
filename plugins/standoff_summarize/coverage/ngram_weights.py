"""The step that predicts which words and bigrams a person's summary would use."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from standoff import Cluster, ClusterProcessor, StandoffError
from standoff_summarize.coverage import syntax
from standoff_summarize.coverage.cues import CUES
from standoff_summarize.coverage.features import ngram_features
from standoff_summarize.coverage.word_classes import with_blanks
from standoff_summarize.coverage.words import Floats
from standoff_text import PARSE_READS, Network

ENGLISH = Path(__file__).with_name("english.json")
NEUTRAL = Path(__file__).with_name("neutral.json")

BLOCK = 50_000
"""The n-grams that are predicted at once, to bound memory."""

FLOOR = 0.01
"""The chance below which an n-gram gets no record."""


class NgramWeights(ClusterProcessor):
    """Record the `chance` that a summary uses each n-gram, and that it then uses it `again`."""

    reads = (
        "Token",
        "Candidate.fault",
        "Quotation",
        "Candidate.relevance?",
        *(read for read in PARSE_READS if read not in ("Token.head?", "Token.pos?")),
    )
    writes = ("Ngram.stems", "Ngram.chance", "Ngram.again")

    weights: Path | None = None
    """A file from `standoff refit`. By default, the built-in one for English or other languages."""

    def files(self) -> Iterable[Path]:
        """Name the weights and the word lists."""
        return [*([self.weights] if self.weights else [ENGLISH, NEUTRAL]), *CUES.files]

    def setup(self) -> None:
        """Refuse a bad weights file before any cluster is tried."""
        if self.weights:
            load_weights(self.weights)

    def process(self, cluster: Cluster) -> None:
        """Add the records, likeliest first."""
        names, columns = ngram_features(cluster)
        if not names:
            return
        network = load_weights(self.weights or built_in(cluster))
        chance, again = predict(network, columns).astype(float).round(3).T
        order = np.argsort(-chance, kind="stable")[: np.count_nonzero(chance >= FLOOR)]
        if not len(order):
            return
        stems = [names[row] for row in order.tolist()]
        cluster.add_records("Ngram", stems=stems, chance=chance[order], again=again[order])


def load_weights(path: Path) -> Network:
    """Read a weights file, and refuse one that does not predict `chance` and `again`."""
    network = Network.load(path)
    if network.output is None or network.output.shape[1] != 2:
        raise StandoffError(f"{path}: not a weights file for the summariser")
    return network


def predict(network: Network, columns: Mapping[str, Floats]) -> Floats:
    """Give each n-gram the `chance` that a summary uses it, and that it then uses it `again`."""
    size = len(next(iter(columns.values())))
    blocks = (slice(start, start + BLOCK) for start in range(0, size, BLOCK))
    features = ({name: values[rows] for name, values in columns.items()} for rows in blocks)
    return np.concatenate([network.predict(with_blanks(each)) for each in features])


def built_in(cluster: Cluster) -> Path:
    """Choose the English weights for a parsed English cluster, and else the neutral ones."""
    parsed = cluster.language == "en" and any(map(syntax.has_english_parse, cluster))
    return ENGLISH if parsed else NEUTRAL
