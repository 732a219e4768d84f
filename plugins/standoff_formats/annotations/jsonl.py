"""Standoff's own form, which loses nothing: a document with all its layers on each line."""

from collections.abc import Iterable
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, StandoffError
from standoff.model import Part, Ref, map_refs, ref_to_json, refs_from_json
from standoff_formats.annotations.building import Rows, annotated, well_formed
from standoff_formats.annotations.listing import feature_rows, offsets, values_of
from standoff_formats.annotations.sets import BLOCKS, layer_name, sets_and_types

VERSION = 1


class JsonLinesExporter(Exporter):
    """One JSON Lines file with every document, layer, record and reference."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.jsonl`."""
        with out.path("documents.jsonl").open("wb") as lines:
            for doc in documents:
                lines.write(orjson.dumps(_record(doc), option=orjson.OPT_APPEND_NEWLINE))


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
        return annotated(record["text"], layers, id=id, metadata=metadata)


def _record(doc: Document) -> dict[str, Any]:
    parts = [table.whole() for table in doc.tables.values()]
    return {
        "standoff": VERSION,
        "id": doc.id,
        "source": doc.source,
        "metadata": doc.metadata,
        "text": doc.text,
        "layers": {part.layer: _annotations(part) for part in parts if part.spans is not None},
        "records": {part.layer: _features(part) for part in parts if part.spans is None},
    }


def _annotations(part: Part) -> list[dict[str, Any]]:
    rows = zip(*offsets(part), _features(part), strict=True)
    return [{"start": start, "end": end, "features": features} for start, end, features in rows]


def _features(part: Part) -> list[dict[str, Any]]:
    columns = {name: values_of(column, ref_to_json) for name, column in part.columns.items()}
    return feature_rows(columns, part.size)
