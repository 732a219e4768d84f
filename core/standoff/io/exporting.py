"""How documents become files: the `Exporter` extension point, and `export`."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Container, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from standoff.errors import Failure, StandoffError, suggest
from standoff.io.export_folder import ExportFolder, ExportReport, matches, staged
from standoff.model.cluster import Cluster
from standoff.model.columns import Coded, Column, Dense, Links, Plain
from standoff.model.document import Document
from standoff.model.values import SCALARS, Ref, map_refs
from standoff.plugin import registry


class Exporter(ABC):
    """A file format that documents can be written in."""

    @abstractmethod
    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write the documents, and tell `out.report_loss` of all that the format cannot hold."""


def export(
    documents: Iterable[Document | Cluster | Failure],
    format: str,
    folder: Path | str,
    *,
    layers: Collection[str] = (),
    force: bool = False,
) -> ExportReport:
    """Write documents into a folder, with all their layers or those named, as in `Key/*`.

    No file appears until all are written, and none that differs is replaced without `force`.
    """
    exporter: Exporter = registry.find("exporters", format)
    suffixes = {end for reader in registry.available("readers").values() for end in reader.suffixes}
    with staged(Path(folder), force, suffixes, layers) as out:
        exporter.write(_prepared(documents, layers, out), out)
        if not out.report.documents:
            causes = [*map(str, out.report.failures), "There are no documents to export."]
            raise StandoffError("\n".join(causes))
    return out.report


def _prepared(
    items: Iterable[Document | Cluster | Failure], layers: Collection[str], out: ExportFolder
) -> Iterator[Document]:
    seen: set[str] = set()
    for item in items:
        if isinstance(item, Failure):
            out.report.failures.append(item)
            continue
        for doc in item if isinstance(item, Cluster) else [item]:
            seen.update(doc.tables)
            out.begin_document()
            if isinstance(item, Cluster):
                out.report_loss("clusters are left out, and their documents written one by one")
            yield doc if not layers and _needs_no_copy(doc) else _copy_for_export(doc, layers, out)
    for wanted in layers if seen else ():
        if not any(matches(name, wanted) for name in seen):
            raise StandoffError(f'no document has a layer "{wanted}".{suggest(wanted, seen)}')


def _needs_no_copy(doc: Document) -> bool:
    """Tell whether a document is finished and refers only to itself."""
    for table in doc.tables.values():
        if table._growing or table._drafts:
            return False
        for column in table.columns.values():
            if not _stays_within(column, doc.tables):
                return False
    return True


def _stays_within(column: Column, layers: Container[str]) -> bool:
    """Tell, where that is quick to see, whether a column refers to nothing outside some layers."""
    if isinstance(column, Links):
        return column.layer in layers
    if isinstance(column, Dense):
        return True
    values = column.vocabulary if isinstance(column, Coded) else column.values
    kinds = set(map(type, values))
    if kinds == {list}:
        kinds = set(map(type, chain.from_iterable(values)))
    return kinds <= SCALARS


def _copy_for_export(doc: Document, layers: Collection[str], out: ExportFolder) -> Document:
    """Copy a document with the chosen layers, finished, and with no reference to anything else."""
    parts = {
        part.layer: part
        for part in doc.parts()
        if not layers or any(matches(part.layer, wanted) for wanted in layers)
    }

    def kept(ref: Ref) -> Ref | None:
        if ref.layer in parts and ref.owner in (None, doc.position):
            return Ref(ref.layer, ref.ordinal)
        out.report_loss(f'references to "{ref.layer}" are left out, since it is not exported')
        return None

    def closed(column: Column) -> Column:
        if _stays_within(column, parts):
            return column
        return Plain([map_refs(value, kept) for value in column.values])

    alone = Document(doc.text, id=doc.id, source=doc.source)
    alone.metadata = doc.metadata
    alone.attach(
        replace(part, columns={name: closed(column) for name, column in part.columns.items()})
        for part in parts.values()
    )
    return alone
