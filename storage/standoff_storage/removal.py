"""Erasing documents, so that none of their text is left in the file or its journal."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from standoff import StandoffError
from standoff.store.protocol import Selection
from standoff_storage import index
from standoff_storage.catalogue import Catalogue
from standoff_storage.database import Database
from standoff_storage.filters import QUOTING, among, filters_documents, named, selected_documents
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
    upkeep,
)

STALE_PER_LIVE = 3
WORTH_TIDYING = 1000


def remove(database: Database, catalogue: Catalogue, selection: Selection) -> tuple[int, int]:
    """Erase documents, their clusters and their summaries, and count the first and last."""
    if not (selection.clusters or filters_documents(selection)):
        raise StandoffError("Name the documents to remove, or give a filter.")
    with database.locked():
        with database.writing() as connection:
            query = select(documents.c.id).where(selected_documents(selection))
            numbers = connection.scalars(query).all()
            erased = _delete_mentions(connection, numbers, selection)
            drop(connection, numbers)
            if numbers or _stale_parts(connection):
                _reindex(Loader(connection, catalogue))
        # Also when nothing matched, so that repeating an interrupted removal finishes it.
        database.execute("VACUUM")
        if database.execute("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StandoffError(
                f"{database.path}: the documents are removed, but a program that is reading the"
                " store keeps their text in the file. Close it, and repeat the removal."
            )
    return len(numbers), erased


def drop(connection: Connection, numbers: Sequence[int]) -> None:
    """Delete documents, and the clusters that they are in."""
    holders = select(members.c.cluster_id).where(among(members.c.document_id, numbers))
    own = select(func.count()).where(among(parts.c.document_id, numbers)).scalar_subquery()
    connection.execute(update(upkeep).values(stale_parts=upkeep.c.stale_parts + own))
    connection.execute(delete(clusters).where(clusters.c.id.in_(holders)))
    connection.execute(delete(documents).where(among(documents.c.id, numbers)))


def tidy_index(connection: Connection, catalogue: Catalogue) -> None:
    """Rebuild the index if re-runs have left it mostly stale, which repays the work."""
    stale = _stale_parts(connection)
    enough = select(parts.c.id).offset(stale // STALE_PER_LIVE).limit(1)
    if stale >= WORTH_TIDYING and connection.scalar(enough) is None:
        _reindex(Loader(connection, catalogue))


def _stale_parts(connection: Connection) -> int:
    return int(connection.execute(select(upkeep.c.stale_parts)).scalar_one())


def _delete_mentions(connection: Connection, numbers: Sequence[int], selection: Selection) -> int:
    """Delete the failures and summaries that may quote some documents, and count the summaries."""
    quoting: ColumnElement[bool] = summaries.c.id.in_(QUOTING.where(among(documents.c.id, numbers)))
    if selection.documents and selection == Selection(selection.documents):
        # Also those of a record that has left its file, and so the store.
        test = named(summary_sources, selection.documents)
        quoting |= summaries.c.id.in_(select(summary_sources.c.summary_id).where(test))
    sources = select(documents.c.source).where(among(documents.c.id, numbers))
    unread = failures.c.home.is_(None), failures.c.source.in_(sources)
    connection.execute(delete(failures).where(*unread))
    return connection.execute(delete(summaries).where(quoting)).rowcount


def _reindex(loader: Loader) -> None:
    """Index what remains afresh. A table with no content cannot forget single rows."""
    connection = loader.connection
    connection.execute(insert(terms), {"_terms": "delete-all"})
    connection.execute(update(upkeep).values(stale_parts=0))
    for page in pages(connection.execute(select(documents.c.id, documents.c.length)).all()):
        docs = loader.documents(page, wanted={})
        rows = [
            {"rowid": row.id, "terms": found}
            for row, part in loader.parts(among(parts.c.document_id, page))
            if (found := index.terms_of(part, docs[row.document_id].text))
        ]
        if rows:
            connection.execute(insert(terms), rows)
