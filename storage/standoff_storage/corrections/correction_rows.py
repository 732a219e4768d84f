"""The rows of the log of corrections.

A row's `details` keep the offsets that it was made with. Its `shift` says how far edits of the text
have since moved its span, and is null if the span cannot be found.
"""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import orjson
from sqlalchemy import Connection, Row, select, update

from standoff.store.anchors import Anchor, text_digest
from standoff.store.corrections import Correction
from standoff.store.corrector import Edit
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import corrections

COLUMNS = ("layer", "action", "author", "created", "undone")
DETAILS = ("start", "end", "to", "label", "text", "features", "anchor", "annotations")

digest_of = lru_cache(maxsize=1)(text_digest)


def now() -> str:
    """Return the time, as the log writes it."""
    return datetime.now(UTC).isoformat(timespec="seconds")


def row_of(correction: Correction, document: int, text: str) -> dict[str, Any]:
    """Return the row for a correction that has its anchor, as it will be read back."""
    whole = orjson.loads(orjson.dumps(correction))
    details = {name: whole[name] for name in DETAILS if whole[name] not in (None, {})}
    row = {name: whole[name] for name in COLUMNS}
    return row | {"document_id": document, "details": details, "shift": _shift(details, text)}


def correction_of(row: Row[Any], id: str, source: str) -> Correction:
    """Return a row's correction, at its present offsets if it has any."""
    details, shift = dict(row.details), row.shift or 0
    details["anchor"] = Anchor(**details["anchor"])
    if row.action == "check":
        details = {name: details[name] for name in ("anchor", "annotations")}
    else:
        details["start"], details["end"] = details["start"] + shift, details["end"] + shift
        details["to"] = _shifted(details.get("to"), shift)
    given = {name: getattr(row, name) for name in COLUMNS}
    placed = row.shift is not None
    return Correction(document=id, source=source, number=row.id, placed=placed, **given, **details)


def edit_of(row: Mapping[Any, Any], shift: int) -> Edit:
    """Return a row's correction in the form that a `Corrector` takes."""
    details = row["details"]
    span = details.get("start", 0) + shift, details.get("end", 0) + shift
    to = _shifted(details.get("to"), shift)
    rest = details.get("label"), details.get("features", {}), details.get("annotations", ())
    return Edit(row.get("id", 0), row["layer"], row["action"], span, to, *rest)


def edits(connection: Connection, document: int) -> list[tuple[Edit, bool]]:
    """List a document's placed corrections, oldest first, each with whether it is in force."""
    query = select(corrections).filter_by(document_id=document).order_by(corrections.c.id)
    rows = connection.execute(query.where(corrections.c.shift.is_not(None))).mappings()
    return [(edit_of(row, row["shift"]), row["undone"] is None) for row in rows]


def edits_in(connection: Connection, texts: dict[int, str]) -> dict[int, list[Edit]]:
    """Place the corrections in force of some documents in texts that may have been edited."""
    query = select(corrections).where(among(corrections.c.document_id, texts))
    query = query.filter_by(undone=None).order_by(corrections.c.document_id, corrections.c.id)
    found: dict[int, list[Edit]] = {}
    for row in connection.execute(query).mappings():
        if (shift := _shift(row["details"], texts[row["document_id"]])) is not None:
            found.setdefault(row["document_id"], []).append(edit_of(row, shift))
    return found


def place_again(connection: Connection, texts: dict[int, str]) -> None:
    """Record where the corrections of some edited documents lie now."""
    query = select(corrections).where(among(corrections.c.document_id, texts))
    for row in connection.execute(query).all():
        shift = _shift(row.details, texts[row.document_id])
        connection.execute(update(corrections).filter_by(id=row.id).values(shift=shift))


def _shift(details: dict[str, Any], text: str) -> int | None:
    anchor = Anchor(**details["anchor"])
    found = anchor.find(text, digest_of(text))
    return None if found is None else found - anchor.start


def _shifted(span: Iterable[int] | None, shift: int) -> tuple[int, int] | None:
    start, end = span or (0, 0)
    return (start + shift, end + shift) if span else None
