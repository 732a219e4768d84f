"""Stored documents as a corpus that patterns can search."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import chain, islice
from typing import TypeAlias

from sqlalchemy import ColumnElement, select, true

from standoff.model.scope import ANY, Features, allows
from standoff.patterns import Hits, Pattern
from standoff.patterns.batch import Batch
from standoff.patterns.corpus import pages
from standoff.store.protocol import Selection
from standoff_storage.codec.encoding import Shape
from standoff_storage.reading.inventory import (
    count_documents,
    document_numbers,
    layer_features,
    shapes_in_use,
)
from standoff_storage.reading.loading import Loader
from standoff_storage.search.narrowing import Narrowing
from standoff_storage.search.visits import Visit, load_batch
from standoff_storage.tables import pointers
from standoff_storage.tables.database import fetch
from standoff_storage.tables.filters import among, named_clusters
from standoff_storage.tables.pointers import NO_CLUSTER
from standoff_storage.tables.schema import cluster_results, clusters, members

Reading: TypeAlias = Callable[[Selection], AbstractContextManager[Loader]]

Need: TypeAlias = tuple[str, str]
"""A layer and one of its features that a pattern reads. The feature "" stands for its rows."""

AT_ONCE = 2000
LENGTHS = "SELECT id, length FROM _documents WHERE id IN (SELECT value FROM json_each(?))"


def search(reading: Reading, pattern: str | Pattern, selection: Selection) -> Hits:
    """Find a pattern in the selected documents. `reading` begins a transaction."""
    pattern = Pattern(pattern) if isinstance(pattern, str) else pattern
    return Hits(pattern, StoredCorpus(reading, pattern, selection))


class StoredCorpus:
    """Loads a page at a time, and only what the index and the pattern call for."""

    def __init__(self, reading: Reading, pattern: Pattern, selection: Selection) -> None:
        self.reading, self.pattern, self.selection = reading, pattern, selection
        with reading(selection) as loader:
            self.shapes = shapes_in_use(loader)

    def layers(self) -> Features:
        """Name every layer of annotations in the store, with its features."""
        return {layer: frozenset(names) for layer, names in layer_features(self.shapes).items()}

    def batches(self, wanted: Features, by_cluster: bool) -> Iterator[Batch]:
        """Yield each candidate, once for each cluster if what is wanted belongs to clusters."""
        with self.reading(self.selection) as loader:
            visits = self._visits(loader, wanted, by_cluster)
        for page in pages(self._with_lengths(visits), self.pattern.tree.size):
            with self.reading(self.selection) as loader:
                batch = load_batch(loader, page, wanted)
            yield batch

    def _with_lengths(self, visits: Iterator[Visit]) -> Iterator[tuple[Visit, int]]:
        """Look up lengths as the search goes, so that the first hits need not wait for them all."""
        while some := list(islice(visits, AT_ONCE)):
            with self.reading(self.selection) as loader:
                lengths = dict(fetch(loader.connection, LENGTHS, (each.document for each in some)))
            yield from ((visit, lengths.get(visit.document, 0)) for visit in some)

    def _visits(self, loader: Loader, wanted: Features, by_cluster: bool) -> Iterator[Visit]:
        """Choose the documents to search, and in which of their clusters."""
        connection, selection = loader.connection, self.selection
        narrowing = Narrowing(
            loader, count_documents(connection, replace(selection, pipeline=None))
        )
        if (candidates := narrowing.candidates(self.pattern.tree)) is not None:
            given = selection.numbers
            narrowed = candidates if given is None else candidates.intersection(given)
            selection = replace(selection, numbers=list(narrowed))
        numbers = document_numbers(connection, selection)
        needs = [(layer, name) for layer in wanted for name in {"", *wanted[layer]} - {ANY}]
        shared = [need for need in needs if self._is_held(*need, in_cluster=True)]
        if not (shared or by_cluster or selection.pipeline):
            return map(Visit, numbers)
        query = select(*members.c["document_id", "cluster_id", "position"])
        query = query.add_columns(*clusters.c["name", "pipeline"]).join(clusters)
        query = query.where(among(members.c.document_id, numbers), named_clusters(selection))
        query = query.where(_written(loader, shared)).order_by(clusters.c.id, members.c.position)
        visits = [Visit(*row) for row in connection.execute(query)]
        if shared and len({visit.pipeline for visit in visits}) > 1:
            visits = _of_newest_pipelines(loader, visits, shared)
        if not shared:  # then every cluster sees its documents alike, and they count once
            once = {(visit.name if by_cluster else "", visit.document): visit for visit in visits}
            visits = [visit._replace(cluster=NO_CLUSTER) for visit in once.values()]
        if not all(self._is_held(*need, in_cluster=False) for need in shared):
            return iter(visits)  # a document that is in no cluster cannot match
        visited = {visit.document for visit in visits}
        return chain(visits, (Visit(number) for number in numbers if number not in visited))

    def _is_held(self, layer: str, feature: str, in_cluster: bool) -> bool:
        """Tell whether any cluster step, or else any document's own part, supplies a need."""

        def gives(shape: Shape) -> bool:
            return feature in shape.features if feature else shape.kind == "annotations"

        return any(
            s.layer == layer and s.in_cluster == in_cluster and gives(s) for s in self.shapes
        )


def _of_newest_pipelines(
    loader: Loader, visits: Sequence[Visit], needs: Sequence[Need]
) -> list[Visit]:
    """Keep each document's visits under one pipeline: the newest of those that meet most needs."""
    catalogue = loader.catalogue
    makers = [{catalogue.steps[n].pipeline for n in _writers(loader, [need])} for need in needs]
    ranks: dict[tuple[int, str | None], tuple[int, int]] = {}
    for number, held in pointers.load(loader.connection, {v.document for v in visits}, ()).items():
        for each in reversed(held):
            name = catalogue.pipelines[each.pipeline].name
            ranks[number, name] = sum(name in names for names in makers), each.turn
    ranked = sorted(visits, key=lambda visit: ranks.get((visit.document, visit.pipeline), (0, 0)))
    newest = {visit.document: visit.pipeline for visit in ranked}
    return [visit for visit in visits if visit.pipeline == newest[visit.document]]


def _written(loader: Loader, needs: Sequence[Need]) -> ColumnElement[bool]:
    """Test that a cluster's pipeline wrote one of these layers or features, if there are any."""
    writers = _writers(loader, needs)
    done = select(cluster_results.c.cluster_id).where(among(cluster_results.c.step_id, writers))
    return clusters.c.id.in_(done) if needs else true()


def _writers(loader: Loader, needs: Sequence[Need]) -> set[int]:
    """Find the steps that write any of these layers or features."""
    return {
        number
        for number, step in loader.catalogue.steps.items()
        for layer, feature in needs
        if layer in step.scope.writes
        and (allows(step.scope.writes[layer], feature) if feature else step.scope.creates(layer))
    }
