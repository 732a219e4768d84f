"""Rows become documents and clusters, with only the layers and features that are wanted."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import Any, TypeAlias

import orjson
from sqlalchemy import ColumnElement, Connection, Row, select

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Part
from standoff.model.scope import ANY, Features, allows, by_layer
from standoff.store.protocol import EVERYTHING, Selection
from standoff_storage.codec.encoding import Shape, decode_together
from standoff_storage.reading.newest import PipelineParts, StoredPart, for_document
from standoff_storage.tables import pointers
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.database import fetch
from standoff_storage.tables.filters import among
from standoff_storage.tables.pointers import NO_CLUSTER
from standoff_storage.tables.schema import cluster_results, clusters, members, parts

PAGE_CHARACTERS = 1_000_000
PAGE_DOCUMENTS = 250
EVERY_FEATURE = frozenset({ANY})

# Plain SQL, since building a statement takes as long as loading ten documents.
DOCUMENTS = """SELECT id, name, source, text, metadata
    FROM _documents WHERE id IN (SELECT value FROM json_each(?)) ORDER BY id"""
PIECES = """SELECT text FROM _pieces
    WHERE document_id IN (SELECT value FROM json_each(?)) ORDER BY start"""
OWN_PARTS = """SELECT id, document_id, shape_id, size, data, shown, step_id IS NULL, corrected
    FROM _parts WHERE document_id IN (SELECT value FROM json_each(?)) AND cluster_id IS NULL"""
OF_SHAPES = """SELECT id, document_id, shape_id, size, data, shown, step_id IS NULL, corrected
    FROM _parts INDEXED BY _parts_by_shape WHERE document_id IN (SELECT value FROM json_each(?))
    AND shape_id IN (SELECT value FROM json_each(?)) AND cluster_id IS NULL"""

Member: TypeAlias = tuple[int, int]
"""A document's number, and that of the cluster in which it is read, or `NO_CLUSTER`."""

PartRow: TypeAlias = tuple[int, int, int, int, Any, bool, bool, bool]
"""A part's number, document, shape, size and data; and whether it is shown, imported, corrected."""

Header: TypeAlias = tuple[str, str, str, dict[str, Any]]
"""A document's id, source, text and metadata."""


def wanted_of(layers: Iterable[str] | None) -> Features | None:
    """Read names such as `Token.pos`. A layer named alone comes with all its features."""
    if layers is None:
        return None
    declared = by_layer([layers] if isinstance(layers, str) else layers, {})
    return {layer: features or EVERY_FEATURE for layer, features in declared.items()}


def pages(listed: Iterable[Sequence[int]]) -> Iterator[list[int]]:
    """Take each document's number and length, and batch the numbers to bound the memory used."""
    page, total = list[int](), 0
    for number, length in listed:
        page.append(number)
        total += length
        if total >= PAGE_CHARACTERS or len(page) >= PAGE_DOCUMENTS:
            yield page
            page, total = [], 0
    if page:
        yield page


def headers(connection: Connection, numbers: Iterable[int]) -> dict[int, Header]:
    """Load documents without their layers, in order of number."""
    found = {}
    for number, id, source, text, metadata in fetch(connection, DOCUMENTS, numbers):
        if text is None:
            text = "".join([piece for (piece,) in fetch(connection, PIECES, [number])])
        found[number] = id, source, text, orjson.loads(metadata)
    return found


def member_numbers(connection: Connection, cluster: int) -> Sequence[int]:
    """List the documents of a cluster, in order."""
    query = select(members.c.document_id).filter_by(cluster_id=cluster)
    return connection.scalars(query.order_by(members.c.position)).all()


class Loader:
    """Loads within one transaction. A selection's `pipeline` and `corrected` choose results."""

    def __init__(
        self, connection: Connection, catalogue: Catalogue, selection: Selection = EVERYTHING
    ) -> None:
        self.connection, self.catalogue = connection, catalogue
        self.corrected, name = selection.corrected, selection.pipeline
        self.pipelines = catalogue.pipelines_named(name) if name else None

    def parts(
        self, *tests: ColumnElement[bool], wanted: Features | None = None
    ) -> Iterator[tuple[Row[Any], Part]]:
        """Yield parts with their rows. A layer comes before the features that were added to it."""
        shapes, query = self.catalogue.shapes, select(parts).where(*tests)
        if wanted is not None:
            query = query.where(among(parts.c.shape_id, self.useful_shapes(wanted)))
        rows = self.connection.execute(query).all()
        stored = (StoredPart(shapes[row.shape_id], row.size, row.data, row[0]) for row in rows)
        decoded = _decoded(stored, wanted)
        for row in sorted(rows, key=lambda row: (decoded[row[0]].kind == "features", row[0])):
            yield row, decoded[row[0]]

    def useful_shapes(self, wanted: Features) -> list[int]:
        """List the shapes whose parts hold anything that is wanted."""
        return [id for id, shape in self.catalogue.shapes.items() if _is_useful(shape, wanted)]

    def own_parts(
        self, asked: Sequence[Member], wanted: Features | None
    ) -> tuple[dict[int, list[StoredPart]], dict[Member, list[PipelineParts]]]:
        """Fetch the parts that belong to documents, and not to clusters.

        The first result has them by document. Most documents have one result of each layer, and
        need no more. The second has the others' parts by pipeline, for `newest.py` to choose among.
        """
        numbers, clusters = {number for number, _ in asked}, {cluster for _, cluster in asked}
        if wanted is None:
            rows = fetch(self.connection, OWN_PARTS, numbers)
        else:
            rows = fetch(self.connection, OF_SHAPES, numbers, self.useful_shapes(wanted))
        if self.pipelines is None:  # a part that is corrected, or not shown, has a rival
            with_rivals = {row[1] for row in rows if row[7] or not row[5]}
        elif clusters == {NO_CLUSTER}:
            rows, with_rivals = self.of_pipeline(rows), set()
        else:
            with_rivals = numbers
        shapes, found = self.catalogue.shapes, defaultdict[int, list[StoredPart]](list)
        rows.sort(key=itemgetter(0))
        if added := {id for id, shape in shapes.items() if shape.kind == "features"}:
            rows.sort(key=lambda row: row[2] in added)
        for row in rows:
            found[row[1]].append(StoredPart(shapes[row[2]], row[3], row[4], row[0]))
        if not with_rivals:
            return found, {}
        held, imported = pointers.load(self.connection, with_rivals, clusters), self._imported(rows)
        return found, {
            (number, cluster): self._by_pipeline(
                found[number], self._chosen(held[number], cluster), imported
            )
            for number, cluster in asked
            if number in with_rivals
        }

    def of_pipeline(self, rows: Sequence[PartRow]) -> list[PartRow]:
        """Keep the parts that were imported, or that the chosen pipeline points at."""
        numbers, chosen = {row[1] for row in rows}, self.pipelines or ()
        own = pointers.latest_parts(self.connection, numbers, chosen, self.corrected)
        own |= self._imported(rows)
        return [row for row in rows if row[0] in own]

    def documents(
        self, numbers: Sequence[int], wanted: Features | None = None, cluster: int = NO_CLUSTER
    ) -> dict[int, Document]:
        """Load documents by number: their newest layers, or those that a cluster's steps read."""
        docs = {n: _document(header) for n, header in headers(self.connection, numbers).items()}
        found, rivals = self.own_parts([(number, cluster) for number in docs], wanted)
        decoded = _decoded((part for some in found.values() for part in some), wanted)
        for number, doc in docs.items():
            if results := rivals.get((number, cluster)):
                doc.attach(for_document(results, wanted or {}, bool(cluster), decoded))
            else:
                doc.attach([decoded[part[3]] for part in found[number]])
        return docs

    def originals(self, numbers: Sequence[int]) -> dict[int, Document]:
        """Load documents as they arrived."""
        docs = {n: _document(header) for n, header in headers(self.connection, numbers).items()}
        own = among(parts.c.document_id, numbers), parts.c.cluster_id.is_(None)
        for row, part in self.parts(*own, parts.c.step_id.is_(None), ~parts.c.corrected):
            docs[row.document_id].attach([part])
        return docs

    def cluster(self, number: int, wanted: Features | None = None) -> Cluster | None:
        """Load a cluster, its documents, and what its pipeline wrote on both."""
        found = self.connection.execute(select(clusters).filter_by(id=number)).first()
        if found is None:
            return None
        numbers = member_numbers(self.connection, number)
        inside = map(self.documents(numbers, wanted, number).__getitem__, numbers)
        cluster = Cluster(inside, id=found.name, source=found.source, metadata=found.metadata)
        for row, part in self.parts(parts.c.cluster_id == number, wanted=wanted):
            (cluster if row.position is None else cluster.documents[row.position]).attach([part])
        notices = select(cluster_results.c.notices).filter_by(cluster_id=number)
        cluster.notices += [each for some in self.connection.scalars(notices) for each in some]
        return cluster

    def _imported(self, rows: Sequence[PartRow]) -> set[int]:
        """Pick the parts that came with their documents, corrected or as they came."""
        return {row[0] for row in rows if row[6] and (row[5] if self.corrected else not row[7])}

    def _chosen(self, held: list[pointers.Pointer], cluster: int) -> list[pointers.Pointer]:
        """List the pointers that a document is read by: its cluster's, then its pipelines'."""
        own = [each for each in held if each.cluster == cluster] if cluster else []
        if self.pipelines is None:
            return own + [each for each in held if not each.cluster]
        return own or [p for p in held if p.pipeline in self.pipelines and not p.cluster][:1]

    def _by_pipeline(
        self, found: list[StoredPart], chosen: list[pointers.Pointer], imported: set[int]
    ) -> list[PipelineParts]:
        """Give each pointer its parts among those that were found. Imported parts come last."""
        results = []
        for pointer in chosen:
            numbers = pointer.part_numbers(self.corrected)
            name = self.catalogue.pipelines[pointer.pipeline].name
            results.append(PipelineParts(name, [part for part in found if part[3] in numbers]))
        return [*results, PipelineParts("", [part for part in found if part[3] in imported])]


def _decoded(stored: Iterable[StoredPart], wanted: Features | None) -> dict[int, Part]:
    """Decode parts, those of one shape together, and return them by number."""
    by_shape: dict[int, list[StoredPart]] = defaultdict(list)
    for part in stored:
        by_shape[id(part[0])].append(part)
    decoded: dict[int, Part] = {}
    for some in by_shape.values():
        features = EVERY_FEATURE if wanted is None else wanted[some[0].shape.layer]
        made = decode_together(some[0].shape, [part[1:3] for part in some], features)
        decoded.update(zip([part[3] for part in some], made, strict=True))
    return decoded


def _document(header: Header) -> Document:
    id, source, content, metadata = header
    doc = Document(content, id=id, source=source)
    doc.metadata = metadata  # which was checked when it was stored
    return doc


def _is_useful(shape: Shape, wanted: Features) -> bool:
    if shape.layer not in wanted:
        return False
    return shape.kind != "features" or any(allows(wanted[shape.layer], f) for f in shape.features)
