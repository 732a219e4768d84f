"""The weighted sum of features (Saggion and Gaizauskas 2004, section 2.1)."""

from collections.abc import Sequence

from pydantic import FiniteFloat

from standoff import Cluster, ClusterProcessor, StandoffError
from standoff_summarize.centroid.ranking import EXCLUSION_READS, column, excluded, set_column


class SentenceScorer(ClusterProcessor):
    """Score each sentence by a weighted sum of its features, each scaled to a maximum of 1."""

    writes = ("Sentence.score",)

    weights: dict[str, FiniteFloat] = {"position": 1.0}
    """The weight of each numeric feature of `Sentence`, built in or your own."""

    @property
    def reads(self) -> Sequence[str]:
        """The weighted features."""
        return ("Sentence", *EXCLUSION_READS, *(f"Sentence.{name}" for name in self.weights))

    def process(self, cluster: Cluster) -> None:
        """Add the scores. An excluded sentence gets none, and sets no feature's scale."""
        reasons = excluded(cluster)
        rows = [row for row, reason in enumerate(reasons) if not reason]
        totals = dict.fromkeys(rows, 0.0)
        for feature, weight in self.weights.items():
            values = column(cluster, feature)
            if not all(isinstance(value, int | float | None) for value in values):
                raise StandoffError(f'"Sentence.{feature}" is not a number, so it has no weight')
            scaled = normalised([values[row] or 0 for row in rows])
            for row, value in zip(rows, scaled, strict=True):
                totals[row] += weight * value
        set_column(cluster, "score", map(totals.get, range(len(reasons))))


def normalised(values: Sequence[float]) -> list[float]:
    """Scale values so that the largest in size is 1."""
    largest = max(map(abs, values), default=0) or 1
    return [value / largest for value in values]
