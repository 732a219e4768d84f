"""Layers of annotations on a document's text."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from operator import index
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from standoff.errors import StandoffError
from standoff.model.columns import Coded, Ints
from standoff.model.part import FRAGMENTS, Part
from standoff.model.spans import SpanIndex, Spans
from standoff.model.table import Record, Table

if TYPE_CHECKING:
    from standoff.model.document import Document


class Span(Protocol):
    """Anything with offsets."""

    @property
    def start(self) -> int:
        """The offset of the first code point."""

    @property
    def end(self) -> int:
        """The offset after the last code point."""


class Annotation(Record):
    """A span of a document's text, with `start`, `end`, `text` and features: `entity["label"]`."""

    __slots__ = ()
    table: "Layer"

    def __repr__(self) -> str:
        return f"<{self.table.name} {self.start}-{self.end} {self.text!r}>"

    @property
    def start(self) -> int:
        """The offset of the first code point."""
        return self.table._start_list[self.ordinal]

    @property
    def end(self) -> int:
        """The offset after the last code point."""
        return self.table._end_list[self.ordinal]

    @property
    def document(self) -> "Document":
        """The document that it annotates."""
        return self.table.owner

    @property
    def fragments(self) -> list[tuple[int, int]]:
        """The pieces of a discontinuous span, or the whole span as one piece."""
        return [(start, end) for start, end in self.get(FRAGMENTS, [(self.start, self.end)])]

    @property
    def text(self) -> str:
        """The covered text, with one space between fragments."""
        layer, text = self.table, self.table.owner.text
        if layer.discontinuous:
            return " ".join(text[start:end] for start, end in self.fragments)
        return text[layer._start_list[self.ordinal] : layer._end_list[self.ordinal]]


class Layer(Table[Annotation]):
    """The annotations of one kind in a document, such as `doc["Token"]`, as a sequence.

    It is *finished* when the step that creates it ends. From then on it gains no annotations, and
    is sorted by start, and then longest first.

        tokens = doc["Token"]
        tokens[0].text, tokens[:3], tokens.column("lemma"), tokens.within(doc["Sentence"][0])
    """

    row = Annotation
    owner: "Document"

    def __init__(self, owner: "Document", name: str, part: Part | None = None) -> None:
        super().__init__(owner, name, part)
        self._spans = part.spans if part else None
        if self._spans is None:
            self._start_list, self._end_list = [], []

    @property
    def spans(self) -> Spans:
        """The offsets of all annotations."""
        if self._spans is None:
            self._spans = Spans(self._start_list, self._end_list)
        return self._spans

    @property
    def starts(self) -> Ints:
        """Where each annotation starts."""
        return self.spans.starts

    @property
    def ends(self) -> Ints:
        """Where each annotation ends."""
        return self.spans.ends

    @property
    def discontinuous(self) -> bool:
        """Whether any annotation has fragments."""
        return FRAGMENTS in self.columns or FRAGMENTS in self._drafts

    def texts(self) -> list[str]:
        """Return the covered text of every annotation."""
        if self.discontinuous:
            return [annotation.text for annotation in self]
        text, spans = self.owner.text, self.spans
        return [text[start:end] for start, end in zip(spans.starts.tolist(), spans.ends.tolist())]  # noqa: B905

    def within(self, span: Span | tuple[int, int]) -> list[Annotation]:
        """Return the annotations that lie inside a span."""
        return list(self.rows(self._index.within(*_offsets(span))))

    def covering(self, span: Span | tuple[int, int]) -> list[Annotation]:
        """Return the annotations that hold all of a span."""
        return list(self.rows(self._index.covering(*_offsets(span))))

    def overlapping(self, span: Span | tuple[int, int]) -> list[Annotation]:
        """Return the annotations that share a character with a span."""
        return list(self.rows(self._index.overlapping(*_offsets(span))))

    def slices(self, outer: "Layer") -> list[slice]:
        """For each annotation of `outer`, give the rows of this finished layer that start in it.

        `tokens[tokens.slices(sentences)[0]]` is the tokens of the first sentence.
        """
        firsts, lasts = np.searchsorted(self.starts, (outer.starts, outer.ends)).tolist()
        return list(map(slice, firsts, lasts))

    def index_in(self, outer: "Layer") -> Ints:
        """For each annotation, give the row of `outer` in which it starts, or -1 if there is none.

        `outer` must be finished and its spans must not overlap: `tokens.index_in(sentences)`.
        """
        rows = np.searchsorted(outer.starts, self.starts, side="right") - 1
        ends = np.append(outer.ends, 0)  # row -1 holds nothing
        return np.where(self.starts < ends[rows], rows, -1)

    def add(self, start: int, end: int, /, **features: Any) -> Annotation:
        """Add an annotation on `text[start:end]`, with these features, and return it."""
        start, end = index(start), index(end)
        if not 0 <= start <= end <= len(self.owner.text):
            raise self._outside(start, end)
        starts, ends = self._start_list, self._end_list
        annotation = self._append(features)
        starts.append(start)
        ends.append(end)
        self._spans = None
        if "_index" in vars(self):  # a step may look up and add by turns
            self._index.add(start, end, annotation.ordinal)
        return annotation

    def add_fragments(self, fragments: Sequence[tuple[int, int]], /, **features: Any) -> Annotation:
        """Add an annotation made of several pieces of text."""
        if not fragments:
            raise StandoffError(f"{self.name}: an annotation needs at least one fragment")
        starts, ends = zip(*fragments, strict=True)
        self._check(Spans(starts, ends))
        pieces = {FRAGMENTS: fragments} if len(fragments) > 1 else {}
        return self.add(min(starts), max(ends), **features, **pieces)

    def fill(self, starts: ArrayLike, ends: ArrayLike, /, **columns: Iterable[Any] | Coded) -> None:
        """Give an empty layer all its annotations at once, with a column for each feature."""
        self._check_growing()
        if self._size:
            raise StandoffError(f'"{self.name}" has annotations already; use `add` for more')
        self._spans = self._check(Spans(starts, ends))
        self._size = len(self._spans)
        for cached in ("_start_list", "_end_list", "_index"):
            vars(self).pop(cached, None)
        for feature, values in columns.items():
            self.set_column(feature, values)

    def whole(self) -> Part:
        """Return all annotations and features."""
        return Part(self.name, "annotations", self._size, self._finished(), self.spans)

    @cached_property
    def _start_list(self) -> list[int]:
        return list(self.starts.tolist())

    @cached_property
    def _end_list(self) -> list[int]:
        return list(self.ends.tolist())

    @cached_property
    def _index(self) -> SpanIndex:
        return SpanIndex(self._start_list, self._end_list)

    def _check(self, spans: Spans) -> Spans:
        starts, ends = spans.starts, spans.ends
        if starts.shape != ends.shape or starts.ndim != 1:
            raise StandoffError(f"{self.name}: {starts.size} starts for {ends.size} ends")
        bad = (starts < 0) | (starts > ends) | (ends > len(self.owner.text))
        if np.count_nonzero(bad):  # several times quicker than `any` on a short layer
            raise self._outside(starts[bad][0], ends[bad][0])
        return spans

    def _outside(self, start: int, end: int) -> StandoffError:
        length = len(self.owner.text)
        return StandoffError(f"{self.name}: {start}-{end} is no span of {length} characters")


def _offsets(span: Span | tuple[int, int]) -> tuple[int, int]:
    return span if isinstance(span, tuple) else (span.start, span.end)
