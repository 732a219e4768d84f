"""Recording, listing and undoing corrections. None of it waits for a run to end."""

from collections.abc import Sequence
from functools import cache

from sqlalchemy import ColumnElement, Connection, select, update

from standoff import StandoffError
from standoff.store.corrections import Correction, CorrectionError
from standoff_storage.corrections import correction_rows
from standoff_storage.corrections.recorder import Recorder
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.filters import among
from standoff_storage.tables.lookup import DocumentFinder
from standoff_storage.tables.schema import corrections, documents
from standoff_storage.writing.refreshing import refresh


def record(
    connection: Connection, catalogues: Catalogues, given: Sequence[Correction]
) -> list[Correction]:
    """Add corrections to the log, in order, and apply them."""
    ids = {each.document for each in given if isinstance(each.document, str)}
    find = cache(DocumentFinder(connection, ids).number)
    recorder, numbers = Recorder(connection, catalogues), []
    for index, correction in enumerate(given):
        try:
            numbers += recorder.add(correction, find(correction.document, correction.source))
        except StandoffError as error:
            refusal = CorrectionError(str(error))
            refusal.index = index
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
        raise CorrectionError(f"there is no correction {number}, or it is undone already")
    connection.execute(update(corrections).where(chosen).values(undone=correction_rows.now()))
    refresh(connection, catalogues, {*owners.values()}, spared={*owners.values()})
    return load(connection, among(corrections.c.id, numbers))
