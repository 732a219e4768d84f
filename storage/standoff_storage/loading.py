"""Rows become documents and clusters, with only the layers and features that are wanted."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, select

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Part
from standoff.model.scope import ANY, Features, allows, by_layer
from standoff_storage.catalogue import Catalogue
from standoff_storage.codec import Shape, decode
from standoff_storage.filters import among
from standoff_storage.pieces import WHOLE_TEXT
from standoff_storage.schema import cluster_results, clusters, documents, members, parts

PAGE_CHARACTERS = 1_000_000
PAGE_DOCUMENTS = 1000
EVERY_FEATURE = frozenset({ANY})


def wanted_of(layers: Iterable[str] | None) -> Features | None:
    """Read names such as `Token.pos`. A layer named alone comes with all its features."""
    if layers is None:
        return None
    declared = by_layer([layers] if isinstance(layers, str) else layers, {})
    return {layer: features or EVERY_FEATURE for layer, features in declared.items()}


def pages(listed: Iterable[Sequence[int]]) -> Iterator[list[int]]:
    """Gather (number, length) pairs of documents into lists that are cheap to hold at once."""
    page, total = list[int](), 0
    for number, length in listed:
        page.append(number)
        total += length
        if total >= PAGE_CHARACTERS or len(page) >= PAGE_DOCUMENTS:
            yield page
            page, total = [], 0
    if page:
        yield page


class Loader:
    """Reads within one transaction."""

    def __init__(self, connection: Connection, catalogue: Catalogue) -> None:
        self.connection, self.catalogue = connection, catalogue.refresh(connection)

    def parts(
        self, *tests: ColumnElement[bool], wanted: Features | None = None
    ) -> Iterator[tuple[Row[Any], Part]]:
        """Yield parts with their rows. A layer comes before the features that were added to it."""
        shapes, query = self.catalogue.shapes, select(parts).where(*tests)
        if wanted is not None:
            useful = [id for id, shape in shapes.items() if is_useful(shape, wanted)]
            query = query.where(among(parts.c.shape_id, useful))
        for row in sorted(self.connection.execute(query).all(), key=lambda row: row[0]):
            shape = shapes[row.shape_id]
            features = EVERY_FEATURE if wanted is None else wanted[shape.layer]
            yield row, decode(shape, row.size, row.data, features)

    def documents(
        self, numbers: Sequence[int], *tests: ColumnElement[bool], wanted: Features | None = None
    ) -> dict[int, Document]:
        """Load documents by number, with those of their own parts that pass `tests`."""
        query = select(*documents.c["id", "name", "source", "metadata"], WHOLE_TEXT)
        query = query.where(among(documents.c.id, numbers)).order_by(documents.c.id)
        docs = {row.id: _document(row) for row in self.connection.execute(query)}
        own = among(parts.c.document_id, numbers), parts.c.cluster_id.is_(None)
        for row, part in self.parts(*own, *tests, wanted=wanted):
            docs[row.document_id].attach([part])
        return docs

    def member_numbers(self, cluster: int) -> Sequence[int]:
        """List the documents of a cluster, in order."""
        query = select(members.c.document_id).filter_by(cluster_id=cluster)
        return self.connection.scalars(query.order_by(members.c.position)).all()

    def cluster(self, number: int, wanted: Features | None = None) -> Cluster | None:
        """Load a cluster, its documents, and what its pipeline wrote on both."""
        found = self.connection.execute(select(clusters).filter_by(id=number)).first()
        if found is None:
            return None
        numbers = self.member_numbers(number)
        docs = self.documents(numbers, wanted=wanted)
        inside = map(docs.__getitem__, numbers)
        cluster = Cluster(inside, id=found.name, source=found.source, metadata=found.metadata)
        for row, part in self.parts(parts.c.cluster_id == number, wanted=wanted):
            (cluster if row.position is None else cluster.documents[row.position]).attach([part])
        notices = select(cluster_results.c.notices).filter_by(cluster_id=number)
        cluster.notices += [each for some in self.connection.scalars(notices) for each in some]
        return cluster


def _document(row: Row[*tuple[Any, ...]]) -> Document:
    return Document(row.text, id=row.name, source=row.source, metadata=row.metadata)


def is_useful(shape: Shape, wanted: Features) -> bool:
    """Tell whether parts of this shape hold anything that is wanted."""
    if shape.layer not in wanted:
        return False
    return shape.kind != "features" or any(allows(wanted[shape.layer], f) for f in shape.features)
