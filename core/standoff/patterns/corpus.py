"""What a pattern searches: documents in memory here, and stored ones through the store."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol, TypeVar

from standoff.model.document import Document
from standoff.model.scope import ANY, Features
from standoff.patterns.batch import Batch

T = TypeVar("T")

BATCH_CHARACTERS = 500_000
"""Enough to spread the cost of each array operation, and few enough for the processor's cache."""

OVERHEAD = 100
"""The characters that are added to each document's length, so that empty ones fill a batch too."""

SMALL_PATTERN = 20
"""The elements above which batches shrink, since the matcher has a table row for each."""


class Corpus(Protocol):
    """Documents that a pattern can search, any number of times."""

    def layers(self) -> Features:
        """Name every layer that a pattern may use, with its features."""

    def batches(self, wanted: Features, by_cluster: bool) -> Iterator[Batch]:
        """Yield the documents that may hold a hit, with at least these layers and features.

        With `by_cluster`, a document comes once for each cluster that it is in.
        """


class Documents:
    """Documents in memory. `elements` is the size of the pattern, which limits a batch's."""

    def __init__(self, documents: Sequence[Document], elements: int) -> None:
        self.documents, self.elements = documents, elements

    def layers(self) -> Features:
        """Name every layer with its features. One that is empty everywhere may have any."""
        named: dict[str, frozenset[str]] = {}
        filled: dict[str, frozenset[str]] = {}
        for doc in self.documents:
            for name, layer in doc.layers.items():
                named[name] = frozenset({ANY})
                if len(layer):
                    filled[name] = filled.get(name, frozenset()).union(layer.features)
        return named | filled

    def batches(self, wanted: Features, by_cluster: bool) -> Iterator[Batch]:
        """Yield every document."""
        ids = [doc.id for doc in self.documents if _is_unnamed(doc.source)]
        # Texts that were annotated one by one all have the id "1", so they go by their position.
        renumber = len(set(ids)) < len(ids) and all(id.isdecimal() or not id for id in ids)
        position = 1
        for page in pages(((doc, len(doc.text)) for doc in self.documents), self.elements):
            batch = Batch.of(page, wanted)
            if renumber:
                batch.documents = [
                    info._replace(id=str(number)) if _is_unnamed(info.source) else info
                    for number, info in enumerate(batch.documents, position)
                ]
            position += len(page)
            yield batch


def _is_unnamed(source: str) -> bool:
    """Tell whether a document came from no file. A pipeline gives a bare text `text:DIGEST`."""
    return not source or source.startswith("text:")


def pages(sized: Iterable[tuple[T, int]], elements: int) -> Iterator[list[T]]:
    """Group items, each given with the length of its text, into lists that make one batch.

    `elements` is the size of the pattern. A large one gets smaller batches.
    """
    enough = BATCH_CHARACTERS * SMALL_PATTERN // max(elements, SMALL_PATTERN)
    page, total = list[T](), 0
    for item, length in sized:
        page.append(item)
        if (total := total + length + OVERHEAD) >= enough:
            yield page
            page, total = [], 0
    if page:
        yield page
