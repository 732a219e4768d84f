"""Finding the rows of documents by their source and id."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import takewhile
from pathlib import PurePath
from typing import Any, TypeAlias

from sqlalchemy import Connection, Row, Select, bindparam, select

from standoff import StandoffError
from standoff.model.document import Document
from standoff.model.values import valid_text
from standoff_storage.tables.filters import among, named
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


def document_number(connection: Connection, which: int | str) -> int:
    """Find the one document that has this number, id or source."""
    if isinstance(which, int):
        test = documents.c.id == (which if abs(which) < 2**63 else 0)
    else:
        test = named(documents, [which])
    query = select(*documents.c["id", "source", "name"]).where(test)
    found = connection.execute(query.order_by(documents.c.id).limit(5)).all()
    if not found:
        raise StandoffError(f'the store has no document "{which}"')
    if len(found) > 1:
        choices = ", ".join(f"{number} ({place}, {id})" for number, place, id in found)
        raise StandoffError(f'"{which}" names several documents. By number: {choices}')
    return int(found[0].id)


class DocumentFinder:
    """Finds many documents by id. No index starts with the id, so all are fetched in one scan."""

    def __init__(self, connection: Connection, ids: Collection[str]) -> None:
        self._connection = connection
        self._by_id: dict[int | str, dict[str, int]] = defaultdict(dict)
        query = select(*documents.c["id", "source", "name"])
        query = query.where(among(documents.c.name, map(valid_text, ids)))
        for number, source, id in connection.execute(query) if ids else ():
            self._by_id[id][source] = number

    def number(self, which: int | str, source: str | None) -> int:
        """Find a document as `document_number` does. `source` chooses among those of one id.

        It may be from another machine: `/home/ann/work/test.jsonl` finds `/srv/test.jsonl`
        rather than `/srv/train.jsonl`.
        """
        namesakes = self._by_id[which]
        if source in namesakes:
            return namesakes[source]
        if source and PurePath(str(which)).name == PurePath(source).name:
            in_file = select(documents.c.id).filter_by(source=valid_text(source)).limit(2)
            if len(found := self._connection.scalars(in_file).all()) == 1:
                return int(found[0])
        shared = {number: _shared_ending(own, source or "") for own, number in namesakes.items()}
        most = max(shared.values(), default=0)
        best = [number for number, length in shared.items() if length == most]
        return best[0] if len(best) == 1 else document_number(self._connection, which)


def _shared_ending(first: str, second: str) -> int:
    """Count the last steps that two paths have in common."""
    pairs = zip(*(reversed(re.split(r"[/\\]", path)) for path in (first, second)), strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _aliases(doc: Document) -> list[str]:
    """List the ids that a document gets when a run starts from another folder above its file.

    `/work/in/a.txt` is `a.txt` to a run on `in`, and `in/a.txt` to a run on `work`.
    """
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
