"""`prune`: erasing what no pipeline uses, and the documents whose files are gone."""

from collections.abc import Iterable
from contextlib import nullcontext
from functools import cache

from sqlalchemy import Connection, delete, exists, select

from standoff.store.places import file_of, is_gone
from standoff.store.protocol import DocumentInfo, Erased
from standoff_storage.tables.catalogue import Catalogues, note_change
from standoff_storage.tables.database import Database, fetch
from standoff_storage.tables.filters import AT_SAME_PLACE, among
from standoff_storage.tables.schema import (
    answers,
    clusters,
    documents,
    failures,
    paid,
    paid_parts,
    paid_revisions,
    parts,
    pipelines,
    pointers,
    revisions,
)
from standoff_storage.writing import cluster_rows, paid_rows
from standoff_storage.writing.deleting import (
    AWAITS_REWRITE,
    HAS_CORRECTIONS,
    clear_traces,
    delete_documents,
    rewrite,
)
from standoff_storage.writing.refreshing import refresh

WORTH_FREEING = 0.01
"""If nothing is erased, the file is rewritten only where more than this share of it is free."""

WITH_UNUSED_PARTS = """SELECT DISTINCT document_id FROM _parts p NOT INDEXED
    WHERE NOT shown AND document_id IS NOT NULL AND step_id IS NOT NULL AND NOT EXISTS (
        SELECT 1 FROM _pointers o, json_tree(printf('[%s,[%s]]', o.parts, o.corrected)) listed
        WHERE o.document_id = p.document_id AND listed.atom = p.id
    )"""
"""The documents that have a part at which nothing points, as an interrupted run leaves them."""


def prune(
    database: Database, catalogues: Catalogues, names: Iterable[str], dry_run: bool
) -> Erased:
    """Erase what is not in use, and all the results of the pipelines with these names."""
    with nullcontext() if dry_run else database.locked():
        with database.writing(dry_run) as connection:
            before = _number(connection, "SELECT total_changes()")
            known = catalogues.current(connection)
            for number in {number for name in names for number in known.pipelines_named(name)}:
                _erase_pipeline(connection, catalogues, number)
            gone = _gone_documents(connection)
            delete_documents(connection, catalogues, [each.number for each in gone])
            refresh(connection, catalogues, [n for (n,) in fetch(connection, WITH_UNUSED_PARTS)])
            counts = _erase_unused_results(connection), _erase_unused_answers(connection)
            _erase_unread(connection)
            free, size = (_number(connection, f"PRAGMA {it}_count") for it in ("freelist", "page"))
            has_erased = _number(connection, "SELECT total_changes()") > before
            if not (
                has_erased or free > WORTH_FREEING * size or _number(connection, AWAITS_REWRITE)
            ):
                return Erased([], 0, 0, 0)
            clear_traces(connection, catalogues)
            free = _number(connection, "PRAGMA freelist_count")
            erased = Erased(gone, *counts, free * _number(connection, "PRAGMA page_size"))
        if not dry_run:
            rewrite(database)
    return erased


def _number(connection: Connection, query: str) -> int:
    return int(connection.exec_driver_sql(query).scalar_one())


def _erase_pipeline(connection: Connection, catalogues: Catalogues, number: int) -> None:
    known = catalogues.current(connection)
    home = known.pipelines[number].home
    own = connection.scalars(select(clusters.c.id).filter_by(home=home)).all()
    touched = cluster_rows.drop(connection, known, own)
    deletion = delete(pointers).filter_by(pipeline_id=number)
    touched.update(connection.scalars(deletion.returning(pointers.c.document_id)))
    connection.execute(delete(failures).filter_by(home=home))
    connection.execute(delete(pipelines).filter_by(id=number))
    note_change(connection)
    refresh(connection, catalogues, touched)


def _gone_documents(connection: Connection) -> list[DocumentInfo]:
    """List the documents with no corrections whose file is gone, or no longer holds them."""
    columns = documents.c["id", "name", "source", "metadata", "length"]
    query = select(documents.c.has_left, documents.c.file_length, *columns).where(~HAS_CORRECTIONS)
    is_missing = cache(_is_missing)
    return [
        DocumentInfo(*row[2:])
        for row in connection.execute(query.order_by(documents.c.id))
        if row.has_left or is_missing(row.source[: row.file_length])
    ]


def _erase_unused_results(connection: Connection) -> int:
    holders = select(paid_parts.c.paid_id).join(parts, parts.c.id == paid_parts.c.part_id)
    unused = connection.scalars(holders.where(paid_rows.IS_UNOWNED)).all()
    return paid_rows.erase(connection, among(paid.c.id, unused))


def _erase_unused_answers(connection: Connection) -> int:
    """Erase the answers behind no stored result, unless their document failed and needs them."""
    is_used = exists().where(
        paid_revisions.c.revision_id == answers.c.revision_id,
        paid.c.id == paid_revisions.c.paid_id,
        paid.c.identity == answers.c.identity,
    )
    failed = select(revisions.c.id).join(documents, AT_SAME_PLACE).join(failures)
    unused = delete(answers).where(~is_used, answers.c.revision_id.not_in(failed))
    return connection.execute(unused).rowcount


def _erase_unread(connection: Connection) -> None:
    """Erase the failures to read files that are now gone."""
    unread = select(failures.c.id, failures.c.source).filter_by(home=None)
    gone = [id for id, source in connection.execute(unread) if _is_missing(source)]
    connection.execute(delete(failures).where(among(failures.c.id, gone)))


def _is_missing(path: str) -> bool:
    """Tell whether a path is gone. `a.zip/b.txt` is not, while `a.zip` is there."""
    return is_gone(path) and not file_of(path)
