"""The rows by which a pipeline, or one of its clusters, points at a document's parts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import orjson
from sqlalchemy import Connection

from standoff.store.provenance import Results
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.database import fetch, json_text

NO_CLUSTER = 0
"""The `cluster` of a pointer to a pipeline's latest results."""

LOAD = """SELECT * FROM _pointers WHERE document_id IN (SELECT value FROM json_each(?))"""
LATEST = """SELECT {}, max(turn) FROM _pointers
    WHERE document_id IN (SELECT value FROM json_each(?))
    AND cluster_id = 0 AND pipeline_id IN (SELECT value FROM json_each(?)) GROUP BY document_id"""
IN_CLUSTERS = " AND +cluster_id IN (SELECT value FROM json_each(?))"


class Pointer(NamedTuple):
    """A row of `_pointers`, as `schema.py` describes it. Its lists stay JSON until needed."""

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
        """Make a pointer to some results, for the pipeline that they name."""
        steps = catalogue.step_list(results.steps)
        applied = json_text(results.applied) if results.applied else None
        pipeline, parts = catalogue.pipeline_ids[results.home], json_text(results.parts)
        return cls(document, cluster, pipeline, turn, steps, parts, applied, None)

    def results(self, catalogue: Catalogue) -> Results:
        """Return the results that it points at, without corrections."""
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
    """Load each document's pointers: its pipelines', newest first, and then its clusters'.

    If `clusters` is given, those of other clusters are left out.
    """
    if clusters is None:
        rows = fetch(connection, LOAD, documents)
    else:
        rows = fetch(connection, LOAD + IN_CLUSTERS, documents, [NO_CLUSTER, *clusters])
    found: dict[int, list[Pointer]] = defaultdict(list)
    for row in rows:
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
    rows = fetch(connection, query, documents, pipelines)
    lists = orjson.loads(f"[{','.join([row[0] for row in rows])}]")
    return set(chain.from_iterable(chain.from_iterable(lists)))


def save(connection: Connection, pointers: Sequence[Pointer]) -> None:
    """Add pointers, or move those that are there."""
    if pointers:
        statement = "INSERT OR REPLACE INTO _pointers VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        connection.exec_driver_sql(statement, list(map(tuple, pointers)))
