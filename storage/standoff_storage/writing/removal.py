"""Erasing documents and unused results, so that nothing of them is left in the file."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import chain
from pathlib import Path

from sqlalchemy import ColumnElement, Connection, delete, exists, func, select

from standoff import StandoffError
from standoff.store.places import Place, file_of, is_gone
from standoff.store.protocol import DocumentInfo, Erased, Selection
from standoff_storage.tables import catalogue, revisions, schema
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.database import Database
from standoff_storage.tables.filters import among, filters_documents, selected_documents
from standoff_storage.tables.schema import (
    answers,
    clusters,
    corrections,
    documents,
    failures,
    paid,
    paid_parts,
    paid_revisions,
    parts,
    summaries,
    summary_revisions,
)
from standoff_storage.writing import cluster_rows, paid_rows
from standoff_storage.writing.moving import AT_SAME_PLACE, move_documents
from standoff_storage.writing.part_rows import compact_index, release
from standoff_storage.writing.refreshing import refresh

AT_ONCE = 2000
"""The documents that are refreshed together, which bounds the memory taken."""

HAS_CORRECTIONS = exists().where(corrections.c.document_id == documents.c.id)


def remove(
    database: Database, catalogues: Catalogues, selection: Selection, dry_run: bool
) -> tuple[int, int]:
    """Erase documents and all that was made from them, and count documents and summaries."""
    if not (selection.clusters or filters_documents(selection)):
        raise StandoffError("Name the documents to remove, or give a filter.")
    with _erasing(database, catalogues, dry_run) as connection:
        query = select(documents.c.id).where(selected_documents(selection))
        numbers = connection.scalars(query).all()
        erased = _erase_revisions(connection, numbers, selection)
        _erase_unread(connection, numbers, selection.documents)
        drop(connection, catalogues, numbers)
    return len(numbers), erased


def prune(
    database: Database, catalogues: Catalogues, pipelines: Iterable[str], dry_run: bool
) -> Erased:
    """Erase what no pipeline uses, and the documents whose source is gone."""
    with _erasing(database, catalogues, dry_run) as connection:
        known = catalogues.current(connection)
        for number in {number for name in pipelines for number in known.pipelines_named(name)}:
            _forget_pipeline(connection, catalogues, number)
        gone = _gone_documents(connection)
        drop(connection, catalogues, [each.number for each in gone])
        hidden = select(parts.c.document_id).where(~parts.c.shown, parts.c.document_id.is_not(None))
        refresh_all(connection, catalogues, connection.scalars(hidden.distinct()).all())
        unowned = select(paid_parts.c.paid_id).join(parts, parts.c.id == paid_parts.c.part_id)
        unused = connection.scalars(unowned.where(paid_rows.IS_LOOSE)).all()
        results = paid_rows.erase(connection, among(paid.c.id, unused))
        is_used = exists().where(
            paid_revisions.c.revision_id == answers.c.revision_id,
            paid.c.id == paid_revisions.c.paid_id,
            paid.c.identity == answers.c.identity,
        )
        failed = select(schema.revisions.c.id).join(documents, AT_SAME_PLACE).join(failures)
        is_awaited = answers.c.revision_id.in_(failed)  # the next run goes on from them
        replies = connection.execute(delete(answers).where(~is_used, ~is_awaited)).rowcount
        _forget_unread(connection)
        compact_index(connection, catalogues.current(connection), always=True)
        pragma = connection.exec_driver_sql
        free = (
            pragma("PRAGMA freelist_count").scalar_one() * pragma("PRAGMA page_size").scalar_one()
        )
    return Erased(gone, results, replies, free)


def drop(connection: Connection, catalogues: Catalogues, numbers: Collection[int]) -> None:
    """Delete documents and their clusters. Their summaries and expensive results stay."""
    if not numbers:
        return
    known = catalogues.current(connection)
    others = cluster_rows.drop(connection, known, cluster_rows.holding(connection, numbers))
    release(connection, known, among(parts.c.document_id, numbers))
    tied = select(*documents.c["id", "source", "name"]).join(schema.revisions, AT_SAME_PLACE)
    rows = connection.execute(tied.where(among(documents.c.id, numbers))).all()
    # Another record may take the number of one that goes, and must not inherit what was its.
    aside = {n: Place(*place).set_aside(n) for n, *place in rows if Place(*place).is_numbered}
    if aside:
        move_documents(connection, aside)
    connection.execute(delete(documents).where(among(documents.c.id, numbers)))
    refresh_all(connection, catalogues, others.difference(numbers))


def refresh_all(connection: Connection, catalogues: Catalogues, numbers: Collection[int]) -> None:
    """Refresh any number of documents."""
    listed = sorted(numbers)
    for first in range(0, len(listed), AT_ONCE):
        refresh(connection, catalogues, listed[first : first + AT_ONCE])


@contextmanager
def _erasing(database: Database, catalogues: Catalogues, dry_run: bool) -> Iterator[Connection]:
    """Give a transaction, and then rewrite the file so that nothing deleted stays in it."""
    with database.rehearsal() if dry_run else database.locked():
        with database.writing() as connection:
            yield connection
            if dry_run:
                return
            revisions.forget_unused(connection)
            compact_index(connection, catalogues.current(connection), always=True)
            catalogue.forget_unused(connection)
        # Also when nothing matched, so that repeating an interrupted removal finishes it.
        try:
            database.execute("VACUUM")
            is_read = database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            obstacle = is_read and "another program is reading the store. Close it"
        except StandoffError:
            obstacle = "it could not be rewritten. Make room on the disk for a copy of it"
    if obstacle:
        raise StandoffError(
            f"{database.path}: what you named is removed, but its text is still in the file, since"
            f" {obstacle}, and repeat the command."
        )


def _erase_revisions(connection: Connection, numbers: Sequence[int], selection: Selection) -> int:
    """Erase what was made from some documents in any state, and count the summaries."""
    table = schema.revisions
    own = select(table.c.id).join(documents, AT_SAME_PLACE).where(among(documents.c.id, numbers))
    found = set(connection.scalars(own))
    if not (selection.clusters or selection.pipeline or selection.search) and (
        selection.checked is None
    ):
        # Also from a record that has since been edited, or has left the store.
        found.update(
            connection.scalars(select(table.c.id).where(selected_documents(selection, table)))
        )

    def tied(column: ColumnElement[int]) -> list[int]:
        query = select(column).where(among(column.table.c.revision_id, found))
        return list(connection.scalars(query))

    paid_rows.erase(connection, among(paid.c.id, tied(paid_revisions.c.paid_id)))
    quoting = among(summaries.c.id, tied(summary_revisions.c.summary_id))
    erased = connection.execute(delete(summaries).where(quoting)).rowcount
    connection.execute(delete(table).where(among(table.c.id, found)))
    return erased


def _erase_unread(connection: Connection, numbers: Sequence[int], names: Sequence[str]) -> None:
    """Erase what could not be read in some documents' files, or in named files and folders."""
    file = func.substr(documents.c.source, 1, documents.c.file_length)
    own = select(documents.c.source, file).where(among(documents.c.id, numbers)).distinct()
    paths = {*names, *chain.from_iterable(connection.execute(own))}
    unread = connection.execute(select(failures.c.id, failures.c.source).filter_by(home=None))
    erased = [id for id, source in unread if paths & {source, *map(str, Path(source).parents)}]
    connection.execute(delete(failures).where(among(failures.c.id, erased)))


def _gone_documents(connection: Connection) -> list[DocumentInfo]:
    @cache
    def gone(file: str) -> bool:
        # A migration that could not see `a.zip` has taken `a.zip/b.txt` for the file.
        return is_gone(file) and not file_of(file)

    columns = documents.c["id", "name", "source", "metadata", "length"]
    query = select(documents.c.has_left, documents.c.file_length, *columns).where(~HAS_CORRECTIONS)
    return [
        DocumentInfo(*row[2:])
        for row in connection.execute(query.order_by(documents.c.id))
        if row.has_left or gone(row.source[: row.file_length])
    ]


def _forget_unread(connection: Connection) -> None:
    """Forget that files which are gone could not be read."""
    unread = select(failures.c.id, failures.c.source).where(failures.c.home.is_(None))
    gone = [
        id for id, source in connection.execute(unread) if is_gone(source) and not file_of(source)
    ]
    connection.execute(delete(failures).where(among(failures.c.id, gone)))


def _forget_pipeline(connection: Connection, catalogues: Catalogues, number: int) -> None:
    known, table = catalogues.current(connection), schema.pointers
    home = known.pipelines[number].home
    own = connection.scalars(select(clusters.c.id).filter_by(home=home)).all()
    touched = cluster_rows.drop(connection, known, own)
    pointers = delete(table).filter_by(pipeline_id=number)
    touched.update(connection.scalars(pointers.returning(table.c.document_id)))
    connection.execute(delete(failures).filter_by(home=home))
    connection.execute(delete(schema.pipelines).filter_by(id=number))
    catalogue.note_change(connection)
    refresh_all(connection, catalogues, touched)
