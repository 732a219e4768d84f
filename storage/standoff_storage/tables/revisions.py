"""Summaries, expensive results and answers outlive edits, and even their documents.

Each is tied to a *revision*: the place and metadata that its document had when it was made.
`remove` finds them by those.
"""

from collections.abc import Sequence
from functools import cache

import orjson
from sqlalchemy import Connection, delete, exists, insert, select

from standoff.model.document import Document
from standoff.store.places import file_of
from standoff_storage.tables.lookup import document_rows
from standoff_storage.tables.schema import (
    answers,
    documents,
    paid_revisions,
    revisions,
    summary_revisions,
)

AT_PLACE = "SELECT id, metadata FROM _revisions WHERE source = ? AND name = ?"


def revisions_of(connection: Connection, docs: Sequence[Document]) -> list[int]:
    """Return the number of each document's present revision, and add any that is missing."""
    stored = document_rows(connection, docs, select(documents.c.file_length))
    numbers, file = [], cache(file_of)
    for doc, found in zip(docs, stored, strict=True):
        name = found.name if found else doc.id
        rows = connection.exec_driver_sql(AT_PLACE, (doc.source, name)).all()
        number = next((id for id, held in rows if orjson.loads(held) == doc.metadata), None)
        if number is None:
            length = found.file_length if found else len(file(doc.source))
            row = {"name": name, "source": doc.source, "file_length": length}
            number = connection.execute(
                insert(revisions), row | {"metadata": doc.metadata}
            ).lastrowid
        numbers.append(number)
    return numbers


def forget_unused(connection: Connection) -> None:
    """Delete the revisions to which nothing is tied."""
    tied = (summary_revisions, paid_revisions, answers)
    unused = (~exists().where(table.c.revision_id == revisions.c.id) for table in tied)
    connection.execute(delete(revisions).where(*unused))
