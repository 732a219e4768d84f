"""`DocumentBuilder`: a document put together from annotations in the order a file lists them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, repeat
from operator import gt
from typing import Any

from standoff.errors import StandoffError
from standoff.io.utf16 import Utf16
from standoff.model.columns import Coded, Column, Links, Plain
from standoff.model.document import Document
from standoff.model.owner import in_text_order
from standoff.model.part import FRAGMENTS, Part
from standoff.model.plain_text import plain_document
from standoff.model.spans import Spans
from standoff.model.values import Ref, checked, need_no_check, refuse

MAX_FEATURES = 1000
"""The most feature names that one layer may have. Each takes a cell in every row."""

SPARE_CELLS, CELLS_PER_VALUE = 10_000_000, 50
"""A layer may have this many cells (about 80 MB), and this many more for each value in it."""

BIG_INTEGER = "@integer"
"""Marks the digits of an integer that does not fit in 64 signed bits, such as a hash of spaCy's."""


@dataclass(slots=True)
class Rows:
    """One layer as a reader finds it. Rows that have features but no offsets are records.

    `Ref(layer, n)` in a feature points to the row that is number n in these lists.
    """

    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    features: list[dict[str, Any]] = field(default_factory=list)
    """The features of each row. It may stay empty if `columns` has them all."""

    columns: dict[str, Sequence[Any] | Coded | Links] = field(default_factory=dict)
    """Features given for all rows at once, which is quicker."""

    fragments: dict[int, Sequence[tuple[int, int]]] = field(default_factory=dict)
    """The pieces of each discontinuous annotation, by its row."""

    def add(self, start: int, end: int, features: dict[str, Any]) -> int:
        """Add an annotation, and return its row."""
        self.starts.append(start)
        self.ends.append(end)
        self.features.append(features)
        return len(self.starts) - 1

    def __len__(self) -> int:
        return len(self.starts or self.features)

    @staticmethod
    def feature_names(layer: str, rows: Sequence[Mapping[str, Any]]) -> list[str]:
        """List the names that any row has, in order. Refuse more than a layer can hold."""
        names = list(dict.fromkeys(chain.from_iterable(rows)))
        if len(names) > MAX_FEATURES:
            raise StandoffError(f'"{layer}" has more than {MAX_FEATURES} different features')
        if len(names) * len(rows) > SPARE_CELLS + CELLS_PER_VALUE * sum(map(len, rows)):
            raise StandoffError(
                f'"{layer}" has {len(names)} features on {len(rows):,} rows, and nearly all are'
                " missing from each. Split the file."
            )
        return names


class DocumentBuilder:
    """Collects a file's annotations in any order, and makes a checked document of them.

    Each `add` returns a reference, which can be the value of another annotation's feature, or
    stand in a list or object there. Name layers `SET/TYPE`; a format with no sets uses `Source`.

    >>> builder = DocumentBuilder()
    >>> oslo = builder.add("Source/Place", 9, 13)
    >>> ann = builder.add("Source/Person", 0, 3, left=oslo)
    >>> builder.build("Ann left Oslo")["Source/Person"][0]["left"].text
    'Oslo'

    A reader that has whole layers at hand can give them as `layers`, a `Rows` for each name.
    """

    def __init__(self, layers: Mapping[str, Rows] | None = None) -> None:
        self.layers = dict(layers or {})

    def layer(self, name: str) -> Rows:
        """Return a layer's rows. The document has the layer even if nothing is added to it."""
        if (rows := self.layers.get(name)) is None:
            rows = self.layers[name] = Rows()
        return rows

    def add(self, layer: str, start: int, end: int, /, **features: Any) -> Ref:
        """Add an annotation, and return a reference to it."""
        return Ref(layer, self.layer(layer).add(start, end, features))

    def add_fragments(
        self, layer: str, fragments: Sequence[tuple[int, int]], /, **features: Any
    ) -> Ref:
        """Add an annotation made of several (start, end) pieces, and return a reference to it."""
        if not fragments:
            raise StandoffError(f'an annotation of "{layer}" needs at least one fragment')
        starts, ends = zip(*fragments, strict=True)
        ref = self.add(layer, min(starts), max(ends), **features)
        if len(fragments) > 1:
            self.layers[layer].fragments[ref.ordinal] = fragments
        return ref

    def add_record(self, name: str, /, **features: Any) -> Ref:
        """Add something that has no span, and return a reference to it."""
        rows = self.layer(name).features
        rows.append(features)
        return Ref(name, len(rows) - 1)

    def features(self, ref: Ref) -> dict[str, Any]:
        """Return the features of what was added, to change: to refer to a later row, say."""
        return self.layers[ref.layer].features[ref.ordinal]

    def span(self, ref: Ref) -> tuple[int, int]:
        """Return the start and end of an annotation, as they were given."""
        rows = self.layers[ref.layer]
        return rows.starts[ref.ordinal], rows.ends[ref.ordinal]

    def build(
        self,
        text: str,
        *,
        id: str = "",
        metadata: Mapping[str, Any] | None = None,
        utf16: bool = False,
    ) -> Document:
        """Make the document, with its layers in text order.

        With `utf16`, offsets count UTF-16 units. Unless a `Paragraph` layer was added, blank
        lines give the paragraphs and headings. A span outside the text, a reference to nothing
        or a value that is not JSON raises `StandoffError`.
        """
        make = Document if "Paragraph" in self.layers else plain_document
        doc, units = make(text, id=id, metadata=metadata), Utf16(text if utf16 else "")
        parts = [self._part(name, len(text), units) for name in self.layers]
        doc.attach(in_text_order({None: parts})[None])
        return doc

    def _part(self, name: str, length: int, units: Utf16) -> Part:
        rows = self.layers[name]
        names = Rows.feature_names(name, rows.features)
        given: dict[str, Any] = {
            key: list(map(dict.get, rows.features, repeat(key))) for key in names
        }
        given |= rows.columns
        if rows.fragments:
            given[FRAGMENTS] = [
                [units.code_points(list(piece)) for piece in rows.fragments.get(row, ())] or None
                for row in range(len(rows))
            ]
        if {len(rows.features), len(rows.ends), *map(len, given.values())} - {0, len(rows)}:
            raise StandoffError(f'"{name}" mixes spans with records, or has a column too short')
        columns: dict[str, Column] = {}
        for key, values in given.items():
            try:
                if (column := self._column(values)) is not None:
                    columns[key] = column
            except StandoffError as error:
                raise StandoffError(f'feature "{key}" of "{name}": {error}') from None
        if rows.features and not rows.starts:
            return Part(name, "records", len(rows), columns)
        if FRAGMENTS in columns:
            pieces = [piece for pieces in given[FRAGMENTS] for piece in pieces or ()]
            starts, ends = [start for start, _ in pieces], [end for _, end in pieces]
            _spans(name, starts, ends, length, Utf16(""))
        spans = _spans(name, rows.starts, rows.ends, length, units)
        return Part(name, "annotations", len(rows), columns, spans)

    def _column(self, values: Sequence[Any] | Coded | Links) -> Column | None:
        """Check a feature's values, the common kinds all at once. None if no row has it."""
        if isinstance(values, Links):
            if (last := int(values.ordinals.max(initial=-1))) >= 0:
                self._existing(Ref(values.layer, last))
            return values
        if isinstance(values, Coded):
            vocabulary = self._column(values.vocabulary)
            return None if vocabulary is None else Coded(values.codes, vocabulary.values)
        if need_no_check(values):
            return Plain(values) if any(value is not None for value in values) else None
        kinds = set(map(type, values)) - {type(None)}
        if kinds == {Ref} and len({ref.layer for ref in values if ref}) == 1:
            refs = [ref for ref in values if ref]
            self._existing(min(refs))
            layer = self._existing(max(refs)).layer
            return Links(layer, [ref.ordinal if ref else -1 for ref in values])
        if kinds == {list} and need_no_check(list(chain.from_iterable(filter(None, values)))):
            return Plain([None if value is None else value.copy() for value in values])
        if kinds == {int}:
            values = [
                value if value is None or abs(value) < 2**63 else {BIG_INTEGER: str(value)}
                for value in values
            ]
        return Plain([checked(value, self._existing) for value in values])

    def _existing(self, ref: Any) -> Any:
        if not isinstance(ref, Ref):
            return refuse(ref)
        if ref.owner is not None or not 0 <= ref.ordinal < len(self.layers.get(ref.layer, ())):
            raise StandoffError(f'it refers to a row of "{ref.layer}" that does not exist')
        return ref


def _spans(name: str, starts: list[int], ends: list[int], length: int, units: Utf16) -> Spans:
    if not {*map(type, starts), *map(type, ends)} <= {int}:
        raise StandoffError(f'an offset of "{name}" is not a whole number')
    starts, ends = units.code_points(starts), units.code_points(ends)
    if starts and (min(starts) < 0 or max(ends) > length or any(map(gt, starts, ends))):
        pairs = zip(starts, ends, strict=True)
        start, end = next((start, end) for start, end in pairs if not 0 <= start <= end <= length)
        raise StandoffError(f'"{name}" at {start}-{end} is no span of its {length} characters')
    return Spans(starts, ends)
