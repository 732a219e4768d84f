"""A store in one SQLite file."""

# ruff: noqa: D102 - `standoff.Store` documents the methods.

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlalchemy import ColumnElement, select

from standoff import Failure, StandoffError
from standoff.io.listing import ListedDocument
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.store.corrections import Correction
from standoff.store.protocol import (
    EVERYTHING,
    ClusterInfo,
    DocumentInfo,
    Erased,
    LayerInfo,
    PipelineInfo,
    Selection,
)
from standoff.store.summary import Summary
from standoff_storage.corrections import correcting
from standoff_storage.ledger import SqliteLedger
from standoff_storage.opening import open_database
from standoff_storage.reading import inventory
from standoff_storage.reading.listing import listed_page
from standoff_storage.reading.loading import Loader, pages, wanted_of
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.filters import (
    selected_clusters,
    selected_documents,
    selected_summaries,
)
from standoff_storage.tables.lookup import document_number
from standoff_storage.tables.schema import (
    clusters,
    corrections,
    documents,
    failures,
    members,
    summaries,
)
from standoff_storage.writing import pruning, removal, summary_rows

if TYPE_CHECKING:
    from standoff.patterns import Hits, Pattern


class SqliteStore:
    """See `standoff.Store`. No transaction stays open while a caller iterates."""

    def __init__(self, path: Path | None, create: bool) -> None:
        self.database, self._catalogues = open_database(path, create), Catalogues()
        self.ledger = SqliteLedger(self.database, self._catalogues, self.loader)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.database.close()

    def __repr__(self) -> str:
        return f"<Store {self.database.path or ':memory:'}>"

    @contextmanager
    def loader(self, selection: Selection = EVERYTHING) -> Iterator[Loader]:
        """Read the store as it stands at one moment."""
        with self.database.reading() as connection:
            yield Loader(connection, self._catalogues.current(connection), selection)

    def documents(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> Iterator[Document]:
        wanted = wanted_of(layers)
        return self._paged(selection, lambda loader, page: loader.documents(page, wanted))

    def document(
        self,
        which: int | str,
        layers: Iterable[str] | None = None,
        *,
        pipeline: str | None = None,
        corrected: bool = True,
    ) -> Document:
        with self.loader(Selection(pipeline=pipeline, corrected=corrected)) as loader:
            number = document_number(loader.connection, which)
            return loader.documents([number], wanted_of(layers))[number]

    def listed(
        self, readings: Sequence[tuple[Selection, Collection[str]]], features: Sequence[str]
    ) -> Iterator[ListedDocument]:
        for page in self._pages(readings[0][0]):
            with self.loader() as newest:
                shared = newest.connection, newest.catalogue
                loaders = [(Loader(*shared, selection), layers) for selection, layers in readings]
                docs = listed_page(loaders, page, features)
            yield from docs

    def originals(self, selection: Selection = EVERYTHING) -> Iterator[Document]:
        return self._paged(selection, Loader.originals)

    def clusters(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> Iterator[Cluster]:
        names, pipeline = None if layers is None else list(layers), selection.pipeline
        listed = self.list_clusters(selection)
        return (self._cluster(each.number, names, Selection(pipeline=pipeline)) for each in listed)

    def cluster(self, number: int, layers: Iterable[str] | None = None) -> Cluster:
        return self._cluster(number, layers, EVERYTHING)

    def annotated(self, selection: Selection = EVERYTHING) -> Iterator[Document | Cluster]:
        tests = []
        if selection.pipeline and selection.corrected:
            chosen = {(each.source, each.id) for each in self.list_documents(selection)}
            for cluster in self.clusters(selection):
                passing = [doc for doc in cluster if (doc.source, doc.id) in chosen]
                yield from [cluster] if len(passing) == len(cluster) else passing
            inside = (
                select(members.c.document_id).join(clusters).where(selected_clusters(selection))
            )
            tests.append(documents.c.id.not_in(inside))
        yield from self._paged(selection, Loader.documents, *tests)

    def query(self, pattern: "str | Pattern", selection: Selection = EVERYTHING) -> "Hits":
        from standoff_storage.search.corpus import search

        return search(self.loader, pattern, selection)

    def summaries(self, selection: Selection = EVERYTHING) -> Iterator[Summary]:
        with self.database.reading() as connection:
            return iter(list(summary_rows.load(connection, selected_summaries(selection))))

    def summary(self, number: int) -> Summary:
        with self.database.reading() as connection:
            found = list(summary_rows.load(connection, summaries.c.id == number))
        if not found:
            raise StandoffError(f"the store has no summary {number}")
        return found[0]

    def list_documents(
        self,
        selection: Selection = EVERYTHING,
        offset: int = 0,
        limit: int | None = None,
        order: str = "number",
        descending: bool = False,
    ) -> Iterator[DocumentInfo]:
        """Describe documents, by default in the order in which they arrived."""
        with self.database.reading() as connection:
            return iter(
                inventory.document_infos(connection, selection, offset, limit, order, descending)
            )

    def document_numbers(
        self, selection: Selection = EVERYTHING, order: str = "number", descending: bool = False
    ) -> list[int]:
        with self.database.reading() as connection:
            return inventory.document_numbers(connection, selection, order, descending)

    def count_documents(self, selection: Selection = EVERYTHING) -> int:
        with self.database.reading() as connection:
            return inventory.count_documents(connection, selection)

    def list_clusters(self, selection: Selection = EVERYTHING) -> list[ClusterInfo]:
        with self.database.reading() as connection:
            return inventory.cluster_infos(connection, selection)

    def list_layers(
        self, pipeline: str | None = None, in_clusters: bool = False
    ) -> list[LayerInfo]:
        with self.loader(Selection(pipeline=pipeline)) as loader:
            return inventory.layer_infos(loader, in_clusters)

    def layer_features(self, pipeline: str | None = None) -> dict[str, list[str]]:
        with self.loader(Selection(pipeline=pipeline)) as loader:
            found = inventory.shapes_in_use(loader)
        return inventory.layer_features([shape for shape in found if not shape.in_cluster])

    def list_pipelines(self) -> list[PipelineInfo]:
        with self.loader() as loader:
            return inventory.pipeline_infos(loader)

    def failures(self) -> list[Failure]:
        query = select(*failures.c["source", "cause", "document", "step"]).order_by(failures.c.id)
        with self.database.reading() as connection:
            return [Failure(*row) for row in connection.execute(query)]

    def remove(self, selection: Selection, dry_run: bool = False) -> tuple[int, int]:
        return removal.remove(self.database, self._catalogues, selection, dry_run)

    def prune(self, pipelines: Iterable[str] = (), dry_run: bool = False) -> Erased:
        names = [pipelines] if isinstance(pipelines, str) else pipelines
        return pruning.prune(self.database, self._catalogues, names, dry_run)

    def correct(
        self, corrections: Correction | Iterable[Correction], dry_run: bool = False
    ) -> list[Correction]:
        given = [corrections] if isinstance(corrections, Correction) else list(corrections)
        with self.database.writing(dry_run, durable=True) as connection:
            return correcting.record(connection, self._catalogues, given)

    def corrections(
        self, selection: Selection = EVERYTHING, undone: bool = False
    ) -> list[Correction]:
        tests = [] if undone else [corrections.c.undone.is_(None)]
        with self.database.reading() as connection:
            return correcting.load(connection, selected_documents(selection), *tests)

    def undo(self, numbers: int | Iterable[int], dry_run: bool = False) -> list[Correction]:
        given = {numbers} if isinstance(numbers, int) else set(numbers)
        with self.database.writing(dry_run, durable=True) as connection:
            return correcting.undo(connection, self._catalogues, given)

    def _cluster(self, number: int, layers: Iterable[str] | None, selection: Selection) -> Cluster:
        with self.loader(selection) as loader:
            cluster = loader.cluster(number, wanted_of(layers))
        if cluster is None:
            raise StandoffError(f"the store has no cluster {number}")
        return cluster

    def _paged(
        self,
        selection: Selection,
        load: Callable[[Loader, Sequence[int]], dict[int, Document]],
        *tests: ColumnElement[bool],
    ) -> Iterator[Document]:
        for page in self._pages(selection, *tests):
            with self.loader(selection) as loader:
                docs = load(loader, page)
            yield from docs.values()

    def _pages(self, selection: Selection, *tests: ColumnElement[bool]) -> list[list[int]]:
        query = select(documents.c.id, documents.c.length).order_by(documents.c.id)
        query = query.where(selected_documents(selection), *tests)
        with self.loader(selection) as loader:
            return list(pages(loader.connection.execute(query).cursor.fetchall()))
