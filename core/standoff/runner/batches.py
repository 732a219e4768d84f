"""How many documents go through the steps together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline.step import Step
from standoff.processor.base import is_async

BATCH_WEIGHT = 100_000
"""About a second of parsing: enough to repay a transaction and a trip to a worker."""

DOCUMENT_WEIGHT = 100
"""What a document costs apart from its text, in characters."""

Member: TypeAlias = tuple[Document, Cluster | None]


def weight(subject: Document | Cluster) -> int:
    """Estimate the work that a document or cluster makes, in characters."""
    if isinstance(subject, Cluster):
        return sum(map(weight, subject))
    return len(subject.text) + DOCUMENT_WEIGHT


def batches(items: Iterable[Document | Cluster], steps: Sequence[Step]) -> Iterator[list[Member]]:
    """Gather documents, each with its cluster.

    A document that comes again starts a new batch, so that it can reuse its own results. So does a
    copy of a text, if a step pays for documents one by one.
    """
    pays_singly = any(step.processor.expensive and not is_async(step.processor) for step in steps)
    batch: list[Member] = []
    total, places = 0, set[object]()
    for item in items:
        for doc in item if isinstance(item, Cluster) else [item]:
            place = doc.source, doc.id
            keys = (place, doc.text) if pays_singly else (place,)
            if not places.isdisjoint(keys):
                yield batch
                batch, total, places = [], 0, set()
            places.update(keys)
            batch.append((doc, item if isinstance(item, Cluster) else None))
            total += weight(doc)
            if total >= BATCH_WEIGHT:
                yield batch
                batch, total, places = [], 0, set()
    if batch:
        yield batch
