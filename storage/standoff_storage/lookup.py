"""Finding the rows of documents by their source and id."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam

from standoff.model.document import Document
from standoff_storage.schema import documents

NAMES_AT_ONCE = 5000


def document_rows(
    connection: Connection, docs: Sequence[Document], columns: Select[*tuple[Any, ...]]
) -> list[Row[*tuple[Any, ...]] | None]:
    """Select some columns for each document, or None for one that is not stored."""
    query = columns.add_columns(documents.c.name).where(
        documents.c.source == bindparam("source"),
        documents.c.name.in_(bindparam("names", expanding=True)),
    )
    by_source: dict[str, list[str]] = {}
    for doc in docs:
        by_source.setdefault(doc.source, []).append(doc.id)
    found = {
        (source, row.name): row
        for source, names in by_source.items()
        for first in range(0, len(names), NAMES_AT_ONCE)
        for row in connection.execute(
            query, {"source": source, "names": names[first : first + NAMES_AT_ONCE]}
        )
    }
    return [found.get((doc.source, doc.id)) for doc in docs]
