"""The labels that a JSON record holds, and the layers that they become."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from standoff import Document, StandoffError
from standoff.io import DocumentBuilder, ExportedDocument, Origin, Utf16
from standoff.model import Ref
from standoff_formats.annotations.counting import Counting, countings
from standoff_formats.annotations.naming import CATEGORY, ENTITY, RELATION
from standoff_formats.annotations.sets import UNNAMED

IGNORED_IN_QUOTES = re.compile(r"\s|\\n")
"""Label Studio writes a line end in a span's text as a backslash and an n."""


class FoundLabels:
    """Collects the spans, relations and document labels of one record."""

    def __init__(self, tool: str, utf16: bool = False) -> None:
        self.tool = tool
        self.utf16 = utf16
        """Whether the tool counts offsets in UTF-16 units."""

        self.reviewed = True
        """False if nobody accepted the record, so that a missing label is not a deleted one."""

        self.origin: Origin | None = None
        self.builder = DocumentBuilder()
        self._quotes: list[tuple[Ref, str]] = []
        self._whole: list[tuple[str, dict[str, Any]]] = []

    def span(
        self, start: Any, end: Any, features: dict[str, Any], quoted: Any, set: str = UNNAMED
    ) -> Ref:
        """Add a span. `quoted` is the text that the file says it covers, if it says."""
        ref = self.builder.add(f"{set}/{ENTITY}", _offset(start), _offset(end), **features)
        if isinstance(quoted, str):
            self._quotes.append((ref, quoted))
        return ref

    def relation(self, first: Ref, second: Ref, label: Any, set: str = UNNAMED) -> None:
        """Add a relation. It reaches over both its arguments."""
        edges = *self.builder.span(first), *self.builder.span(second)
        layer = f"{set}/{RELATION}"
        self.builder.add(layer, min(edges), max(edges), label=label, Arg1=first, Arg2=second)

    def on_whole(self, features: dict[str, Any], set: str = UNNAMED, type: str = CATEGORY) -> None:
        """Add something that is said of the whole text, such as its label."""
        self._whole.append((f"{set}/{type}", features))

    def document(
        self, text: str, id: str, metadata: Mapping[str, Any], notice: Callable[[str], None]
    ) -> Document:
        """Make the document. Offsets that do not fit the text raise `StandoffError`."""
        counting = self._counting(text, notice)
        for rows in self.builder.layers.values():
            rows.starts, rows.ends = counting(rows.starts), counting(rows.ends)
        for layer, features in self._whole:
            self.builder.add(layer, 0, len(text), **features)
        doc = self.builder.build(text, id=id, metadata=metadata)
        return ExportedDocument.of(doc, self.origin) if self.origin else doc

    def _counting(self, text: str, notice: Callable[[str], None]) -> Counting:
        """Choose between code points, UTF-16 units and the other ways to count offsets.

        Tools change theirs between versions, and scripts write their formats too. So where spans
        quote their text, the way that fits the quotes is chosen over the tool's usual one.
        """
        in_units = Utf16(text).code_points
        usual, other = (in_units, list) if self.utf16 else (list, in_units)
        if self._quotes:
            for counting in (usual, *countings(text)):
                if not any(self._misquoted(text, counting)):
                    return counting
            raise StandoffError(next(self._misquoted(text, usual)))
        same = in_units([len(text)]) == [len(text)]
        if same or self.origin or self._on_words(text, usual) or not self._on_words(text, other):
            return usual
        unit = "code points" if self.utf16 else "UTF-16 units"
        notice(f"some offsets are read as {unit}, since {self.tool}'s own count would cut words")
        return other

    def _misquoted(self, text: str, counting: Counting) -> Iterator[str]:
        for ref, quoted in self._quotes:
            start, end = counting(list(self.builder.span(ref)))
            covered = text[start:end]
            if covered != quoted and _bare(covered) != _bare(quoted):
                yield (
                    f'the span at {start}-{end} should cover "{quoted[:40]}" but covers'
                    f' "{covered[:40]}". The text has changed since it was labelled.'
                )

    def _on_words(self, text: str, counting: Counting) -> bool:
        """Tell whether every span lies in the text, cuts no word and has no space at an edge."""

        def cuts(edge: int) -> bool:
            return 0 < edge < len(text) and text[edge - 1 : edge + 1].isalnum()

        return not any(
            end > len(text)
            or cuts(start)
            or cuts(end)
            or text[start:end] != text[start:end].strip()
            for rows in self.builder.layers.values()
            for start, end in zip(counting(rows.starts), counting(rows.ends), strict=True)
        )


def _offset(value: Any) -> int:
    """Read an offset, which a spreadsheet or data frame may have turned into `7.0` or `"7"`."""
    if type(value) is int:
        return value
    if not (found := re.fullmatch(r"(\d{1,12})(\.0)?", str(value))):
        raise StandoffError(f"an offset must be a whole number, not {str(value)[:20]!r}")
    return int(found[1])


def _bare(text: str) -> str:
    return IGNORED_IN_QUOTES.sub("", text)


def is_list_of(value: Any, test: Callable[[Any], bool]) -> bool:
    """Tell whether a value is a list whose every item passes a test. An empty list is one."""
    return isinstance(value, list) and all(map(test, value))


def has_keys(*keys: str) -> Callable[[Any], bool]:
    """Return a test for an object that has these keys."""
    return lambda value: isinstance(value, dict) and all(key in value for key in keys)


def is_text(value: Any) -> bool:
    """Tell whether a value is a string."""
    return isinstance(value, str)
