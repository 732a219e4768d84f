"""Loading the documents that a search visits, as one batch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select

from standoff.model.scope import Features
from standoff.patterns.batch import Batch, Sheet
from standoff_storage.json_values import dumps
from standoff_storage.loading import Loader, is_useful
from standoff_storage.pieces import WHOLE_TEXT
from standoff_storage.schema import documents, parts
from standoff_storage.stacking import Stored, StoredStack


class Visit(NamedTuple):
    """A document to search, alone or as a member of one cluster under one pipeline."""

    document: int
    length: int
    cluster: int | None = None
    position: int | None = None
    name: str | None = None
    pipeline: str | None = None


def _listed(parameter: str) -> Any:
    return select(func.json_each(bindparam(parameter)).table_valued("value").c.value)


# Built once, since building a statement takes as long as loading ten documents.
DOCUMENTS = select(*documents.c["id", "name", "source"], WHOLE_TEXT, documents.c.metadata).where(
    documents.c.id.in_(_listed("documents"))
)
PARTS = select(*parts.c["document_id", "cluster_id", "position", "shape_id", "size", "data"]).where(
    parts.c.document_id.in_(_listed("documents")),
    parts.c.shape_id.in_(_listed("shapes")),
    parts.c.cluster_id.is_(None) | parts.c.cluster_id.in_(_listed("clusters")),
    parts.c.size > 0,
)


def load_batch(loader: Loader, visits: Sequence[Visit], wanted: Features) -> Batch:
    """Fetch the rows now, and leave the decoding for when a layer is used."""
    shapes = loader.catalogue.shapes
    numbers: dict[str, set[int | None]] = {
        "documents": {visit.document for visit in visits},
        "clusters": {visit.cluster for visit in visits},
        "shapes": {number for number, shape in shapes.items() if is_useful(shape, wanted)},
    }
    given = {name: dumps(list(numbers[name] - {None})).decode() for name in numbers}
    rows: dict[int, tuple[str, str, str, dict[str, Any]]] = {
        row[0]: row[1:] for row in loader.connection.execute(DOCUMENTS, given).all()
    }
    visits = [visit for visit in visits if visit.document in rows]  # some may have been removed
    held: dict[tuple[Any, ...], list[Stored]] = {}
    for document, cluster, position, number, size, data in loader.connection.execute(
        PARTS, given
    ).all():
        shape = shapes[number]
        stored = held.setdefault((shape.layer, document, cluster, position), [])
        stored.insert(0 if shape.kind == "annotations" else len(stored), Stored(shape, size, data))

    def load(layer: str, offsets: list[int]) -> StoredStack:
        placed = []
        for offset, (document, _, cluster, position, _, _) in zip(offsets, visits, strict=False):
            found = held.get((layer, document, None, None), [])
            if cluster is not None and (shared := held.get((layer, document, cluster, position))):
                found = shared if shared[0].shape.kind == "annotations" else found + shared
            if found and found[0].shape.kind == "annotations":
                placed.append((offset, found))
        return StoredStack(layer, placed, wanted[layer])

    return Batch(
        [Sheet(*rows[visit.document], visit.name, visit.pipeline) for visit in visits], load
    )
