"""The log of corrections. A row keeps its first offsets, and how far its span has since shifted."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, select, update

from standoff.store.anchors import Anchor, text_digest
from standoff.store.corrections import Correction
from standoff.store.corrector import Edit
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import corrections

DETAILS = ("start", "end", "to", "label", "text", "features", "anchor", "annotations")


def row_of(correction: Correction, document: int, text: str) -> dict[str, Any]:
    """Return the row for a correction that has its anchor."""
    whole = correction.to_json()
    details = {name: whole[name] for name in DETAILS if name in whole}
    row = {name: whole.get(name) for name in ("layer", "action", "author", "created", "undone")}
    return row | {"document_id": document, "details": details, "shift": _shift(details, text)}


def correction_of(row: Row[Any], id: str, source: str) -> Correction:
    """Return a row's correction, at the place that it has now, if it has one."""
    details, shift = dict(row.details), row.shift or 0
    details["anchor"] = Anchor(**details["anchor"])
    if row.action != "check":
        details["start"], details["end"] = details["start"] + shift, details["end"] + shift
        details["to"] = _shifted(details.get("to"), shift)
    given = {
        name: getattr(row, name) for name in ("layer", "action", "author", "created", "undone")
    }
    placed = row.shift is not None
    return Correction(document=id, source=source, number=row.id, placed=placed, **given, **details)


def edits(connection: Connection, document: int) -> list[tuple[Edit, bool]]:
    """List a document's placed corrections, oldest first, each with whether it is in force."""
    query = select(corrections).filter_by(document_id=document).order_by(corrections.c.id)
    rows = connection.execute(query.where(corrections.c.shift.is_not(None)))
    return [(_edit(row, row.shift), row.undone is None) for row in rows]


def edits_in(connection: Connection, texts: dict[int, str]) -> dict[int, list[Edit]]:
    """Place the corrections in force of some documents in texts that may have been edited."""
    query = select(corrections).where(among(corrections.c.document_id, texts))
    found: dict[int, list[Edit]] = {}
    for row in connection.execute(query.filter_by(undone=None).order_by(corrections.c.id)):
        if (shift := _shift(row.details, texts[row.document_id])) is not None:
            found.setdefault(row.document_id, []).append(_edit(row, shift))
    return found


def place_again(connection: Connection, texts: dict[int, str]) -> None:
    """Note where the corrections of some edited documents lie now."""
    query = select(corrections).where(among(corrections.c.document_id, texts))
    for row in connection.execute(query).all():
        shift = _shift(row.details, texts[row.document_id])
        connection.execute(update(corrections).filter_by(id=row.id).values(shift=shift))


_digest = lru_cache(maxsize=1)(text_digest)


def _shift(details: dict[str, Any], text: str) -> int | None:
    anchor = Anchor(**details["anchor"])
    found = anchor.find(text, _digest(text))
    return None if found is None else found - anchor.start


def _edit(row: Row[Any], shift: int) -> Edit:
    details = row.details
    span = details.get("start", 0) + shift, details.get("end", 0) + shift
    rest = details.get("label"), details.get("features", {}), details.get("annotations", ())
    return Edit(row.id, row.layer, row.action, span, _shifted(details.get("to"), shift), *rest)


def _shifted(span: Iterable[int] | None, shift: int) -> tuple[int, int] | None:
    start, end = span or (0, 0)
    return (start + shift, end + shift) if span else None
