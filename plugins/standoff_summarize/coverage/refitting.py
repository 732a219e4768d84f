"""Fit the n-gram weights to clusters that come with reference summaries."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from standoff import Cluster, Document, StandoffError
from standoff_nlp import Tokenizer
from standoff_summarize.coverage import training
from standoff_summarize.coverage.features import ngram_features
from standoff_summarize.coverage.ngram_weights import built_in, load_weights
from standoff_text import stems


def refit(clusters: Iterable[Cluster], out: Path) -> int:
    """Adapt the built-in weights, write them to `out`, and count the clusters that served.

    Each cluster needs `references` in its metadata and must have been through `summarize`.
    """
    examples, starts = [], set()
    for cluster in clusters:
        if (references := _references(cluster)) and (example := example_of(cluster, references)):
            examples.append(example)
            starts.add(built_in(cluster))
    if not examples:
        raise StandoffError(
            'no cluster has references. Give JSON Lines records with "documents" and "references".'
        )
    if len(starts) > 1:
        raise StandoffError("English and other languages have separate weights. Refit each alone.")
    training.refit(load_weights(starts.pop()), examples).save(out)
    return len(examples)


def check_destination(out: Path) -> None:
    """Refuse a file that cannot be written, or that holds anything but weights."""
    if not out.parent.is_dir():
        raise StandoffError(f"{out.parent}: no such folder")
    try:
        if out.exists():
            load_weights(out)
    except StandoffError:
        raise StandoffError(f"{out} exists and is not a weights file. Choose another.") from None


def example_of(cluster: Cluster, references: Sequence[str]) -> training.Example | None:
    """Count how often the references use each of a cluster's n-grams, if it has any."""
    names, columns = ngram_features(cluster)
    if not names:
        return None
    uses = [_ngram_counts(reference, cluster.language) for reference in references]
    counts = np.array([[used[name] for name in names] for used in uses], np.float32)
    return training.Example(columns, (counts > 0).mean(axis=0), counts.mean(axis=0))


def _references(cluster: Cluster) -> list[str]:
    given = cluster.metadata.get("references") or []
    references = [given] if isinstance(given, str) else given
    if not isinstance(references, list) or not all(isinstance(text, str) for text in references):
        raise StandoffError(f'cluster "{cluster.id}": "references" must be a list of texts')
    return [text for text in references if text.strip()]


def _ngram_counts(text: str, language: str) -> Counter[str]:
    doc = Document(text, metadata={"language": language})
    Tokenizer().process(doc)
    used = list(filter(None, stems(doc["Token"].texts(), language)))
    return Counter([*used, *map(" ".join, pairwise(used))])
