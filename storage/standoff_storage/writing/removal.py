"""`remove`: erasing documents and all that was ever made from them."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, delete, func, select

from standoff import StandoffError
from standoff.store.protocol import Selection
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.database import Database
from standoff_storage.tables.filters import (
    AT_SAME_PLACE,
    among,
    filters_documents,
    selected_documents,
    suits_revisions,
)
from standoff_storage.tables.schema import (
    documents,
    failures,
    paid,
    paid_revisions,
    revisions,
    summaries,
    summary_revisions,
)
from standoff_storage.writing import paid_rows
from standoff_storage.writing.deleting import clear_traces, delete_documents, rewrite


def remove(
    database: Database, catalogues: Catalogues, selection: Selection, dry_run: bool
) -> tuple[int, int]:
    """Erase documents and all that was made from them, and count documents and summaries.

    The file is rewritten even if nothing matches, since a run may already have deleted them.
    """
    if not (selection.clusters or filters_documents(selection)):
        raise StandoffError("Name the documents to remove, or give a filter.")
    with nullcontext() if dry_run else database.locked():
        with database.writing(dry_run) as connection:
            query = select(documents.c.id).where(selected_documents(selection))
            numbers = connection.scalars(query).all()
            erased = _erase_revisions(connection, numbers, selection)
            if dry_run:
                return len(numbers), erased
            _erase_unread(connection, numbers, selection.documents)
            delete_documents(connection, catalogues, numbers)
            clear_traces(connection, catalogues)
        rewrite(database)
    return len(numbers), erased


def _erase_revisions(connection: Connection, numbers: Sequence[int], selection: Selection) -> int:
    """Erase some documents' summaries, expensive results and answers. Count the summaries."""
    own = select(revisions.c.id).join(documents, AT_SAME_PLACE)
    found = set(connection.scalars(own.where(among(documents.c.id, numbers))))
    if suits_revisions(selection):  # then a record that was since edited or deleted is found too
        earlier = select(revisions.c.id).where(selected_documents(selection, revisions))
        found.update(connection.scalars(earlier))

    def tied(column: ColumnElement[int]) -> list[int]:
        query = select(column).where(among(column.table.c.revision_id, found))
        return list(connection.scalars(query))

    paid_rows.erase(connection, among(paid.c.id, tied(paid_revisions.c.paid_id)))
    quoting = among(summaries.c.id, tied(summary_revisions.c.summary_id))
    erased = connection.execute(delete(summaries).where(quoting)).rowcount
    connection.execute(delete(revisions).where(among(revisions.c.id, found)))
    return erased


def _erase_unread(connection: Connection, numbers: Sequence[int], names: Sequence[str]) -> None:
    """Erase the failures to read these documents' files, or the named files and folders."""
    file = func.substr(documents.c.source, 1, documents.c.file_length)
    own = select(documents.c.source, file).where(among(documents.c.id, numbers)).distinct()
    paths = {*names, *chain.from_iterable(connection.execute(own))}
    unread = connection.execute(select(failures.c.id, failures.c.source).filter_by(home=None))
    erased = [id for id, source in unread if paths & {source, *map(str, Path(source).parents)}]
    connection.execute(delete(failures).where(among(failures.c.id, erased)))
