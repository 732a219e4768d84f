"""Let each pipeline point at its own results, and keep expensive results by what they read.

Format 1 held one result for each layer of a document, under the step that first made it. So a
pipeline is given the results of its own steps, and all those that they were made from.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import orjson
from alembic import op

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.values import CLUSTER
from standoff.store.contents import fingerprint, input_digest, subject_fingerprint
from standoff.store.places import file_of
from standoff_storage.codec.encoding import Shape, decode
from standoff_storage.migrations import run_script
from standoff_storage.tables.database import json_text

revision = "2"
down_revision = "1"


def upgrade() -> None:
    """Change the tables, and then fill the new ones."""
    quoted = _sql("SELECT * FROM _summary_sources").all()
    run_script(op.get_bind(), 2)
    _describe_documents()
    for summary, source, name in quoted:
        _sql("INSERT INTO _summary_revisions VALUES (?, ?)", _revision(source, name), summary)
    old = OldResults()
    old.point()
    old.keep_paid()


def _sql(statement: str, *values: Any) -> Any:
    return op.get_bind().exec_driver_sql(statement, values)


def _file_length(source: str) -> int:
    """Return the length of the file's path in a source. If it is gone, only `#cluster` is cut."""
    if (file := file_of(source)) or not Path(source).is_absolute():
        return len(file)
    return len(re.sub(r"(?<=\.jsonl)#.*", "", source))


def _describe_documents() -> None:
    rows = _sql("SELECT number, source, text FROM documents")
    file_length = cache(_file_length)
    found = [(fingerprint(text), file_length(source), number) for number, source, text in rows]
    if found:
        statement = "UPDATE _documents SET fingerprint = ?, file_length = ? WHERE id = ?"
        op.get_bind().exec_driver_sql(statement, found)


def _revision(source: str, name: str) -> int:
    place = "WHERE source = ? AND name = ?"
    if found := _sql(f"SELECT id FROM _revisions {place}", source, name).scalar():
        return int(found)
    metadata = _sql(f"SELECT metadata FROM _documents {place}", source, name).scalar() or "{}"
    values = name, source, _file_length(source), metadata
    return int(_sql("INSERT INTO _revisions VALUES (NULL, ?, ?, ?, ?)", *values).lastrowid)


class OldResults:
    """The results of a store of format 1."""

    def __init__(self) -> None:
        self.steps = {row.id: row for row in _sql("SELECT * FROM _steps")}
        self.needs = {id: set(orjson.loads(row.needs)) for id, row in self.steps.items()}
        self.pipelines = dict(_sql("SELECT home, id FROM _pipelines").all())
        self.shapes = {
            id: Shape(layer, kind, tuple(orjson.loads(features)), bool(packed), bool(shared))
            for id, layer, kind, features, packed, shared, *_ in _sql("SELECT * FROM _shapes")
        }
        self.cluster_steps: dict[int, list[int]] = defaultdict(list)
        for cluster, step in _sql("SELECT cluster_id, step_id FROM _cluster_results"):
            self.cluster_steps[cluster].append(step)

    def point(self) -> None:
        """Write each pipeline's pointers, and each cluster's."""
        query = """SELECT document_id, step_id, id FROM _parts INDEXED BY _parts_by_document
            WHERE cluster_id IS NULL AND step_id IS NOT NULL ORDER BY document_id"""
        holders = """SELECT DISTINCT c.id, c.home FROM _members m
            JOIN _clusters c ON c.id = m.cluster_id WHERE m.document_id = ?"""
        for document, rows in groupby(_sql(query), key=lambda row: row[0]):
            parts: dict[int, list[int]] = defaultdict(list)  # in the order in which they were made
            for _, step, part in sorted(rows, key=lambda row: row[2]):
                parts[step].append(part)
            clusters = [c for c in _sql(holders, document) if c.id in self.cluster_steps]
            newest_first = [self.steps[step].home for step in reversed(parts)]
            homes = dict.fromkeys([*newest_first, *(cluster.home for cluster in clusters)])
            for turn, home in enumerate(reversed(homes), 1):
                own = [cluster.id for cluster in clusters if cluster.home == home]
                later = [step for cluster in own for step in self.cluster_steps[cluster]]
                steps = self._used(list(parts), home, later)
                listed = json_text(steps), json_text([parts[step] for step in steps])
                pointer = self.pipelines[home], turn, *listed
                for cluster in (0, *own):
                    insert = "INSERT INTO _pointers VALUES (?, ?, ?, ?, ?, ?, NULL, NULL)"
                    _sql(insert, document, cluster, *pointer)

    def keep_paid(self) -> None:
        """Keep each expensive result under a digest of what it read."""
        for step in (step for step in self.steps.values() if step.expensive):
            reads = {layer: frozenset(each) for layer, each in orjson.loads(step.reads).items()}
            query = """SELECT DISTINCT cluster_id, CASE WHEN cluster_id IS NULL THEN document_id END
                FROM _parts WHERE step_id = ?"""
            for cluster, document in _sql(query, step.id).all():
                subject = (
                    self._cluster(cluster, step) if cluster else self._document(document, step)
                )
                said = "SELECT notices FROM _cluster_results WHERE cluster_id = ? AND step_id = ?"
                notices = _sql(said, cluster, step.id).scalar() or "[]"
                digests = subject_fingerprint(subject), input_digest(subject, reads)
                insert = "INSERT INTO _paid VALUES (NULL, ?, ?, '', ?, ?, ?)"
                paid = _sql(insert, step.id, cluster, *digests, notices).lastrowid
                owner = "cluster_id = ?" if cluster else "cluster_id IS NULL AND document_id = ?"
                _sql(
                    "INSERT INTO _paid_parts SELECT ?, id, coalesce(position, ?) FROM _parts"
                    f" WHERE step_id = ? AND {owner}",
                    *(paid, cluster and CLUSTER, step.id, cluster or document),
                )
                for doc in subject if isinstance(subject, Cluster) else [subject]:
                    insert = "INSERT OR IGNORE INTO _paid_revisions VALUES (?, ?)"
                    _sql(insert, _revision(doc.source, doc.id), paid)

    def _used(self, held: list[int], home: str, cluster_steps: list[int]) -> list[int]:
        """List a document's steps that are a pipeline's own, or fed those or its cluster steps."""
        read = {layer for s in cluster_steps for layer in orjson.loads(self.steps[s].reads)}
        needed = set[str]().union(*(self.needs[step] for step in cluster_steps))
        used = []
        for step in map(self.steps.__getitem__, reversed(held)):
            # A cluster step names the keys that its feeders would have with their conditions.
            is_read = bool(read) and not read.isdisjoint(orjson.loads(step.writes))
            if step.home == home or step.key in needed or is_read:
                used.append(step.id)
                needed |= self.needs[step.id]
        return used[::-1]

    def _document(self, number: int, reader: Any, in_cluster: bool = False) -> Document:
        row = _sql("SELECT * FROM documents WHERE number = ?", number).one()
        doc = Document(
            row.text, id=row.document, source=row.source, metadata=orjson.loads(row.metadata)
        )
        query = "SELECT * FROM _parts WHERE document_id = ? AND cluster_id IS NULL ORDER BY id"
        rows = _sql(query, number)
        doc.attach(self._decoded(rows if in_cluster else self._read_by(reader, rows)))
        return doc

    def _cluster(self, number: int, reader: Any) -> Cluster:
        inside = "SELECT document_id FROM _members WHERE cluster_id = ? ORDER BY position"
        docs = [self._document(each, reader, True) for each in _sql(inside, number).scalars().all()]
        metadata = _sql("SELECT metadata FROM _clusters WHERE id = ?", number).scalar_one()
        cluster = Cluster(docs, metadata=orjson.loads(metadata))
        rows = _sql("SELECT * FROM _parts WHERE cluster_id = ? ORDER BY id", number)
        for row in self._read_by(reader, rows):
            owner = cluster if row.position is None else cluster.documents[row.position]
            owner.attach(self._decoded([row]))
        return cluster

    def _read_by(self, reader: Any, rows: Iterable[Any]) -> Iterator[Any]:
        needs = self.needs[reader.id]
        return (row for row in rows if not row.step_id or self.steps[row.step_id].key in needs)

    def _decoded(self, rows: Iterable[Any]) -> list[Any]:
        return [decode(self.shapes[row.shape_id], row.size, row.data) for row in rows]
