"""Loading the documents that a search visits, as one batch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from standoff.model.scope import Features
from standoff.patterns.batch import Batch, SearchedDocument
from standoff_storage.reading.loading import Loader, headers
from standoff_storage.reading.newest import StoredPart, for_search
from standoff_storage.search.stacking import StoredStack
from standoff_storage.tables.database import fetch
from standoff_storage.tables.pointers import NO_CLUSTER

CLUSTER_PARTS = """SELECT cluster_id, position, shape_id, size, data, id FROM _parts
    INDEXED BY _parts_by_document WHERE document_id IN (SELECT value FROM json_each(?))
    AND +cluster_id IN (SELECT value FROM json_each(?))
    AND shape_id IN (SELECT value FROM json_each(?))"""


class Visit(NamedTuple):
    """A document to search, alone or as a member of one cluster under one pipeline."""

    document: int
    cluster: int = NO_CLUSTER
    position: int | None = None
    name: str | None = None
    """The cluster's id."""
    pipeline: str | None = None


def load_batch(loader: Loader, visits: Sequence[Visit], wanted: Features) -> Batch:
    """Fetch the rows now, and leave the decoding for when a layer is used."""
    rows = headers(loader.connection, {visit.document for visit in visits})
    visits = [visit for visit in visits if visit.document in rows]  # some may have been removed
    members = [(visit.document, visit.cluster) for visit in visits]
    found, rivals = loader.own_parts(members, wanted)
    chosen = {member: for_search(each, wanted, bool(member[1])) for member, each in rivals.items()}
    shared = _cluster_parts(loader, visits, wanted)

    def load(layer: str, offsets: list[int]) -> StoredStack:
        placed = []
        for offset, member, visit in zip(offsets, members, visits, strict=False):
            if member in chosen:
                own = chosen[member].get(layer, [])
            else:
                own = [part for part in found[member[0]] if part[0][0] == layer]
            if shared and (more := shared.get((layer, visit.cluster, visit.position))):
                own = more if more[0].shape.kind == "annotations" else own + more
            if own and own[0].shape.kind == "annotations" and own[0].size:
                placed.append((offset, [part for part in own if part.size]))
        return StoredStack(layer, placed, wanted[layer])

    seen = [
        SearchedDocument(*rows[v.document], v.name, v.pipeline, v.cluster or None) for v in visits
    ]
    return Batch(seen, load)


def _cluster_parts(
    loader: Loader, visits: Sequence[Visit], wanted: Features
) -> dict[tuple[Any, ...], list[StoredPart]]:
    """Fetch what cluster steps wrote on the documents, by layer, cluster and position."""
    held: dict[tuple[Any, ...], list[StoredPart]] = {}
    if clusters := {visit.cluster for visit in visits} - {NO_CLUSTER}:
        given = {visit.document for visit in visits}, clusters, loader.useful_shapes(wanted)
        for cluster, position, number, *rest in fetch(loader.connection, CLUSTER_PARTS, *given):
            part = StoredPart(loader.catalogue.shapes[number], *rest)
            some = held.setdefault((part.shape.layer, cluster, position), [])
            some.insert(0 if part.shape.kind == "annotations" else len(some), part)
    return held
