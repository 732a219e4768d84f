"""Applying a run's updates to the tables."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import count
from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, insert, select, text, update

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.store.protocol import Update
from standoff_storage.catalogue import Catalogue
from standoff_storage.codec import Encoded
from standoff_storage.filters import among
from standoff_storage.lookup import document_rows
from standoff_storage.pieces import PIECE, piece_rows
from standoff_storage.schema import (
    cluster_results,
    clusters,
    documents,
    failures,
    members,
    parts,
    pieces,
    terms,
    upkeep,
)

OWNERS_FIRST = documents, pieces, clusters, members, cluster_results, parts, terms, failures


class Writer:
    """Gathers the rows of one transaction, to insert them a table at a time."""

    def __init__(
        self, connection: Connection, catalogue: Catalogue, pipeline: str, home: str
    ) -> None:
        self.connection, self.catalogue = connection, catalogue
        self.pipeline, self.home = pipeline, home
        used = {
            row.name: row.seq for row in connection.execute(text("SELECT * FROM sqlite_sequence"))
        }
        self._numbers = {t: count(used.get(t.name, 0) + 1) for t in (documents, clusters, parts)}
        self._rows: dict[Any, list[dict[str, Any]]] = {table: [] for table in OWNERS_FIRST}
        self._stale_parts = 0

    def write(self, updates: Sequence[Update], imported: Sequence[list[Encoded] | None]) -> None:
        """Apply updates. `imported` has the layers of each document that is new or edited."""
        self._withdraw(updates)
        for each, layers in zip(updates, imported, strict=True):
            if isinstance(each.subject, Cluster):
                self._cluster(each, each.subject)
            else:
                self._document(each, each.subject, layers)
        for table, rows in self._rows.items():
            if rows:
                self.connection.execute(insert(table), rows)
        if self._stale_parts:
            self.connection.execute(
                update(upkeep).values(stale_parts=upkeep.c.stale_parts + self._stale_parts)
            )

    def _withdraw(self, updates: Sequence[Update]) -> None:
        withdrawn = [pair for each in updates for pair in each.withdrawn]
        numbers = {held.number for held, _ in withdrawn if held.is_cluster}
        # A cluster that has changed since it was looked up was redone without that document.
        query = select(clusters.c.id, clusters.c.digest).where(among(clusters.c.id, numbers))
        digests = {row.id: row.digest for row in self.connection.execute(query)} if numbers else {}
        gone = {
            (held.is_cluster, held.number, self.catalogue.step_id(result))
            for held, results in withdrawn
            if not held.is_cluster or digests[held.number] == held.digest
            for result in results
        }
        for of_clusters, table, column in (
            (False, parts, parts.c.document_id),
            (True, parts, parts.c.cluster_id),
            (True, cluster_results, cluster_results.c.cluster_id),
        ):
            if rows := [{"n": n, "s": step} for kind, n, step in gone if kind == of_clusters]:
                tests = column == bindparam("n"), table.c.step_id == bindparam("s")
                deleted = self.connection.execute(delete(table).where(*tests), rows).rowcount
                self._stale_parts += deleted * (table is parts)

    def _document(self, change: Update, doc: Document, imported: list[Encoded] | None) -> None:
        row = {"length": len(doc.text), "text": doc.text if len(doc.text) <= PIECE else None}
        number = self._subject(documents, change, row)
        if change.held and imported is not None:
            self.connection.execute(delete(pieces).filter_by(document_id=number))
            deleted = self.connection.execute(delete(parts).filter_by(document_id=number))
            self._stale_parts += deleted.rowcount
        if imported is not None:
            self._rows[pieces] += piece_rows(number, doc.text)
            self._parts(imported, None, {None: number}, None)
        for step, encoded, _ in change.results:
            self._parts(encoded, self.catalogue.step_id(step), {None: number}, None)
        self._failure(change, {"document_id": number})

    def _cluster(self, change: Update, cluster: Cluster) -> None:
        number = self._subject(clusters, change, {"pipeline": self.pipeline, "home": self.home})
        found = document_rows(self.connection, cluster.documents, select(documents.c.id))
        inside: dict[int | None, int] = {at: row.id for at, row in enumerate(found) if row}
        if change.held is None or change.held.digest != change.digest:
            self.connection.execute(delete(members).filter_by(cluster_id=number))
            self._rows[members] += [
                {"cluster_id": number, "position": position, "document_id": document}
                for position, document in inside.items()
            ]
        for step, encoded, notices in change.results:
            step_id = self.catalogue.step_id(step)
            result = {"cluster_id": number, "step_id": step_id, "notices": notices}
            self._rows[cluster_results].append(result)
            self._parts(encoded, step_id, inside, number)
        self._failure(change, {"cluster_id": number})

    def _subject(self, table: Table, change: Update, row: dict[str, Any]) -> int:
        """Add or amend the row of a document or cluster, and return its number."""
        subject, held = change.subject, change.held
        row |= {"digest": change.digest, "metadata": subject.metadata}
        if held is None:
            number: int = next(self._numbers[table])
            self._rows[table].append(
                row | {"id": number, "name": subject.id, "source": subject.source}
            )
            return number
        if held.digest != change.digest:
            self.connection.execute(update(table).filter_by(id=held.number).values(row))
        return held.number

    def _parts(
        self,
        encoded: list[Encoded],
        step: int | None,
        owners: dict[int | None, int],
        cluster: int | None,
    ) -> None:
        for position, shape, size, data, found in encoded:
            number, document = next(self._numbers[parts]), owners.get(position)
            self._rows[parts].append(
                {
                    "id": number,
                    "document_id": document,
                    "cluster_id": cluster,
                    "position": None if document is None else position,
                    "step_id": step,
                    "shape_id": self.catalogue.shape_id(shape),
                    "size": size,
                    "data": data,
                }
            )
            if found:
                self._rows[terms].append({"rowid": number, "terms": found})

    def _failure(self, change: Update, owner: dict[str, int]) -> None:
        if change.held and change.held.digest != change.digest:
            self.connection.execute(delete(failures).filter_by(**owner))
        elif change.held and change.held.has_failed:
            self.connection.execute(delete(failures).filter_by(**owner, home=self.home))
        if change.failure:
            blank = {"document_id": None, "cluster_id": None, "home": self.home}
            self._rows[failures].append(blank | owner | asdict(change.failure))
