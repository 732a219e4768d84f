"""A document put together from annotations as files list them: in any order, a row at a time."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from standoff import Document, StandoffError, plain_document
from standoff.model import (
    FRAGMENTS,
    MAX_DEPTH,
    Column,
    Links,
    Part,
    Plain,
    Ref,
    Spans,
    checked,
    in_text_order,
    refuse,
)
from standoff_formats.annotations.utf16 import Utf16

MAX_FEATURES = 1000
"""The feature names of one layer. Each takes a cell in every row."""

SPARE_CELLS, CELLS_PER_VALUE = 10_000_000, 50

BIG_INTEGER = "@integer"
"""Marks the digits of an integer that does not fit in 64 signed bits, such as a hash of spaCy's."""

NONE = type(None)
ALWAYS_VALID = frozenset({str, bool, float, NONE})
"""What a parser can only have produced in a valid form."""


@dataclass(slots=True)
class Rows:
    """One layer as it is read. A `Ref` in a feature counts rows in this order.

    Rows that have features but no offsets are records.
    """

    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    features: list[dict[str, Any]] = field(default_factory=list)
    columns: dict[str, Sequence[Any]] = field(default_factory=dict)
    """Features that are known for all rows at once."""

    links: dict[str, Links] = field(default_factory=dict)
    """References that the reader has checked itself."""

    def add(self, start: int, end: int, features: dict[str, Any]) -> int:
        """Add an annotation, and return its row."""
        self.starts.append(start)
        self.ends.append(end)
        self.features.append(features)
        return len(self.starts) - 1

    def __len__(self) -> int:
        return len(self.starts or self.features)


def annotated(
    text: str,
    layers: Mapping[str, Rows],
    *,
    id: str = "",
    metadata: Mapping[str, Any] | None = None,
    utf16: bool = False,
) -> Document:
    """Check the layers and give them to a new document. Its text supplies any missing blocks."""
    make = Document if "Paragraph" in layers else plain_document
    doc, units = make(text, id=id, metadata=metadata), Utf16(text if utf16 else "")
    parts = [_part(name, layers, len(text), units) for name in layers]
    doc.attach(in_text_order({None: parts})[None])
    return doc


@contextmanager
def well_formed(format: str) -> Iterator[None]:
    """Explain the errors that come of a file that parses but lacks the shape of its format."""
    try:
        yield
    except KeyError as error:
        raise StandoffError(f'it is not valid {format}: "{error.args[0]}" is missing') from None
    except RecursionError:
        raise StandoffError(f"a value may nest at most {MAX_DEPTH} deep") from None
    except (AttributeError, IndexError, TypeError, ValueError) as error:
        raise StandoffError(
            f"it is not valid {format}: a value has the wrong form ({error})"
        ) from None


def feature_names(layer: str, rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return the names that any row has, in the order in which they first come."""
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    if len(names) > MAX_FEATURES:
        raise StandoffError(f'"{layer}" has more than {MAX_FEATURES} different features')
    if len(names) * len(rows) > SPARE_CELLS + CELLS_PER_VALUE * sum(map(len, rows)):
        raise StandoffError(
            f'"{layer}" has {len(names)} features on {len(rows):,} rows, and nearly all are'
            " missing from each. Split the file."
        )
    return names


def _part(name: str, layers: Mapping[str, Rows], length: int, units: Utf16) -> Part:
    rows = layers[name]
    names = feature_names(name, rows.features)
    listed = {key: [features.get(key) for features in rows.features] for key in names}
    values_by_name: dict[str, Sequence[Any]] = {**listed, **rows.columns}
    columns: dict[str, Column] = {}
    for key, values in values_by_name.items():
        try:
            if (kinds := set(map(type, values))) != {NONE}:
                columns[key] = _column(values, kinds, layers)
        except StandoffError as error:
            raise StandoffError(f'feature "{key}" of "{name}": {error}') from None
    columns |= rows.links
    if rows.features and not rows.starts:
        return Part(name, "records", len(rows), columns)
    if FRAGMENTS in columns:
        pieces = [piece for pieces in values_by_name[FRAGMENTS] for piece in pieces or ()]
        _spans(name, [start for start, _ in pieces], [end for _, end in pieces], length, Utf16(""))
    spans = _spans(name, rows.starts, rows.ends, length, units)
    return Part(name, "annotations", len(rows), columns, spans)


def _spans(name: str, starts: list[int], ends: list[int], length: int, units: Utf16) -> Spans:
    if not {*map(type, starts), *map(type, ends)} <= {int}:
        raise StandoffError(f'an offset of "{name}" is not a whole number')
    starts, ends = units.code_points(starts), units.code_points(ends)
    if starts and (min(starts) < 0 or max(ends) > length or any(map(int.__gt__, starts, ends))):
        pairs = zip(starts, ends, strict=True)
        start, end = next((start, end) for start, end in pairs if not 0 <= start <= end <= length)
        raise StandoffError(f'"{name}" at {start}-{end} is no span of its {length} characters')
    return Spans(starts, ends)


def _column(values: Sequence[Any], kinds: set[type], layers: Mapping[str, Rows]) -> Column:
    def known(ref: Any) -> Any:
        if not isinstance(ref, Ref):
            return refuse(ref)
        if ref.owner is not None or not 0 <= ref.ordinal < len(layers.get(ref.layer, ())):
            raise StandoffError(f'it refers to a row of "{ref.layer}" that does not exist')
        return ref

    if kinds <= ALWAYS_VALID:
        return Plain(values)
    if kinds <= {int, NONE}:
        if abs(max(filter(None, values), key=abs, default=0)) < 2**63:
            return Plain(values)
        return Plain(
            [
                value if value is None or abs(value) < 2**63 else {BIG_INTEGER: str(value)}
                for value in values
            ]
        )
    if kinds <= {Ref, NONE} and len({ref.layer for ref in values if ref}) == 1:
        refs = [ref for ref in values if ref]
        known(min(refs))
        return Links(known(max(refs)).layer, [ref.ordinal if ref else -1 for ref in values])
    return Plain([None if value is None else checked(value, known) for value in values])
