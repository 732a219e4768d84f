"""Erasing documents, so that none of their text is left in the file or its journal."""

from sqlalchemy import Connection, delete, insert, select

from standoff import StandoffError
from standoff.store import Selection
from standoff_storage import index
from standoff_storage.catalogue import Catalogue
from standoff_storage.database import Database
from standoff_storage.filters import among, selected_documents
from standoff_storage.loading import Loader, pages
from standoff_storage.schema import (
    clusters,
    documents,
    failures,
    members,
    parts,
    summaries,
    summary_sources,
    terms,
)


def remove(database: Database, catalogue: Catalogue, selection: Selection) -> tuple[int, int]:
    """Erase documents, their clusters and their summaries, and count the first and last."""
    with database.locked():
        with database.writing() as connection:
            numbers = connection.scalars(
                select(documents.c.id).where(selected_documents(selection))
            )
            counts = _delete(connection, list(numbers))
            if counts[0]:
                _reindex(Loader(connection, catalogue))
        # Also when nothing matched, so that repeating an interrupted removal finishes it.
        database.execute("VACUUM")
        if database.execute("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StandoffError(
                f"{database.path}: the documents are removed, but a program that is reading the"
                " store keeps their text in the file. Close it, and repeat the removal."
            )
    return counts


def _delete(connection: Connection, numbers: list[int]) -> tuple[int, int]:
    holders = select(members.c.cluster_id).where(among(members.c.document_id, numbers))
    quoting = select(summary_sources.c.summary_id).where(
        among(summary_sources.c.document_id, numbers)
    )
    sources = select(documents.c.source).where(among(documents.c.id, numbers))
    unread = failures.c.home.is_(None), failures.c.source.in_(sources)
    connection.execute(delete(failures).where(*unread))
    connection.execute(delete(clusters).where(clusters.c.id.in_(holders)))
    erased = connection.execute(delete(summaries).where(summaries.c.id.in_(quoting))).rowcount
    connection.execute(delete(documents).where(among(documents.c.id, numbers)))
    return len(numbers), erased


def _reindex(loader: Loader) -> None:
    """Index what remains afresh. A table with no content cannot forget single rows."""
    connection = loader.connection
    connection.execute(insert(terms), {"_terms": "delete-all"})
    for page in pages(connection.execute(select(documents.c.id, documents.c.length)).all()):
        docs = loader.documents(page, wanted={})
        rows = [
            {"rowid": row.id, "terms": found}
            for row, part in loader.parts(among(parts.c.document_id, page))
            if (found := index.terms_of(part, docs[row.document_id].text))
        ]
        if rows:
            connection.execute(insert(terms), rows)
