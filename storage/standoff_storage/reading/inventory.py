"""What a store holds, without loading any text or layer."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, Text, cast, exists, func, select

from standoff import StandoffError, suggest
from standoff.model.part import FRAGMENTS
from standoff.model.scope import is_imported
from standoff.store.protocol import ClusterInfo, DocumentInfo, LayerInfo, PipelineInfo, Selection
from standoff_storage.codec.encoding import Shape
from standoff_storage.reading.loading import Loader
from standoff_storage.tables.database import fetch
from standoff_storage.tables.filters import selected_clusters, selected_documents
from standoff_storage.tables.pointers import NO_CLUSTER
from standoff_storage.tables.schema import (
    cluster_results,
    clusters,
    corrections,
    documents,
    members,
    parts,
    pointers,
    shapes,
)

ORDERS: dict[str, ColumnElement[Any]] = {
    "number": documents.c.id,
    "id": func.casefold(documents.c.name),
    "source": documents.c.source,
    "title": func.casefold(func.json_extract(documents.c.metadata, "$.title")),
    "date": cast(func.json_extract(documents.c.metadata, "$.date"), Text),
    "length": documents.c.length,
}
TOTALS = "SELECT shape_id, step_id, count(document_id), sum(size) FROM ({}) GROUP BY 1, 2"
# Reading the table in its own order is many times as fast as going by the index of shapes.
NEWEST = "SELECT shape_id, step_id, document_id, size FROM _parts NOT INDEXED WHERE shown"
CHOSEN = """WITH chosen AS
    (SELECT * FROM _pipelines WHERE id IN (SELECT value FROM json_each(?))),
    own AS (SELECT * FROM _pointers WHERE cluster_id = 0 AND pipeline_id IN (SELECT id FROM chosen))
"""
OF_DOCUMENTS = """
    SELECT shape_id, json_extract(o.steps, '$[' || s.key || ']') AS step_id, p.document_id, size
    FROM own o, json_each(coalesce(o.corrected, o.parts)) s, json_each(s.value) k
    CROSS JOIN _parts p ON p.id = k.value
    UNION ALL SELECT shape_id, step_id, document_id, size FROM _parts
    WHERE step_id IS NULL AND cluster_id IS NULL AND shown
    AND document_id IN (SELECT document_id FROM own)"""
OF_CLUSTERS = """SELECT shape_id, step_id, document_id, size FROM _parts
    WHERE cluster_id IN (SELECT id FROM _clusters WHERE home IN (SELECT home FROM chosen))"""


def document_infos(
    connection: Connection,
    selection: Selection,
    offset: int,
    limit: int | None,
    order: str,
    descending: bool,
) -> list[DocumentInfo]:
    """Describe documents."""
    query = select(*documents.c["id", "name", "source", "metadata", "length"])
    query = query.where(selected_documents(selection)).order_by(*_sort_keys(order, descending))
    return [DocumentInfo(*row) for row in connection.execute(query.offset(offset).limit(limit))]


def document_numbers(
    connection: Connection, selection: Selection, order: str = "number", descending: bool = False
) -> list[int]:
    """List the numbers of documents."""
    query = select(documents.c.id).where(selected_documents(selection))
    if order == "number":  # unless it must sort, SQLite reads an index, which has no texts
        return sorted(_first_column(connection, query), reverse=descending)
    return _first_column(connection, query.order_by(*_sort_keys(order, descending)))


def count_documents(connection: Connection, selection: Selection) -> int:
    """Count documents."""
    query = select(func.count()).select_from(documents).where(selected_documents(selection))
    return connection.execute(query).scalar_one()


def _first_column(connection: Connection, query: Select[int]) -> list[int]:
    return [number for (number,) in connection.execute(query).cursor.fetchall()]


def _sort_keys(order: str, descending: bool) -> list[ColumnElement[Any]]:
    if order not in ORDERS:
        raise StandoffError(f'documents have no order "{order}".{suggest(order, ORDERS)}')
    key = ORDERS[order].desc() if descending else ORDERS[order].asc()
    return [key] if order == "number" else [key.nulls_last(), documents.c.id]


def cluster_infos(connection: Connection, selection: Selection) -> list[ClusterInfo]:
    """Describe clusters."""
    size = select(func.count()).where(members.c.cluster_id == clusters.c.id).scalar_subquery()
    columns = [*clusters.c["id", "name", "source", "pipeline", "metadata"], size]
    query = select(*columns).where(selected_clusters(selection)).order_by(clusters.c.id)
    return [ClusterInfo(*row) for row in connection.execute(query)]


def pipeline_infos(loader: Loader) -> list[PipelineInfo]:
    """Describe pipelines."""
    own = select(pointers.c.pipeline_id, func.count()).filter_by(cluster_id=NO_CLUSTER)
    docs = dict(loader.connection.execute(own.group_by("pipeline_id")).all())
    by_home = select(clusters.c.home, func.count()).group_by("home")
    groups = dict(loader.connection.execute(by_home).all())
    return [
        PipelineInfo(name, home, docs.get(number, 0), groups.get(home, 0))
        for number, (name, home) in loader.catalogue.pipelines.items()
    ]


def shapes_in_use(loader: Loader) -> list[Shape]:
    """List the shapes that some document has. With a chosen pipeline, list only its layers'."""
    is_owned = exists().where(parts.c.shape_id == shapes.c.id, parts.c.document_id.is_not(None))
    numbers = loader.connection.scalars(select(shapes.c.id).where(is_owned))
    found = [loader.catalogue.shapes[number] for number in numbers]
    if loader.pipelines is None:
        return found
    lists = select(pointers.c.steps).where(pointers.c.pipeline_id.in_(loader.pipelines)).distinct()
    steps = {
        s for each in loader.connection.scalars(lists) for s in loader.catalogue.listed_steps(each)
    }
    homes = {loader.catalogue.pipelines[number].home for number in loader.pipelines}
    shared = select(cluster_results.c.step_id).join(clusters).where(clusters.c.home.in_(homes))
    together = {loader.catalogue.steps[s] for s in loader.connection.scalars(shared.distinct())}
    corrected = set(loader.connection.scalars(select(corrections.c.layer).distinct()))

    def is_own(shape: Shape) -> bool:
        makers = (step.scope for step in (together if shape.in_cluster else steps))
        return any(shape.layer in scope.writes for scope in makers) or (
            not shape.in_cluster and (is_imported(shape.layer) or shape.layer in corrected)
        )

    return list(filter(is_own, found))


def layer_features(found: Sequence[Shape]) -> dict[str, list[str]]:
    """Name the layers of annotations among some shapes, with their features."""
    known = {shape.layer: dict[str, None]() for shape in found if shape.kind == "annotations"}
    for shape in found:
        known.get(shape.layer, {}).update(dict.fromkeys(shape.features))
    return {layer: [name for name in known[layer] if name != FRAGMENTS] for layer in sorted(known)}


def layer_infos(loader: Loader, in_clusters: bool) -> list[LayerInfo]:
    """Describe what each step gave each layer, over all the shapes that it came in."""
    catalogue = loader.catalogue
    if in_clusters or loader.pipelines is not None:
        query = OF_CLUSTERS if in_clusters else f"{OF_DOCUMENTS} UNION ALL {OF_CLUSTERS}"
        chosen = loader.pipelines or catalogue.pipelines
        totals = fetch(loader.connection, TOTALS.format(f"{CHOSEN} {query}"), chosen)
    else:
        totals = fetch(loader.connection, TOTALS.format(NEWEST))
    found: dict[tuple[bool, str, bool, int], LayerInfo] = {}
    for shape_id, step_id, docs, rows in totals:
        shape = catalogue.shapes[shape_id]
        key = shape.in_cluster, shape.layer, shape.kind == "features", step_id or 0
        info = found.get(key) or LayerInfo(shape.layer, shape.kind, [], False, 0, 0, None)
        features = dict.fromkeys([*info.features, *shape.features])
        found[key] = LayerInfo(
            shape.layer,
            shape.kind if rows else info.kind,
            [name for name in features if name != FRAGMENTS],
            shape.in_cluster,
            info.documents + docs,
            info.rows + rows,
            catalogue.steps.get(step_id),
        )
    return [found[key] for key in sorted(found)]
