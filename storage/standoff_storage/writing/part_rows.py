"""Adding and deleting parts, and keeping the index of terms in step with them."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from standoff import StandoffError
from standoff_storage.codec import index
from standoff_storage.codec.encoding import Encoded, decode
from standoff_storage.reading.loading import headers, pages
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import documents, paid_parts, parts, terms, upkeep

LIVE_PER_DELETED = 20
"""Deletions pile up in the index, which is compacted when there is one for every 20 live parts."""

INSERT = """INSERT INTO _parts
    (id, document_id, cluster_id, position, step_id, shape_id, size, data, corrected)
    VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"""
INDEX = "INSERT INTO _terms (rowid, terms) VALUES (?, ?)"


def next_numbers(connection: Connection, table: str) -> Iterator[int]:
    """Count on from a table's highest row number so far."""
    query = "SELECT seq FROM sqlite_sequence WHERE name = ?"
    return count((connection.exec_driver_sql(query, (table,)).scalar() or 0) + 1)


class NewParts:
    """Gathers parts, to insert them together. A document's equal parts are stored once."""

    def __init__(self, connection: Connection, catalogue: Catalogue) -> None:
        self._connection, self._shape_ids = connection, catalogue.shape_ids
        self._numbers = next_numbers(connection, parts.name)
        self._rows: list[tuple[Any, ...]] = []
        self._terms: list[tuple[int, str]] = []
        self._equal: dict[tuple[Any, ...], int] = {}

    def share_with(self, numbers: Collection[int], new: Iterable[Encoded], corrected: bool) -> None:
        """Load some documents' stored parts that may equal the new ones, for `add` to reuse."""
        shapes = {self._shape_ids[part.shape] for part in new}
        query = select(*parts.c["id", "document_id", "step_id", "shape_id", "size", "data"]).where(
            among(parts.c.document_id, numbers),
            among(parts.c.shape_id, shapes),
            parts.c.corrected == corrected,
        )
        for id, document, step, *rest in self._connection.execute(query) if numbers else ():
            self._equal[document, step is None, *rest] = id

    def add(
        self,
        part: Encoded,
        step: int | None,
        document: int | None,
        cluster: int | None = None,
        corrected: bool = False,
    ) -> int:
        """Return the number of a part, which is new unless `share_with` found its equal."""
        content = self._shape_ids[part.shape], part.size, part.data
        key = document, step is None, *content
        if self._equal and key in self._equal:
            return self._equal[key]
        number, position = next(self._numbers), None if document is None else part.position
        self._rows.append((number, document, cluster, position, step, *content, corrected))
        if corrected:  # several pipelines may have the part that it corrects
            self._equal[key] = number
        if part.terms:
            self._terms.append((number, part.terms))
        return number

    def insert(self) -> None:
        """Write the parts that were added."""
        if self._rows:
            self._connection.exec_driver_sql(INSERT, self._rows)
        if self._terms:
            self._connection.exec_driver_sql(INDEX, self._terms)


def release(connection: Connection, catalogue: Catalogue, test: ColumnElement[bool]) -> None:
    """Delete some parts. Those of expensive results stay, but belong to no document or cluster."""
    numbers = connection.scalars(select(parts.c.id).where(test)).all()
    if not numbers:
        return
    chosen = among(parts.c.id, numbers)
    for rows in _terms(connection, catalogue, chosen):
        statement = "INSERT INTO _terms (_terms, rowid, terms) VALUES ('delete', ?, ?)"
        connection.exec_driver_sql(statement, rows)
    is_paid = select(paid_parts).where(paid_parts.c.part_id == parts.c.id).exists()
    connection.execute(delete(parts).where(chosen, ~is_paid))
    unowned = {"document_id": None, "cluster_id": None, "position": None, "shown": False}
    connection.execute(update(parts).where(chosen).values(unowned))
    connection.execute(update(upkeep).values(deleted_parts=upkeep.c.deleted_parts + len(numbers)))


def compact_index(connection: Connection, catalogue: Catalogue, always: bool = False) -> None:
    """Rid the index of deleted parts' terms if there are many, or with `always`, any at all."""
    state = connection.execute(select(upkeep)).one()
    enough = select(parts.c.shape_id).offset(state.deleted_parts * LIVE_PER_DELETED).limit(1)
    if always and state.is_index_stale:
        rebuild_index(connection, catalogue)
    elif state.deleted_parts and (always or connection.scalar(enough) is None):
        connection.execute(insert(terms), {"_terms": "optimize"})
        connection.execute(update(upkeep).values(deleted_parts=0))


def rebuild_index(connection: Connection, catalogue: Catalogue) -> None:
    """Index every part afresh."""
    connection.execute(insert(terms), {"_terms": "delete-all"})
    for rows in _terms(connection, catalogue, parts.c.document_id.is_not(None)):
        connection.exec_driver_sql(INDEX, rows)
    connection.execute(update(upkeep).values(deleted_parts=0, is_index_stale=False))


def _terms(
    connection: Connection, catalogue: Catalogue, test: ColumnElement[bool]
) -> Iterator[Sequence[tuple[int, str]]]:
    """Yield some parts' terms, a page at a time. FTS5 needs them again to delete a row."""
    owners = select(parts.c.document_id, func.group_concat(parts.c.id)).where(test)
    held = dict(connection.execute(owners.group_by(parts.c.document_id)).all())
    lengths = select(documents.c.id, documents.c.length).where(among(documents.c.id, held))
    for page in pages(connection.execute(lengths).all()):
        texts, rows = headers(connection, page), []
        numbers = (int(number) for document in page for number in held[document].split(","))
        query = select(*parts.c["id", "document_id", "shape_id", "size", "data"])
        for id, document, shape, *rest in connection.execute(
            query.where(among(parts.c.id, numbers))
        ):
            try:
                part = decode(catalogue.shapes[shape], *rest)
            except StandoffError:  # it is damaged, so its terms stay until the index is rebuilt
                connection.execute(update(upkeep).values(is_index_stale=True))
                continue
            if found := index.terms_of(part, texts[document][2]):
                rows.append((id, found))
        if rows:
            yield sorted(rows)
