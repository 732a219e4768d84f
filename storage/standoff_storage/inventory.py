"""What a store holds, without loading any text or layer."""

from sqlalchemy import Connection, func, select

from standoff.model.part import FRAGMENTS
from standoff.store.protocol import ClusterInfo, DocumentInfo, LayerInfo, Selection
from standoff_storage.catalogue import Catalogue
from standoff_storage.filters import selected_clusters, selected_documents
from standoff_storage.schema import clusters, documents, members, parts


def document_infos(
    connection: Connection, selection: Selection, offset: int, limit: int | None
) -> list[DocumentInfo]:
    """Describe documents."""
    query = select(*documents.c["id", "name", "source", "metadata", "length"])
    query = query.where(selected_documents(selection)).order_by(documents.c.id)
    return [DocumentInfo(*row) for row in connection.execute(query.offset(offset).limit(limit))]


def cluster_infos(connection: Connection, selection: Selection) -> list[ClusterInfo]:
    """Describe clusters."""
    size = select(func.count()).where(members.c.cluster_id == clusters.c.id).scalar_subquery()
    columns = [*clusters.c["id", "name", "source", "pipeline", "metadata"], size]
    query = select(*columns)
    query = query.where(selected_clusters(selection)).order_by(clusters.c.id)
    return [ClusterInfo(*row) for row in connection.execute(query)]


def layer_infos(connection: Connection, catalogue: Catalogue) -> list[LayerInfo]:
    """Describe what each step gave each layer, over all the shapes that it came in."""
    totals = func.count(parts.c.document_id), func.sum(parts.c.size)
    query = select(parts.c.shape_id, parts.c.step_id, *totals).group_by("shape_id", "step_id")
    found: dict[tuple[bool, str, bool, int], LayerInfo] = {}
    for shape_id, step_id, docs, rows in connection.execute(query):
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
