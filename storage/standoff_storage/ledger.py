"""The side of the store that a run works with."""

# ruff: noqa: D102 - `standoff.store.ledger.Ledger` documents the methods.

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    delete,
    exists,
    func,
    insert,
    literal,
    select,
    update,
)

from standoff import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.model.values import CLUSTER
from standoff.store.ledger import (
    ClusterUpdate,
    DocumentUpdate,
    Located,
    NewResult,
    PaidResult,
    StoredCluster,
    StoredDocument,
)
from standoff.store.places import Place
from standoff.store.provenance import Provenance, annotation_set
from standoff.store.summary import Summary
from standoff_storage.codec.encoding import encode_output
from standoff_storage.corrections import correction_rows
from standoff_storage.reading.loading import Loader
from standoff_storage.tables import pointers
from standoff_storage.tables.catalogue import Catalogues, PipelineRow, forget_unused
from standoff_storage.tables.database import Database
from standoff_storage.tables.filters import AT_SAME_PLACE, among, from_file, listed, starts_with
from standoff_storage.tables.lookup import document_rows
from standoff_storage.tables.schema import (
    cluster_results,
    clusters,
    documents,
    failures,
    paid,
    paid_revisions,
    parts,
    revisions,
)
from standoff_storage.writing import cluster_rows, moving, paid_rows, saving, summary_rows
from standoff_storage.writing.answers import SqliteAnswers
from standoff_storage.writing.deleting import HAS_CORRECTIONS, delete_documents
from standoff_storage.writing.part_rows import compact_index
from standoff_storage.writing.refreshing import refresh

UNREAD = failures.c.home.is_(None)
"""Tests that a failure is one to read a file, which belongs to no pipeline."""

LOCATED = documents.c["id", "source", "name", "file_length", "digest", "fingerprint", "has_left"]


class SqliteLedger:
    """See `standoff.store.ledger.Ledger`."""

    encoder = staticmethod(encode_output)

    def __init__(
        self,
        database: Database,
        catalogues: Catalogues,
        loader: Callable[[], AbstractContextManager[Loader]],
    ) -> None:
        self._database, self._catalogues, self._loader = database, catalogues, loader
        self.answers = SqliteAnswers(database)
        self._to_refresh: set[int] = set()
        """The documents that need a `refresh` when the run ends."""
        self._has_replaced = False
        """Whether the run may have deleted parts, which leaves the index and catalogue to tidy."""

    @contextmanager
    def session(self, name: str, home: str, dry_run: bool) -> Iterator[None]:
        with self._database.rehearsal() if dry_run else self._database.locked():
            self._to_refresh, self._has_replaced = set(), False
            with self._loader() as loader:
                earlier = moving.earlier_home(loader.catalogue, PipelineRow(name, home))
            if earlier:
                with self._database.writing() as connection:
                    moving.move_pipeline(connection, earlier, home)
            yield
            if (self._to_refresh or self._has_replaced) and not dry_run:
                with self._database.writing() as connection:
                    refresh(connection, self._catalogues, self._to_refresh)
                    compact_index(connection, self._catalogues.current(connection))
                    forget_unused(connection)

    def documents(self, docs: Sequence[Document], home: str) -> list[StoredDocument | None]:
        failed = exists().where(failures.c.document_id == documents.c.id, failures.c.home == home)
        columns = select(documents.c.id, documents.c.digest, failed, documents.c.has_left)
        with self._loader() as loader:
            rows = document_rows(loader.connection, docs, columns)
            texts = {row[0]: doc.text for row, doc in zip(rows, docs, strict=True) if row}
            if not texts:
                return [None] * len(docs)
            held = pointers.load(loader.connection, texts)
            edits = correction_rows.edits_in(loader.connection, texts)
        found = [StoredDocument(*row[:4]) if row else None for row in rows]
        for each in filter(None, found):
            some = held[each.number]
            if len(some) > 2:  # a document may be in thousands of clusters, alike in all
                some = list({(p.pipeline, p.cluster > 0, *p[4:7]): p for p in some}.values())
            each.results = [pointer.results(loader.catalogue) for pointer in some]
            each.edits = edits.get(each.number, ())
        return found

    def originals(self, numbers: Sequence[int]) -> dict[int, Document]:
        with self._loader() as loader:
            return loader.originals(numbers)

    def cluster(self, cluster: Cluster, home: str) -> StoredCluster | None:
        tests = clusters.c.name == cluster.id, clusters.c.source == cluster.source
        with self._loader() as loader:
            own = clusters.c.home == home
            return cluster_rows.find(loader.connection, loader.catalogue, *tests, own)

    def cluster_numbered(self, number: int) -> StoredCluster:
        with self._loader() as loader:
            found = cluster_rows.find(loader.connection, loader.catalogue, clusters.c.id == number)
        assert found
        return found

    def clusters_holding(self, numbers: Sequence[int], home: str) -> dict[int, Place]:
        with self._database.reading() as connection:
            holders = among(clusters.c.id, cluster_rows.holding(connection, numbers))
            query = select(*clusters.c["id", "source", "name"]).where(holders).filter_by(home=home)
            return {number: Place(*place) for number, *place in connection.execute(query)}

    def cluster_steps(self, numbers: Sequence[int]) -> dict[int, list[Provenance]]:
        with self._loader() as loader:
            return {
                number: list(cluster_rows.notices(loader.connection, loader.catalogue, number))
                for number in cluster_rows.holding(loader.connection, numbers)
            }

    def parts(self, groups: Sequence[Sequence[int]]) -> list[Output]:
        with self._loader() as loader:
            wanted = among(parts.c.id, (number for group in groups for number in group))
            found = {row[0]: part for row, part in loader.parts(wanted)}
        return [{None: [found[number] for number in group]} for group in groups]

    def cluster_output(self, cluster: int, step: Provenance) -> Output:
        output: Output = {}
        with self._loader() as loader:
            own = parts.c.cluster_id == cluster, parts.c.step_id == loader.catalogue.step_id(step)
            for row, part in loader.parts(*own):
                position = CLUSTER if row.position is None else row.position
                output.setdefault(position, []).append(part)
        return output

    def paid_results(self, subjects: Iterable[int]) -> list[PaidResult]:
        with self._loader() as loader:
            return paid_rows.listed(loader.connection, loader.catalogue, subjects)

    def paid_output(self, number: int) -> Output:
        with self._loader() as loader:
            return paid_rows.output(loader, number)

    def paid_steps(self, stored: StoredDocument | StoredCluster) -> list[Provenance]:
        query = select(paid.c.step_id).filter_by(cluster=stored.number)
        if isinstance(stored, StoredDocument):
            tied = documents.join(revisions, AT_SAME_PLACE).join(paid_revisions).join(paid)
            query = select(paid.c.step_id).select_from(tied).where(paid.c.cluster.is_(None))
            query = query.where(documents.c.id == stored.number)
        with self._loader() as loader:
            return [loader.catalogue.steps[step] for step in loader.connection.scalars(query)]

    def save_documents(self, updates: Sequence[DocumentUpdate], name: str, home: str) -> None:
        pipeline, imported = PipelineRow(name, home), list(map(saving.imported_parts, updates))
        self._has_replaced |= any(each.stored for each in updates)
        with self._database.writing() as connection:
            to_refresh = saving.save_documents(
                connection, self._catalogues, pipeline, updates, imported
            )
        self._to_refresh |= to_refresh

    def save_cluster(self, change: ClusterUpdate, /, name: str, home: str) -> None:
        self._has_replaced |= change.stored is not None
        with self._database.writing() as connection:
            pipeline = PipelineRow(name, home)
            self._to_refresh |= saving.save_cluster(connection, self._catalogues, pipeline, change)

    def keep_paid(
        self, results: Sequence[tuple[Document | Cluster, Provenance, NewResult]]
    ) -> None:
        with self._database.writing() as connection:
            saving.keep_paid(connection, self._catalogues, results)

    def clear_clusters(self, home: str) -> list[Provenance]:
        query = select(cluster_results.c.cluster_id, cluster_results.c.step_id).join(clusters)
        with self._loader() as loader:
            rows = loader.connection.execute(query.where(clusters.c.home == home)).all()
        if rows:
            with self._database.writing() as connection:
                numbers = {number for number, _ in rows}
                self._to_refresh |= cluster_rows.clear(connection, loader.catalogue, numbers)
        return [loader.catalogue.steps[step] for _, step in rows]

    def save_summary(self, summary: Summary, cluster: Cluster) -> Summary:
        with self._database.writing() as connection:
            return summary_rows.save(connection, summary, cluster)

    def last_number(self) -> int:
        with self._database.reading() as connection:
            return connection.scalar(select(func.max(documents.c.id))) or 0

    def with_fingerprints(self, fingerprints: Iterable[int], last: int) -> list[Located]:
        return self._located(
            among(documents.c.fingerprint, fingerprints), documents.c.id + 0 <= last
        )

    def located(self, numbers: Iterable[int]) -> list[Located]:
        return self._located(among(documents.c.id, numbers))

    def places_from(self, files: Iterable[str]) -> list[tuple[str, int, str, str]]:
        file = listed(files).c.value
        query = select(file, *documents.c["id", "source", "name"]).where(from_file(documents, file))
        with self._database.reading() as connection:
            return connection.execute(query).cursor.fetchall()  # type: ignore[return-value]

    def files_below(self, folder: str) -> dict[str, int]:
        file = func.substr(documents.c.source, 1, documents.c.file_length)
        is_below = starts_with(documents.c.source, literal(folder.rstrip(os.sep) + os.sep))
        query = select(file, func.count()).where(is_below, documents.c.file_length > 0)
        with self._database.reading() as connection:
            return dict(connection.execute(query.group_by(file)).all())

    def move(self, moves: Mapping[int, Place]) -> None:
        if not moves:
            return
        # A cluster with no id is named after its line. If that has shifted, the cluster is
        # deleted, and the run makes it again under its new name.
        shifted = [
            each
            for each in self.located(moves)
            if each.place.source != (new := moves[each.number].source)
            and new.startswith(f"{each.file}#")
        ]
        with self._database.writing() as connection:
            if shifted:
                holders = cluster_rows.holding(connection, [each.number for each in shifted])
                in_files = among(clusters.c.source, {each.file for each in shifted})
                own = select(clusters.c.id).where(among(clusters.c.id, holders), in_files)
                numbers = connection.scalars(own).all()
                catalogue = self._catalogues.current(connection)
                self._to_refresh |= cluster_rows.drop(connection, catalogue, numbers)
            moving.move_documents(connection, moves)

    def leave(self, numbers: Sequence[int], may_drop: Collection[int]) -> int:
        if not numbers:
            return 0
        with self._database.writing() as connection:
            left = update(documents).where(among(documents.c.id, numbers), ~documents.c.has_left)
            connection.execute(left.values(has_left=True))
            plain = self._without_work(connection, may_drop)
            delete_documents(connection, self._catalogues, plain)
        self._has_replaced |= bool(plain)
        return len(plain)

    def unread_sources(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(select(failures.c.source).where(UNREAD)))

    def save_unread(self, unread: Sequence[Failure], /, read_again: Iterable[str]) -> None:
        sources = {*read_again, *(each.source for each in unread)}
        with self._database.writing() as connection:
            connection.execute(delete(failures).where(UNREAD, among(failures.c.source, sources)))
            if unread:
                connection.execute(insert(failures), list(map(asdict, unread)))

    def _located(self, *tests: ColumnElement[bool]) -> list[Located]:
        with self._database.reading() as connection:
            return sorted(map(_located, connection.execute(select(*LOCATED).where(*tests))))

    def _without_work(self, connection: Connection, numbers: Collection[int]) -> Sequence[int]:
        """List those of some documents that have no corrections and no imported annotations."""
        shapes = self._catalogues.current(connection).shapes
        imported = [id for id, shape in shapes.items() if annotation_set(shape.layer)]
        has_any = exists().where(
            parts.c.document_id == documents.c.id, among(parts.c.shape_id, imported)
        )
        query = select(documents.c.id).where(among(documents.c.id, numbers))
        return connection.scalars(query.where(~has_any, ~HAS_CORRECTIONS)).all()


def _located(row: Sequence[Any]) -> Located:
    number, source, name, length, *rest = row
    return Located(number, Place(source, name), source[:length], *rest)
