"""Finding the rows of documents by their source and id."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import PurePath
from typing import Any, TypeAlias

from sqlalchemy import Connection, Row, Select, bindparam, select

from standoff import StandoffError
from standoff.model.document import Document
from standoff_storage.tables.filters import named
from standoff_storage.tables.schema import documents

NAMES_AT_ONCE = 5000

Columns: TypeAlias = Select[*tuple[Any, ...]]
Found: TypeAlias = Row[*tuple[Any, ...]]


def document_rows(
    connection: Connection, docs: Sequence[Document], columns: Columns
) -> list[Found | None]:
    """Select some columns, and then the stored id, for each document that is stored."""
    found = _rows(connection, columns, ((doc.source, doc.id) for doc in docs))
    others = {
        (doc.source, alias): doc.id
        for doc in docs
        if (doc.source, doc.id) not in found
        for alias in _aliases(doc)
    }
    for key, row in _rows(connection, columns, others).items():
        found[key[0], others[key]] = row
    return [found.get((doc.source, doc.id)) for doc in docs]


def document_number(connection: Connection, which: int | str, source: str | None = None) -> int:
    """Find the one document that has this number, id or source. `source` settles a shared id."""
    test = documents.c.id == which if isinstance(which, int) else named(documents, [which])
    query = select(*documents.c["id", "source", "name"])
    query = query.order_by(documents.c.id).limit(5)
    found = connection.execute(query.filter_by(source=source, name=which)).all() if source else []
    if source and not found and PurePath(str(which)).name == PurePath(source).name:
        found = connection.execute(query.filter_by(source=source)).all()
    found = found or connection.execute(query.where(test)).all()
    if not found:
        raise StandoffError(f'the store has no document "{which}"')
    if len(found) > 1:
        choices = ", ".join(f"{number} ({place}, {id})" for number, place, id in found)
        raise StandoffError(f'"{which}" names several documents. By number: {choices}')
    return int(found[0].id)


def _aliases(doc: Document) -> list[str]:
    """List the ids that a document gets when another folder above its file is the input."""
    paths = _paths(doc.source)
    own = next((path for path in paths if f"{doc.id}:".startswith(f"{path}:")), None)
    return [path + doc.id.removeprefix(own) for path in paths if path != own] if own else []


@lru_cache(maxsize=1)
def _paths(source: str) -> list[str]:
    steps = PurePath(source).parts
    return ["/".join(steps[first:]) for first in range(1, len(steps))]


def _rows(
    connection: Connection, columns: Columns, keys: Iterable[tuple[str, str]]
) -> dict[tuple[str, str], Found]:
    query = columns.add_columns(documents.c.name).where(
        documents.c.source == bindparam("source"),
        documents.c.name.in_(bindparam("names", expanding=True)),
    )
    by_source: dict[str, list[str]] = {}
    for source, name in keys:
        by_source.setdefault(source, []).append(name)
    return {
        (source, row[-1]): row
        for source, names in by_source.items()
        for first in range(0, len(names), NAMES_AT_ONCE)
        for row in connection.execute(
            query, {"source": source, "names": names[first : first + NAMES_AT_ONCE]}
        )
    }
