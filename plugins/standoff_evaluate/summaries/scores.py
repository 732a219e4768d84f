"""ROUGE over a data set, with confidence intervals."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from standoff_evaluate.rouge import MEASURES, Score, rouge

RESAMPLES = 1000
INTERVAL = (2.5, 97.5)


@dataclass(frozen=True)
class Estimate:
    """A mean from 0 to 100, and its 95% confidence interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class SystemScores:
    """How one pipeline, or one file of summaries, did."""

    system: str
    clusters: int
    missing: int
    """The clusters that it gave no summary for. They score 0."""
    rouge: dict[str, dict[str, Estimate]]
    """The `recall`, `precision` and `f1` of each measure."""


def score_system(
    system: str,
    summaries: Mapping[str, str],
    references: Mapping[str, Sequence[str]],
    *,
    words: int | None = None,
    bytes: int | None = None,
    measures: Sequence[str] = MEASURES,
) -> SystemScores:
    """Score summaries against references, both keyed by their cluster's id."""
    scores = [
        rouge(summaries.get(id, ""), models, words=words, bytes=bytes, measures=measures)
        for id, models in references.items()
    ]
    estimates = {
        measure: {
            name: bootstrap([score[measure][place] for score in scores])
            for place, name in enumerate(Score._fields)
        }
        for measure in measures
    }
    return SystemScores(system, len(references), len(references.keys() - summaries), estimates)


def bootstrap(scores: Sequence[float]) -> Estimate:
    """Estimate a mean by resampling the clusters, in the same way on every run."""
    values, chance = 100 * np.array(scores), np.random.default_rng(0)
    means = [chance.choice(values, len(values)).mean() for _ in range(RESAMPLES)]
    return Estimate(float(values.mean()), *np.percentile(means, INTERVAL).tolist())
