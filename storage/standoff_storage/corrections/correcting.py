"""Recording, listing and undoing corrections. None of it waits for a run to end."""

import getpass
from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import orjson
from sqlalchemy import ColumnElement, Connection, Row, insert, select, update

from standoff import StandoffError, suggest
from standoff.model.columns import Coded, Plain
from standoff.model.document import Document
from standoff.model.layer import Annotation, Layer
from standoff.model.values import REF_KEY
from standoff.store.anchors import Anchor, text_digest
from standoff.store.corrections import Correction, CorrectionError
from standoff.store.corrector import LABEL, Span
from standoff_storage.codec.json_values import dumps
from standoff_storage.corrections import correction_rows
from standoff_storage.reading.loading import Loader, headers, wanted_of
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.filters import among
from standoff_storage.tables.lookup import document_number
from standoff_storage.tables.schema import corrections, documents
from standoff_storage.writing.refreshing import refresh


def record(
    connection: Connection, catalogues: Catalogues, given: Iterable[Correction]
) -> list[Correction]:
    """Add corrections to the log, in order, and apply them."""
    recorder, numbers = Recorder(connection, catalogues), []
    for place, correction in enumerate(given):
        try:
            numbers += recorder.add(correction)
        except StandoffError as error:
            refusal = CorrectionError(str(error))
            refusal.index = place
            raise refusal from None
    recorder.apply()
    return load(connection, among(corrections.c.id, numbers))


def load(connection: Connection, *tests: ColumnElement[bool]) -> list[Correction]:
    """List the corrections that pass some tests, oldest first."""
    query = select(corrections, documents.c.name, documents.c.source).join(documents).where(*tests)
    rows = connection.execute(query.order_by(corrections.c.id))
    return [correction_rows.correction_of(row, row.name, row.source) for row in rows]


def undo(connection: Connection, catalogues: Catalogues, numbers: set[int]) -> list[Correction]:
    """Mark corrections as undone, and take them out of their layers."""
    chosen = among(corrections.c.id, numbers) & corrections.c.undone.is_(None)
    found = connection.execute(select(corrections.c.id, corrections.c.document_id).where(chosen))
    owners = dict(found.all())
    for number in sorted(numbers - owners.keys()):
        raise StandoffError(f"there is no correction {number}, or it is undone already")
    connection.execute(update(corrections).where(chosen).values(undone=_now()))
    refresh(connection, catalogues, {*owners.values()}, spared={*owners.values()})
    return load(connection, among(corrections.c.id, numbers))


class Recorder:
    """Checks and completes decisions against the documents as they stand, and logs them."""

    def __init__(self, connection: Connection, catalogues: Catalogues) -> None:
        self._connection, self._catalogues = connection, catalogues
        self._numbers: dict[tuple[int | str, str | None], int] = {}
        self._pending: dict[int, set[Span | None]] = {}
        """The spans of each document's decisions that are not yet applied; None for a check."""
        self._loaded: tuple[int, str, Document] | None = None
        self._logs: dict[tuple[int, str], list[Row[Any]]] = {}
        self._last: tuple[int, str, str] | None = None

    def add(self, correction: Correction) -> list[int]:
        """Log a decision, unless the log has it, and return the numbers that it gets."""
        key = correction.document, correction.source
        if key not in self._numbers:
            self._numbers[key] = document_number(self._connection, *key)
        if self._last is None or self._last[0] != self._numbers[key]:
            text = headers(self._connection, [self._numbers[key]])[self._numbers[key]][2]
            self._last = self._numbers[key], text, text_digest(text)
        number, text, digest = self._last
        given = replace(correction, author=correction.author or _user())
        if given.anchor:  # it comes from a log, and may have been made on another state of the text
            completed = [_as_first_made(given)]
        elif given.action == "check":
            completed = self._checks(given, number, Anchor(digest, 0, "", []))
        else:
            completed = [self._anchored(given, number, text, digest)]
        numbers = []
        for each in completed:
            row = correction_rows.row_of(
                replace(each, created=each.created or _now()), number, text
            )
            if not self._is_logged(row, is_dated=each.created is not None):
                _check_bounds(each, row["shift"], text)
                added = self._connection.execute(
                    insert(corrections).returning(corrections), row
                ).one()
                self._logs[number, added.layer].append(added)
                self._pending.setdefault(number, set()).update(_spans(added))
                numbers.append(added.id)
        return numbers

    def apply(self) -> None:
        """Bring the layers of the corrected documents up to date."""
        refresh(self._connection, self._catalogues, self._pending, spared=self._pending)
        self._pending, self._loaded = {}, None

    def _anchored(self, given: Correction, number: int, text: str, digest: str) -> Correction:
        assert given.start is not None and given.end is not None and given.layer
        _check_bounds(given, 0, text)
        quote, features = text[given.start : given.end], dict(given.features)
        if given.text not in (None, quote):
            raise StandoffError(f'{given.document} has "{quote}" there, not "{given.text}"')
        if given.action == "add":
            self._check_layer(given.layer)
        elif LABEL not in features:  # so that it holds for a model that finds no such span
            label = self._target(given, number, quote).get(LABEL)
            features |= {LABEL: label} if label is not None and given.action != "reject" else {}
        else:
            self._target(given, number, quote)
        edges = [given.start, given.end, *(given.to or ())]
        anchor = Anchor.of(text, min(edges), max(edges), digest)
        return replace(given, text=quote, features=features, anchor=anchor)

    def _target(self, given: Correction, number: int, quote: str) -> dict[str, Any]:
        """Return the label of the annotation that a decision is about, or refuse the decision."""
        assert given.layer and given.start is not None and given.end is not None
        span, name = (given.start, given.end), given.layer
        if self._pending.get(number, set()) & {span, None} and given.action != "reject":
            self.apply()
        if self._loaded is None or self._loaded[:2] != (number, name):
            self._loaded = number, name, self._document(number, [f'"{name}".{LABEL}'])
        doc = self._loaded[2]
        near: list[Annotation] = doc[name].overlapping(span) if name in doc.layers else []
        meant = [
            a for a in near if (a.start, a.end) == span and given.label in (None, a.get(LABEL))
        ]
        if meant:
            return {LABEL: meant[0].get(LABEL)}
        self._check_layer(name, must_exist=True)
        # A rejection may be given again, or be meant for another model.
        if given.action == "reject" or self._was_changed(given, number):
            return {}
        hint = "".join(f' There is one at {a.start}-{a.end}, "{a.text}".' for a in near[:1])
        raise StandoffError(f'{doc.id} has no {name} at {span[0]}-{span[1]}, "{quote}".{hint}')

    def _was_changed(self, given: Correction, number: int) -> bool:
        """Tell whether this very change of bounds is in force, as when a file is given again."""
        span = given.start, given.end
        edits = (
            edit for edit, in_force in correction_rows.edits(self._connection, number) if in_force
        )
        return bool(given.to) and any(
            (e.span, e.to) == (span, tuple(given.to or ())) for e in edits
        )

    def _checks(self, given: Correction, number: int, anchor: Anchor) -> list[Correction]:
        self.apply()
        doc = self._document(number, [f'"{given.layer}"'] if given.layer else None)
        if given.layer:
            self._check_layer(given.layer, must_exist=True)
            names = [given.layer]
        else:
            corrected = set(self._connection.scalars(select(corrections.c.layer).distinct()))
            names = [
                name
                for name, layer in doc.layers.items()
                if name in corrected or (LABEL in layer.features and not {"/", "@"} & set(name))
            ]
        if not names:
            raise StandoffError(
                f"{doc.id} has no layer with labels. Name the `layer` that is checked."
            )
        listed = {name: _plain_rows(doc[name]) if name in doc.layers else [] for name in names}
        return [
            replace(given, layer=name, anchor=anchor, annotations=listed[name]) for name in names
        ]

    def _check_layer(self, name: str, must_exist: bool = False) -> None:
        """Refuse a layer that is no document's own, or a likely slip for one that is."""
        shapes = self._catalogues.current(self._connection).shapes.values()
        own = {s.layer for s in shapes if s.kind == "annotations" and not s.in_cluster}
        is_logged = select(corrections.c.id).filter_by(layer=name).limit(1)
        if name in own or self._connection.scalar(is_logged):
            return
        if any(shape.layer == name for shape in shapes):
            raise StandoffError(
                f'"{name}" belongs to clusters or has no spans; it cannot be corrected'
            )
        if must_exist or "@" in name or name.casefold() in map(str.casefold, own):
            raise StandoffError(f'the store has no layer "{name}".{suggest(name, own)}')

    def _document(self, number: int, layers: list[str] | None) -> Document:
        loader = Loader(self._connection, self._catalogues.current(self._connection))
        return loader.documents([number], wanted_of(layers))[number]

    def _is_logged(self, row: dict[str, Any], is_dated: bool) -> bool:
        """Tell whether a decision from a log is in this one, or a new one repeats the last."""
        same = select(corrections).filter_by(document_id=row["document_id"], layer=row["layer"])
        if (key := (row["document_id"], row["layer"])) not in self._logs:
            self._logs[key] = list(self._connection.execute(same.order_by(corrections.c.id)))
        earlier, new = self._logs[key], orjson.loads(dumps(row))
        if is_dated:
            keys = ("created", "action", "author", "details")
            return any(all(getattr(each, key) == new[key] for key in keys) for each in earlier)
        details = new["details"]
        spans = {
            tuple(span)
            for span in ([details.get("start"), details.get("end")], details.get("to"))
            if span
        }
        for each in (each for each in reversed(earlier) if each.undone is None):
            if (own := _spans(each)) and (None in own or own & spans or "start" not in details):
                return each.action == new["action"] and _says(each.details, details)
        return False


def _spans(row: Row[Any]) -> set[Span | None]:
    """Return the spans that a logged decision bears on now; None stands for all."""
    details, shift = row.details, row.shift
    if shift is None or "start" not in details:
        return set() if shift is None else {None}
    spans = [(details["start"], details["end"]), details.get("to")]
    return {(start + shift, end + shift) for start, end in filter(None, spans)}


def _says(logged: dict[str, Any], new: dict[str, Any]) -> bool:
    is_same = all(
        logged.get(key) == new.get(key) for key in ("start", "end", "to", "label", "annotations")
    )
    features = logged.get("features", {})
    return is_same and all(features.get(k, ()) == v for k, v in new.get("features", {}).items())


def _as_first_made(given: Correction) -> Correction:
    """Move a listed correction's offsets back to those of its anchor."""
    assert given.anchor
    if given.action == "check":
        if not given.layer or given.annotations is None:
            raise StandoffError('a "check" with an `anchor` needs its `layer` and `annotations`')
        return given
    assert given.start is not None and given.end is not None
    back = given.anchor.start - min([given.start, *(given.to or ())])
    to = given.to and [edge + back for edge in given.to]
    return replace(given, start=given.start + back, end=given.end + back, to=to)


def _check_bounds(correction: Correction, shift: int | None, text: str) -> None:
    ends = [
        correction.end or 0,
        *(correction.to or ()),
        *(a[1] for a in correction.annotations or ()),
    ]
    if shift is not None and max(ends) + shift > len(text):
        raise StandoffError(
            f"{correction.document} has {len(text):,} characters, not {max(ends):,}"
        )


def _plain_rows(layer: Layer) -> list[Any]:
    """List a layer's annotations with those features that hold no references and no vectors."""
    columns = {
        name: column.values
        for name, column in layer.whole().columns.items()
        if isinstance(column, Coded | Plain) and REF_KEY.encode() not in dumps(column.values)
    }
    return [
        [each.start, each.end, {n: v[at] for n, v in columns.items() if v[at] is not None}]
        for at, each in enumerate(layer)
    ]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container whose user has no name
        return "unknown"
