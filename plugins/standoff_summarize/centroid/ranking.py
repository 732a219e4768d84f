"""The sentences of a whole cluster as one list, and their order by score."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from standoff import Annotation, Cluster
from standoff_summarize.exclusions import SET_APART

EXCLUSION_READS = ("Sentence.excluded?", "Sentence.known?")
RANKING_READS = ("Sentence.score", *EXCLUSION_READS)


def sentences(cluster: Cluster) -> list[Annotation]:
    """List every sentence, document by document."""
    return [sentence for doc in cluster for sentence in doc["Sentence"]]


def texts(cluster: Cluster) -> list[str]:
    """List the text of every sentence."""
    return [text for doc in cluster for text in doc["Sentence"].texts()]


def column(cluster: Cluster, feature: str) -> list[Any]:
    """List one feature of every sentence, with None where it is missing."""
    values: list[Any] = []
    for doc in cluster:
        layer = doc["Sentence"]
        values += [None] * len(layer) if layer.lacks(feature) else layer.column(feature)
    return values


def set_column(cluster: Cluster, feature: str, values: Iterable[Any]) -> None:
    """Write one feature of every sentence."""
    remaining = iter(values)
    for doc in cluster:
        doc["Sentence"].set_column(feature, list(islice(remaining, len(doc["Sentence"]))))


def known_sentences(cluster: Cluster) -> int:
    """Count the sentences, at the start of the list, that the user has read already."""
    return sum(len(doc["Sentence"]) for doc in cluster.documents[: cluster.known])


def excluded(cluster: Cluster) -> list[str | None]:
    """Give each sentence the reason why it may not be chosen, or None.

    Tables, notes and the like may be chosen if the cluster has no other sentence that is new.
    """
    read, reasons = known_sentences(cluster), column(cluster, "excluded")
    for n, known in enumerate(column(cluster, "known")):
        if known or n < read:
            reasons[n] = "known"
    if all(reasons):
        return [None if reason in SET_APART.values() else reason for reason in reasons]
    return reasons


def ranked(cluster: Cluster) -> Sequence[int]:
    """Give the numbers of the sentences that may be chosen, best first."""
    scores, reasons = column(cluster, "score"), excluded(cluster)
    candidates = (n for n, score in enumerate(scores) if score is not None and not reasons[n])
    return sorted(candidates, key=lambda n: -scores[n])
