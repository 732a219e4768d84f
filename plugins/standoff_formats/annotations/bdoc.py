"""bdocjs, the JSON form of gatenlp and of GATE's Format_Bdoc plugin."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import itemgetter
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, InputFile, Reader
from standoff.io import Origin, Rows
from standoff_formats.annotations.errors import well_formed
from standoff_formats.annotations.gate_sets import GATE_ID, GateLayer, gate_sets
from standoff_formats.annotations.listing import feature_rows
from standoff_formats.annotations.origins import built_with_origin
from standoff_formats.annotations.sets import layer_name
from standoff_formats.json_values import collection_paused, parse_json

FIRST_KEY = re.compile(r'\{\s*"(annotation_sets|name|text|features|offset_type)"')


class BdocReader(Reader):
    """A gatenlp document in JSON."""

    suffixes = (".bdocjs", ".bdocjson")

    def recognises(self, file: InputFile) -> bool:
        """Know one that goes by the name of plain JSON."""
        is_json = file.suffix in ("", ".json") and bool(FIRST_KEY.match(file.head))
        return is_json and '"annotation_sets"' in file.head

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        yield _document(file)


class BdocExporter(Exporter):
    """A gatenlp document in JSON for each document."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.bdocjs`."""
        out.write_each(documents, lambda doc: {".bdocjs": _bdoc(doc, out)})


@collection_paused()
def _document(file: InputFile) -> Document:
    bdoc = parse_json(file.text())
    with well_formed("bdocjs"):
        layers = {
            layer_name(name, type): rows
            for name, annotations in (bdoc.get("annotation_sets") or {}).items()
            for type, rows in _by_type(annotations.get("annotations") or ())
        }
        named = {"name": bdoc["name"]} if bdoc.get("name") else {}
        metadata = named | (bdoc.get("features") or {})
        in_java = bdoc.get("offset_type") == "j"
        return built_with_origin(bdoc["text"] or "", layers, metadata, utf16=in_java)


def _by_type(annotations: Iterable[dict[str, Any]]) -> Iterator[tuple[str, Rows]]:
    groups = defaultdict(list)
    for annotation in annotations:
        groups[annotation["type"]].append(annotation)
    for type, group in groups.items():
        starts, ends = list(map(itemgetter("start"), group)), list(map(itemgetter("end"), group))
        features = [annotation.get("features") or {} for annotation in group]
        ids = [annotation.get("id") for annotation in group]
        yield type, Rows(starts, ends, features, {GATE_ID: ids})


@collection_paused()
def _bdoc(doc: Document, out: ExportFolder) -> bytes:
    features = dict(doc.metadata)
    name = "" if doc.id.endswith(BdocReader.suffixes) else doc.id
    if features.get("name") and isinstance(features["name"], str):
        name = features.pop("name")
    sets, origin = gate_sets(doc, out.report_loss)
    bdoc = {
        "annotation_sets": {key: _set(key, layers) for key, layers in sets.items()},
        "text": doc.text,
        "features": features | {Origin.KEY: origin.to_text(doc)},
        "offset_type": "p",
        "name": name,
    }
    return orjson.dumps(bdoc)


def _set(name: str, layers: list[GateLayer]) -> dict[str, Any]:
    annotations = [
        {"type": type, "start": start, "end": end, "id": id, "features": features}
        for type, ids, starts, ends, columns in layers
        for id, start, end, features in zip(
            ids, starts, ends, feature_rows(columns, len(ids)), strict=True
        )
    ]
    next_id = max(max(layer.ids) for layer in layers) + 1
    return {"name": name, "annotations": annotations, "next_annid": next_id}
