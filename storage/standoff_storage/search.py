"""Stored documents as a corpus that patterns can search."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, exists, func, select, true

from standoff import StandoffError, suggest
from standoff.model.part import FRAGMENTS
from standoff.model.scope import ANY, Features, allows
from standoff.patterns import Hits, Pattern
from standoff.patterns.batch import Batch
from standoff.patterns.corpus import pages
from standoff.store.protocol import Selection
from standoff_storage.codec import Shape
from standoff_storage.filters import among, selected_clusters, selected_documents
from standoff_storage.loading import Loader
from standoff_storage.narrowing import Narrowing
from standoff_storage.schema import cluster_results, clusters, documents, members, parts, shapes
from standoff_storage.visits import Visit, load_batch

if TYPE_CHECKING:
    from standoff_storage.store import SqliteStore


def search(store: "SqliteStore", pattern: str | Pattern, selection: Selection) -> Hits:
    """Find a pattern in the selected documents."""
    pattern = Pattern(pattern) if isinstance(pattern, str) else pattern
    return Hits(pattern, StoredCorpus(store, pattern, selection))


class StoredCorpus:
    """Loads a page at a time, and only what the index and the pattern call for."""

    def __init__(self, store: "SqliteStore", pattern: Pattern, selection: Selection) -> None:
        self.store, self.pattern, self.selection = store, pattern, selection
        if selection.pipeline:
            _check_pipeline(selection.pipeline, {each.pipeline for each in store.list_clusters()})
        in_use = select(shapes.c.id).where(exists().where(parts.c.shape_id == shapes.c.id))
        with store.loader() as loader:
            self.shapes = [loader.catalogue.shapes[id] for id in loader.connection.scalars(in_use)]

    def layers(self) -> Features:
        """Name every layer of annotations in the store, with its features."""
        known = {s.layer: frozenset[str]() for s in self.shapes if s.kind == "annotations"}
        for shape in self.shapes:
            if shape.layer in known:
                known[shape.layer] |= {*shape.features} - {FRAGMENTS}
        return known

    def batches(self, wanted: Features, by_cluster: bool) -> Iterator[Batch]:
        """Yield each candidate, once for each cluster if what is wanted belongs to clusters."""
        with self.store.loader() as loader:
            visits = self._visits(loader, wanted, by_cluster)
        for page in pages(((visit, visit.length) for visit in visits), self.pattern.tree.size):
            with self.store.loader() as loader:
                batch = load_batch(loader, page, wanted)
            yield batch

    def _visits(self, loader: Loader, wanted: Features, by_cluster: bool) -> list[Visit]:
        selected = (
            select(func.count()).select_from(documents).where(selected_documents(self.selection))
        )
        narrowing = Narrowing(loader, loader.connection.execute(selected).scalar_one())
        numbers = narrowing.candidates(self.pattern.tree)
        narrowed = true() if numbers is None else among(documents.c.id, numbers)
        query = select(documents.c.id, documents.c.length)
        query = query.where(selected_documents(self.selection), narrowed)
        alone = [Visit(*row) for row in loader.connection.execute(query.order_by(documents.c.id))]
        needs = [(layer, name) for layer in wanted for name in {"", *wanted[layer]} - {ANY}]
        shared = [need for need in needs if self._is_held(*need, in_cluster=True)]
        if not (shared or by_cluster or self.selection.pipeline):
            return alone
        query = query.add_columns(
            clusters.c.id, members.c.position, *clusters.c["name", "pipeline"]
        )
        query = query.select_from(documents.join(members).join(clusters))
        query = query.where(selected_clusters(self.selection), _written(loader, shared))
        rows = loader.connection.execute(query.order_by(clusters.c.id, members.c.position))
        visits = [Visit(*row) for row in rows]
        if not shared:  # then every pipeline sees a cluster's documents alike
            visits = list({(visit.name, visit.document): visit for visit in visits}.values())
        if self.selection.pipeline or not all(self._is_held(*n, in_cluster=False) for n in shared):
            return visits
        visited = {visit.document for visit in visits}
        return visits + [visit for visit in alone if visit.document not in visited]

    def _is_held(self, layer: str, feature: str, in_cluster: bool) -> bool:
        """Tell whether clusters, or documents, own a feature or else a layer's rows."""

        def gives(shape: Shape) -> bool:
            return feature in shape.features if feature else shape.kind == "annotations"

        return any(
            s.layer == layer and s.in_cluster == in_cluster and gives(s) for s in self.shapes
        )


def _check_pipeline(name: str, known: set[str]) -> None:
    if name not in known:
        raise StandoffError(f'no stored cluster is of the pipeline "{name}".{suggest(name, known)}')


def _written(loader: Loader, needs: Sequence[tuple[str, str]]) -> ColumnElement[bool]:
    """Test that a cluster's pipeline wrote one of these layers or features, if there are any."""
    writers = {
        number
        for number, step in loader.catalogue.steps.items()
        for layer, feature in needs
        if layer in step.scope.writes
        and (allows(step.scope.writes[layer], feature) if feature else step.scope.creates(layer))
    }
    done = select(cluster_results.c.cluster_id).where(among(cluster_results.c.step_id, writers))
    return clusters.c.id.in_(done) if needs else true()
