"""A store in one SQLite file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sqlalchemy import ColumnElement, func, select

from standoff import Failure, StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import Features
from standoff.store.protocol import EVERYTHING, ClusterInfo, DocumentInfo, LayerInfo, Selection
from standoff.store.summary import Summary
from standoff_storage import inventory, removal, summary_rows
from standoff_storage.catalogue import Catalogue
from standoff_storage.database import Database
from standoff_storage.filters import selected_documents, selected_summaries
from standoff_storage.ledger import SqliteLedger
from standoff_storage.loading import Loader, pages, wanted_of
from standoff_storage.schema import documents, failures, parts, summaries

if TYPE_CHECKING:
    from standoff.patterns import Hits, Pattern


class SqliteStore:
    """See `standoff.Store`. No transaction stays open while a caller iterates."""

    def __init__(self, path: Path | None, create: bool) -> None:
        self.database, self.catalogue = Database(path, create), Catalogue()
        self.ledger = SqliteLedger(self.database, self.catalogue)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.database.close()

    def __repr__(self) -> str:
        return f"<Store {self.database.path or ':memory:'}>"

    @contextmanager
    def loader(self) -> Iterator[Loader]:
        """Read the store as it stands at one moment."""
        with self.database.reading() as connection:
            yield Loader(connection, self.catalogue)

    def documents(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> Iterator[Document]:
        """Yield documents with their own layers, or only those named, as in `Token.pos`."""
        return self._documents(selected_documents(selection), wanted=wanted_of(layers))

    def document(self, which: int | str, layers: Iterable[str] | None = None) -> Document:
        """Return the one document that has this number, id or source."""
        if isinstance(which, str):
            found = list(self.list_documents(Selection([which]), limit=5))
            if len(found) > 1:
                choices = ", ".join(f"{each.number} ({each.source}, {each.id})" for each in found)
                raise StandoffError(f'"{which}" names several documents. By number: {choices}')
            which = found[0].number if found else which
        for doc in self._documents(documents.c.id == which, wanted=wanted_of(layers)):
            return doc
        raise StandoffError(f'the store has no document "{which}"')

    def originals(self, selection: Selection = EVERYTHING) -> Iterator[Document]:
        """Yield documents as they arrived, without what steps added."""
        return self._documents(selected_documents(selection), parts.c.step_id.is_(None))

    def clusters(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> Iterator[Cluster]:
        """Yield each cluster that holds a selected document, once for each pipeline."""
        names = None if layers is None else list(layers)
        return (self.cluster(each.number, names) for each in self.list_clusters(selection))

    def cluster(self, number: int, layers: Iterable[str] | None = None) -> Cluster:
        """Return one cluster, with all that its pipeline wrote."""
        with self.loader() as loader:
            cluster = loader.cluster(number, wanted_of(layers))
        if cluster is None:
            raise StandoffError(f"the store has no cluster {number}")
        return cluster

    def query(self, pattern: "str | Pattern", selection: Selection = EVERYTHING) -> "Hits":
        """Find a pattern. The hits stream."""
        from standoff_storage.search import search

        return search(self, pattern, selection)

    def summaries(self, selection: Selection = EVERYTHING) -> Iterator[Summary]:
        """Yield summaries, oldest first."""
        with self.database.reading() as connection:
            return iter(list(summary_rows.load(connection, selected_summaries(selection))))

    def summary(self, number: int) -> Summary:
        """Return the summary that has this `summary_id`."""
        with self.database.reading() as connection:
            found = list(summary_rows.load(connection, summaries.c.id == number))
        if not found:
            raise StandoffError(f"the store has no summary {number}")
        return found[0]

    def list_documents(
        self, selection: Selection = EVERYTHING, offset: int = 0, limit: int | None = None
    ) -> Iterator[DocumentInfo]:
        """Describe documents, in the order in which they arrived."""
        with self.database.reading() as connection:
            return iter(inventory.document_infos(connection, selection, offset, limit))

    def count_documents(self, selection: Selection = EVERYTHING) -> int:
        """Count documents."""
        query = select(func.count()).select_from(documents).where(selected_documents(selection))
        with self.database.reading() as connection:
            return connection.execute(query).scalar_one()

    def list_clusters(self, selection: Selection = EVERYTHING) -> list[ClusterInfo]:
        """Describe clusters."""
        with self.database.reading() as connection:
            return inventory.cluster_infos(connection, selection)

    def list_layers(self) -> list[LayerInfo]:
        """Describe every layer, and the steps that made it."""
        with self.loader() as loader:
            return inventory.layer_infos(loader.connection, loader.catalogue)

    def failures(self) -> list[Failure]:
        """Return the failures that no later run has mended."""
        query = select(*failures.c["source", "cause", "document", "step"]).order_by(failures.c.id)
        with self.database.reading() as connection:
            return [Failure(*row) for row in connection.execute(query)]

    def remove(self, selection: Selection) -> tuple[int, int]:
        """Erase documents and the summaries made from them, and count both."""
        return removal.remove(self.database, self.catalogue, selection)

    def _documents(
        self,
        test: ColumnElement[bool],
        *of_parts: ColumnElement[bool],
        wanted: Features | None = None,
    ) -> Iterator[Document]:
        query = select(documents.c.id, documents.c.length).where(test).order_by(documents.c.id)
        with self.database.reading() as connection:
            listed = list(pages(connection.execute(query)))
        for page in listed:
            with self.loader() as loader:
                docs = loader.documents(page, *of_parts, wanted=wanted)
            yield from docs.values()
