"""The rows by which a pipeline, or one of its clusters, points at a document's parts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection

from standoff.store.provenance import Results
from standoff_storage.codec.json_values import dumps
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.database import fetch

NO_CLUSTER = 0

LOAD = """SELECT * FROM _pointers WHERE document_id IN (SELECT value FROM json_each(?))"""
LATEST = """SELECT {}, max(turn) FROM _pointers
    WHERE document_id IN (SELECT value FROM json_each(?))
    AND cluster_id = 0 AND pipeline_id IN (SELECT value FROM json_each(?)) GROUP BY document_id"""
IN_CLUSTERS = " AND +cluster_id IN (SELECT value FROM json_each(?))"


class Pointer(NamedTuple):
    """A row of `_pointers`. Its lists stay JSON until they are needed."""

    document: int
    cluster: int
    pipeline: int
    turn: int
    steps: str
    parts: str
    applied: str | None
    corrected: str | None

    @classmethod
    def to(
        cls, document: int, cluster: int, turn: int, results: Results, catalogue: Catalogue
    ) -> "Pointer":
        """Make the pointer of the pipeline at `results.home`."""
        steps = catalogue.step_list(results.steps)
        applied = text(results.applied) if results.applied else None
        pipeline = catalogue.pipeline_ids[results.home]
        return cls(document, cluster, pipeline, turn, steps, text(results.parts), applied, None)

    def results(self, catalogue: Catalogue) -> Results:
        """Return the steps' own output."""
        steps, applied = catalogue.listed_steps(self.steps), orjson.loads(self.applied or "{}")
        name, home = catalogue.pipelines[self.pipeline]
        return Results(steps, orjson.loads(self.parts), applied, name, home, bool(self.cluster))

    def part_numbers(self, corrected: bool = True) -> list[int]:
        """List its parts in the order in which they were made, with the corrections or without."""
        listed = orjson.loads((corrected and self.corrected) or self.parts)
        return [number for numbers in listed for number in numbers]


def load(
    connection: Connection, documents: Iterable[int], clusters: Collection[int] | None = None
) -> dict[int, list[Pointer]]:
    """Give each document its pipelines' pointers, newest first, and then those of some clusters."""
    given = [text(list(documents)), *([] if clusters is None else [text([NO_CLUSTER, *clusters])])]
    query = LOAD + IN_CLUSTERS * (clusters is not None)
    found: dict[int, list[Pointer]] = defaultdict(list)
    for row in fetch(connection, query, *given):
        found[row[0]].append(Pointer(*row))
    for some in found.values():
        if len(some) > 1:
            some.sort(key=lambda pointer: (pointer.cluster, -pointer.turn))
    return found


def latest_parts(
    connection: Connection, documents: Iterable[int], pipelines: Iterable[int], corrected: bool
) -> set[int]:
    """Return the parts of documents that the newest of some pipelines points at."""
    query = LATEST.format("coalesce(corrected, parts)" if corrected else "parts")
    rows = fetch(connection, query, text(list(documents)), text(list(pipelines)))
    lists = orjson.loads(f"[{','.join([row[0] for row in rows])}]")
    return set(chain.from_iterable(chain.from_iterable(lists)))


def save(connection: Connection, pointers: Sequence[Pointer]) -> None:
    """Add pointers, or move those that are there."""
    if pointers:
        statement = "INSERT OR REPLACE INTO _pointers VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        connection.exec_driver_sql(statement, list(map(tuple, pointers)))


def text(value: Any) -> str:
    """Write a value as JSON, for a column or a parameter."""
    return dumps(value).decode()
