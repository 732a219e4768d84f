"""Pipelines, finished summaries and a lead baseline, scored on the same clusters."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from standoff import (
    Cluster,
    Document,
    Failure,
    Pipeline,
    StandoffError,
    Store,
    load,
    read_items,
    suggest,
    summarize_each,
)
from standoff.io import Input, Item
from standoff.tasks import checked_options, stated_length
from standoff_evaluate.rouge import MEASURES
from standoff_evaluate.summaries.scores import SystemScores, score_system

BASELINE = "summarize-lead"


def compare(
    inputs: Input | Iterable[Input],
    pipelines: Sequence[str | Path | Pipeline],
    predictions: Sequence[Path] = (),
    *,
    words: int | None = None,
    bytes: int | None = None,
    trim: bool = False,
    measures: Sequence[str] = MEASURES,
    store: Store | None = None,
) -> list[SystemScores]:
    """Score each file of summaries, each pipeline and the baseline at one length."""
    unit, amount = stated_length(checked_options(words=words, bytes=bytes))
    words = int(amount) if unit == "words" else None
    for measure in set(measures).difference(MEASURES):
        raise StandoffError(f'there is no measure "{measure}".{suggest("", MEASURES)}')
    loaded = {
        str(each.name if isinstance(each, Pipeline) else each): load(each) for each in pipelines
    }
    loaded.setdefault(BASELINE, load(BASELINE))
    items = list(read_items(inputs))
    references = references_of(items)
    clusters = [item for item in items if isinstance(item, Cluster)]
    outputs = {str(path): read_predictions(path, references) for path in predictions}
    for name, pipeline in loaded.items():
        summaries = summarize_each(
            clusters, words=words, bytes=bytes, trim=trim, pipeline=pipeline, store=store
        )
        outputs[name] = {summary.id: summary.text for summary in summaries}
    return [
        score_system(name, texts, references, words=words, bytes=bytes, measures=measures)
        for name, texts in outputs.items()
    ]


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
    for item in read_items(path, text_field="summary"):
        if not isinstance(item, Document):
            cause = item.cause if isinstance(item, Failure) else "it holds clusters"
            raise StandoffError(f'{path}: each record needs an "id" and a "summary" ({cause})')
        if item.id in found:
            raise StandoffError(f'{path}: two summaries have the id "{item.id}"')
        found[item.id] = item.text
    if found.keys().isdisjoint(ids):
        raise StandoffError(f'{path}: no summary has the "id" of one of the clusters')
    return found
