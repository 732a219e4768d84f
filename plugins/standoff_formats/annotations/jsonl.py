"""Standoff's own form, which loses nothing: a document with all its layers on each line."""

from collections.abc import Iterable
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, StandoffError
from standoff.io import DocumentBuilder, ExportedDocument, Origin, Rows
from standoff.model import Ref, map_refs, refs_from_json
from standoff_formats.annotations.errors import well_formed
from standoff_formats.annotations.sets import BLOCKS, layer_name, sets_and_types

VERSION = 1
"""The value of the key `standoff` that `Document.to_json` writes."""


class JsonLinesExporter(Exporter):
    """One JSON Lines file with every document, layer, record and reference."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.jsonl`."""
        with out.path("documents.jsonl").open("wb") as lines:
            for doc in documents:
                lines.write(orjson.dumps(doc.to_json(), option=orjson.OPT_APPEND_NEWLINE))


def is_annotated(record: dict[str, Any]) -> bool:
    """Tell whether a JSON record is in this form."""
    return "standoff" in record and "layers" in record


def annotated_document(record: dict[str, Any]) -> Document:
    """Read a record. What steps wrote is now the user's data, so it gets a set."""
    if record["standoff"] != VERSION:
        raise StandoffError("a newer version of Standoff wrote it. Upgrade to read it.")
    with well_formed("Standoff JSON"):
        spans, records = record["layers"], record.get("records", {})
        names = {
            name: name if name in BLOCKS or "/" in name else layer_name(*place)
            for name, place in sets_and_types([*spans, *records]).items()
        }

        def renamed(ref: Ref) -> Ref:
            return ref._replace(layer=names[ref.layer])

        def features(row: dict[str, Any]) -> dict[str, Any]:
            if {dict, list}.isdisjoint(map(type, row.values())):
                return row
            return dict(map_refs(refs_from_json(row), renamed))

        layers = {
            names[name]: Rows(features=list(map(features, records[name]))) for name in records
        }
        for name, annotations in spans.items():
            rows = layers[names[name]] = Rows()
            for annotation in annotations:
                own = features(annotation.get("features", {}))
                rows.add(annotation["start"], annotation["end"], own)
        id, metadata = str(record.get("id", "")), record.get("metadata")
        doc = DocumentBuilder(layers).build(record["text"], id=id, metadata=metadata)
        origin = Origin(
            id, str(record.get("source", "")), [name for name in names if name not in BLOCKS]
        )
        origin.names = {new: (old, None) for old, new in names.items()}
        return ExportedDocument.of(doc, origin)
