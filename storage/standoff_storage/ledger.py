"""The side of the store that a run works with."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict
from functools import cache

from sqlalchemy import ColumnElement, delete, exists, func, insert, select

from standoff import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.model.values import CLUSTER
from standoff.store.protocol import Held, Update
from standoff.store.provenance import Provenance
from standoff.store.summary import Summary
from standoff_storage import removal, summary_rows
from standoff_storage.catalogue import Catalogue
from standoff_storage.codec import Encoded, encode_output
from standoff_storage.database import Database
from standoff_storage.filters import among, listed, starts_with
from standoff_storage.loading import Loader
from standoff_storage.lookup import document_rows
from standoff_storage.schema import cluster_results, clusters, documents, failures, members, parts
from standoff_storage.writing import Writer

UNREAD = failures.c.home.is_(None)


class SqliteLedger:
    """See `standoff.store.Ledger`."""

    encoder = staticmethod(encode_output)

    def __init__(self, database: Database, catalogue: Catalogue) -> None:
        self._database, self._catalogue = database, catalogue

    def locked(self) -> AbstractContextManager[object]:
        """Wait until no other run is writing, and keep others waiting."""
        return self._database.locked()

    def held_documents(self, docs: Sequence[Document], home: str) -> list[Held | None]:
        """Look up documents for a run of the pipeline at `home`."""
        own = parts.c.document_id == documents.c.id, parts.c.cluster_id.is_(None)
        steps = select(func.group_concat(parts.c.step_id)).where(*own).scalar_subquery()
        failed = exists().where(failures.c.document_id == documents.c.id, failures.c.home == home)
        member = exists().where(members.c.document_id == documents.c.id)
        with self._database.reading() as connection:
            made = self._catalogue.refresh(connection).steps
            columns = select(documents.c.id, documents.c.digest, steps, failed, member)
            rows = document_rows(connection, docs, columns)

        @cache
        def results(ids: str | None) -> tuple[Provenance, ...]:
            return tuple(made[id] for id in sorted({*map(int, ids.split(","))})) if ids else ()

        def held(number: int, digest: str, ids: str | None, failed: bool, member: bool) -> Held:
            return Held(number, digest, results(ids), has_failed=failed, is_member=member)

        return [held(*row[:5]) if row else None for row in rows]

    def held_cluster(self, cluster: Cluster, home: str) -> Held | None:
        """Look up a cluster of the pipeline at `home`."""
        name, source = clusters.c.name == cluster.id, clusters.c.source == cluster.source
        return next(iter(self._held_clusters(name, source, clusters.c.home == home)), None)

    def clusters_around(self, document: Held) -> list[Held]:
        """Look up each cluster that a document is in."""
        holders = select(members.c.cluster_id).filter_by(document_id=document.number)
        return self._held_clusters(clusters.c.id.in_(holders))

    def annotated_clusters(self, home: str) -> list[Cluster]:
        """List, without their members, the clusters that hold results of the pipeline at `home`."""
        query = select(clusters.c.name, clusters.c.source).filter_by(home=home)
        with self._database.reading() as connection:
            rows = connection.execute(query.join(cluster_results).distinct())
            return [Cluster([], id=name, source=source) for name, source in rows]

    def outputs(self, wanted: Sequence[tuple[Held, Provenance]]) -> list[Output]:
        """Load stored results: those of documents, or else those of clusters."""
        in_clusters = wanted[0][0].is_cluster
        owner = parts.c.cluster_id if in_clusters else parts.c.document_id
        keys = [(held.number, self._catalogue.step_id(step)) for held, step in wanted]
        found: dict[tuple[int, int], Output] = {key: {} for key in keys}
        tests = [among(owner, {n for n, _ in keys}), parts.c.step_id.in_({s for _, s in keys})]
        with self._database.reading() as connection:
            for row, part in Loader(connection, self._catalogue).parts(*tests):
                output = found.get((getattr(row, owner.name), row.step_id), {})
                position = CLUSTER if row.document_id is None else row.position
                output.setdefault(position, []).append(part)
        return [found[key] for key in keys]

    def save(self, updates: Sequence[Update], pipeline: str, home: str) -> None:
        """Apply updates in one transaction."""
        imported = list(map(_imported, updates))
        results = [result for each in updates for result in each.results]
        steps = {step for step, _, _ in results}
        encoded = [*filter(None, imported), *(output for _, output, _ in results)]
        shapes = {part.shape for some in encoded for part in some}
        if self._catalogue.lacks(shapes, steps):
            with self._database.writing() as connection:  # apart, so that no copy outlives its row
                self._catalogue.add(connection, shapes, steps)
        with self._database.writing() as connection:
            catalogue = self._catalogue.refresh(connection)
            Writer(connection, catalogue, pipeline, home).write(updates, imported)

    def save_summary(self, summary: Summary, cluster: Cluster) -> Summary:
        """Keep a summary, unless the same one is there, and return it with its number."""
        with self._database.writing() as connection:
            return summary_rows.save(connection, summary, cluster)

    def documents_from(self, files: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Yield each file with the source and id of every document whose source starts so."""
        file = listed(files).c.value
        query = select(file, documents.c.source, documents.c.name)
        with self._database.reading() as connection:
            yield from connection.execute(query.where(starts_with(documents.c.source, file)))

    def drop(self, held: Sequence[Held]) -> None:
        """Delete documents, with their results and clusters. Summaries stay."""
        with self._database.writing() as connection:
            removal.drop(connection, [each.number for each in held])

    def tidy(self) -> None:
        """Free what withdrawn results have left behind, if that is much."""
        with self._database.writing() as connection:
            removal.tidy_index(connection, self._catalogue)

    def unread_sources(self) -> set[str]:
        """Name the files that earlier runs could not read, in whole or in part."""
        with self._database.reading() as connection:
            return set(connection.scalars(select(failures.c.source).where(UNREAD)))

    def save_unread(self, unread: Sequence[Failure], read_again: Iterable[str]) -> None:
        """Replace what is recorded against some files."""
        sources = {*read_again, *(each.source for each in unread)}
        with self._database.writing() as connection:
            connection.execute(delete(failures).where(UNREAD, among(failures.c.source, sources)))
            if unread:
                connection.execute(insert(failures), list(map(asdict, unread)))

    def _held_clusters(self, *tests: ColumnElement[bool]) -> list[Held]:
        failed = exists().where(failures.c.cluster_id == clusters.c.id)
        held = []
        with self._database.reading() as connection:
            made = self._catalogue.refresh(connection).steps
            query = select(clusters.c.id, clusters.c.digest, failed).where(*tests)
            for number, digest, has_failed in connection.execute(query).all():
                rows = connection.execute(
                    select(cluster_results).filter_by(cluster_id=number)
                ).all()
                results = tuple(made[row.step_id] for row in rows)
                notices = {made[row.step_id].key: row.notices for row in rows}
                held.append(Held(number, digest, results, notices, has_failed, is_cluster=True))
        return held


def _imported(change: Update) -> list[Encoded] | None:
    """Encode the layers that a document brought, if it is new or edited."""
    doc, held = change.subject, change.held
    if isinstance(doc, Cluster) or (held and held.digest == change.digest):
        return None
    return encode_output(doc, {None: [table.whole() for table in doc.tables.values()]})
