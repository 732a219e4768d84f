"""The step behind `--known`: which sentences the reader has been told already."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from standoff import Cluster, ClusterProcessor, StandoffError
from standoff_summarize.centroid import ranking


class Novelty(ClusterProcessor):
    """Mark each sentence of the unread documents as `known` if the known documents say the same.

    It uses the judge of `dedupe`, so a sentence that cannot be shown to be old counts as new.
    """

    writes = ("Sentence.known",)

    @property
    def reads(self) -> Sequence[str]:
        """What the judge reads."""
        from standoff_concepts import Judge

        return Judge.READS

    def files(self) -> Iterable[Path]:
        """Name the judge's word lists."""
        from standoff_concepts import Judge

        return Judge.files()

    def fingerprint(self) -> Any:
        """Give the judge's models."""
        from standoff_concepts import Judge

        return Judge.fingerprint()

    def process(self, cluster: Cluster) -> None:
        """Set `known` on every sentence."""
        from standoff_concepts import Judge

        judge, read = Judge(cluster), ranking.known_sentences(cluster)
        numbers = range(len(judge.sentences))
        said = judge.said(numbers[read:], numbers[:read])
        ranking.set_column(cluster, "known", (n < read or n in said for n in numbers))


def require_novelty(cluster: Cluster, layer: str) -> None:
    """Refuse a cluster that has known documents if `novelty` has not marked a layer."""
    if cluster.known and any(len(doc[layer]) and doc[layer].lacks("known") for doc in cluster):
        raise StandoffError("--known needs the step `novelty`. Add it before this one.")


def known_flags(cluster: Cluster, layer: str) -> list[bool]:
    """Tell which annotations of a layer, through a whole cluster, the reader knows already."""
    require_novelty(cluster, layer)
    if not cluster.known:
        return [False] * sum(len(doc[layer]) for doc in cluster)
    return [bool(flag) for doc in cluster if len(doc[layer]) for flag in doc[layer].column("known")]
