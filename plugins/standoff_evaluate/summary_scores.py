"""ROUGE over a data set, with confidence intervals."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from standoff import Cluster, Document, Failure, StandoffError
from standoff.api import items_of
from standoff.inputs import Item
from standoff_evaluate.rouge import MEASURES, Score, rouge

RESAMPLES = 1000
INTERVAL = (2.5, 97.5)


class Estimate(NamedTuple):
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


def references_of(items: Iterable[Item]) -> dict[str, list[str]]:
    """Gather the reference summaries of each cluster, and refuse input that has none."""
    found: dict[str, list[str]] = {}
    for item in items:
        if isinstance(item, Failure):
            raise StandoffError(str(item))
        given = item.metadata.get("references") if isinstance(item, Cluster) else None
        models = [given] if isinstance(given, str) else given
        if not (isinstance(models, list) and models and all(isinstance(m, str) for m in models)):
            raise StandoffError(
                f'{item.source}: "{item.id}" is no cluster with references. Give JSON Lines of '
                '{"id": ..., "documents": [...], "references": ["...", ...]}.'
            )
        if found.setdefault(item.id, models) is not models:
            raise StandoffError(f'{item.source}: two clusters have the id "{item.id}"')
    if not found:
        raise StandoffError("the inputs hold no cluster")
    return found


def read_predictions(path: Path, ids: Iterable[str]) -> dict[str, str]:
    """Read the summaries of some clusters from records such as `summarize --json` prints."""
    found: dict[str, str] = {}
    for item in items_of(path, text_field="summary"):
        if not isinstance(item, Document):
            cause = item.cause if isinstance(item, Failure) else "it holds clusters"
            raise StandoffError(f'{path}: each record needs an "id" and a "summary" ({cause})')
        if item.id in found:
            raise StandoffError(f'{path}: two summaries have the id "{item.id}"')
        found[item.id] = item.text
    if found.keys().isdisjoint(ids):
        raise StandoffError(f'{path}: no summary has the "id" of one of the clusters')
    return found
