"""How many documents go through the steps together."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.pipeline.step import Step
from standoff.processor.base import Processor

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
    """Gather documents, each with its cluster. Expensive results are stored as each is made.

    A document that comes again starts a new batch, so that it can reuse its own results.
    """
    processors = [step.processor for step in steps if isinstance(step.processor, Processor)]
    most = min((each.batch_size or 1 for each in processors if each.expensive), default=None)
    batch: list[Member] = []
    total, places = 0, set[tuple[str, str]]()
    for item in items:
        for doc in item if isinstance(item, Cluster) else [item]:
            if (doc.source, doc.id) in places:
                yield batch
                batch, total, places = [], 0, set()
            places.add((doc.source, doc.id))
            batch.append((doc, item if isinstance(item, Cluster) else None))
            total += weight(doc)
            if total >= BATCH_WEIGHT or len(batch) == most:
                yield batch
                batch, total, places = [], 0, set()
    if batch:
        yield batch
