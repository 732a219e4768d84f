"""What a pattern searches: documents in memory here, and stored ones through the store."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from standoff.model.document import Document
from standoff.model.scope import ANY, Features
from standoff.patterns.batch import Sheet


class Corpus(Protocol):
    """Documents that can be gone through more than once."""

    def layers(self) -> Features:
        """Name every layer that a pattern may use, with its features."""

    def sheets(self, wanted: Features, by_cluster: bool) -> Iterator[Sheet]:
        """Yield each document that may hold a hit, with at least these layers and features.

        `by_cluster` asks for it once for each cluster that it is in.
        """


class Documents:
    """Documents in memory."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents

    def layers(self) -> Features:
        """Name every layer. One that is empty throughout might have had any feature."""
        named: dict[str, frozenset[str]] = {}
        filled: dict[str, frozenset[str]] = {}
        for doc in self.documents:
            for name, layer in doc.layers.items():
                named[name] = frozenset({ANY})
                if len(layer):
                    filled[name] = filled.get(name, frozenset()).union(layer.features)
        return named | filled

    def sheets(self, wanted: Features, by_cluster: bool) -> Iterator[Sheet]:
        """Yield every document."""
        return (Sheet.of(doc, wanted) for doc in self.documents)
