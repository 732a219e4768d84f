"""Steps that a pattern can limit to part of the text."""

from collections.abc import Sequence
from functools import cached_property

from pydantic import field_validator

from standoff.model.document import Document
from standoff.model.spans import SpanIndex
from standoff.patterns.pattern import Pattern
from standoff.patterns.syntax import PatternError
from standoff.processor.base import Processor


class LimitedProcessor(Processor):
    """A costly step with the parameter `where`, so that cheap rules choose what it looks at.

    A subclass adds `where_reads` to its `reads`, and asks `wanted` which spans to process.
    """

    where: str | None = None
    """A pattern, such as `Lookup[majorType=drug]`. Only the spans of `over` that overlap a hit are
    processed or, with no `over`, only the documents that have one."""

    @field_validator("where")
    @classmethod
    def _check_pattern(cls, where: str | None) -> str | None:
        try:
            return where and Pattern(where).text
        except PatternError as error:
            raise ValueError(str(error)) from None

    @property
    def where_reads(self) -> tuple[str, ...]:
        """The layers and features that `where` needs."""
        return self._where.declarations if self._where else ()

    def wanted(self, doc: Document, spans: Sequence[tuple[int, int]]) -> list[bool]:
        """For each span, tell whether it overlaps a hit of `where`. With no `where`, all do."""
        if self._where is None:
            return [True] * len(spans)
        (hits,) = self._where.find_each([doc])
        index = SpanIndex([hit.start for hit in hits], [hit.end for hit in hits])
        return [bool(index.overlapping(start, end)) for start, end in spans]

    @cached_property
    def _where(self) -> Pattern | None:
        return Pattern(self.where) if self.where else None
