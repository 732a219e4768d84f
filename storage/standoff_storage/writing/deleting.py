"""Deleting documents, and rewriting the file so that nothing deleted stays in it."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, exists, select

from standoff import StandoffError
from standoff.store.places import Place
from standoff_storage.tables import catalogue, revisions, schema
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.database import Database
from standoff_storage.tables.filters import AT_SAME_PLACE, among
from standoff_storage.tables.schema import corrections, documents, parts
from standoff_storage.writing import cluster_rows
from standoff_storage.writing.moving import move_documents
from standoff_storage.writing.part_rows import compact_index, release
from standoff_storage.writing.refreshing import refresh

HAS_CORRECTIONS = exists().where(corrections.c.document_id == documents.c.id)

AWAITS_REWRITE = "PRAGMA user_version"
"""It is 1 from `clear_traces` until `rewrite` ends, so that an interrupted one can be finished."""


def delete_documents(
    connection: Connection, catalogues: Catalogues, numbers: Collection[int]
) -> None:
    """Delete documents and their clusters. Their summaries and expensive results stay."""
    if not numbers:
        return
    known = catalogues.current(connection)
    others = cluster_rows.drop(connection, known, cluster_rows.holding(connection, numbers))
    release(connection, known, among(parts.c.document_id, numbers))
    tied = select(*documents.c["id", "source", "name"]).join(schema.revisions, AT_SAME_PLACE)
    rows = connection.execute(tied.where(among(documents.c.id, numbers))).all()
    # The next record may become `a.jsonl:3`, and must not inherit the revisions of the last.
    aside = {n: Place(*place).set_aside(n) for n, *place in rows if Place(*place).is_numbered}
    if aside:
        move_documents(connection, aside)
    connection.execute(delete(documents).where(among(documents.c.id, numbers)))
    refresh(connection, catalogues, others.difference(numbers))


def clear_traces(connection: Connection, catalogues: Catalogues) -> None:
    """Delete what deleted rows have left in other tables: names, revisions and index terms."""
    revisions.forget_unused(connection)
    compact_index(connection, catalogues.current(connection), always=True)
    catalogue.forget_unused(connection)
    connection.exec_driver_sql(f"{AWAITS_REWRITE} = 1")


def rewrite(database: Database) -> None:
    """Rewrite the file and empty its journal, since SQLite leaves deleted bytes in both."""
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
    database.execute(f"{AWAITS_REWRITE} = 0")
