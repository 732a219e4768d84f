"""GATE's stand-off XML."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, count, pairwise
from typing import Any

from standoff import Document, Exporter, ExportFolder, InputFile, Reader, StandoffError
from standoff.io import Origin, Rows, Utf16
from standoff_formats.annotations.errors import well_formed
from standoff_formats.annotations.gate_sets import GATE_ID, GateLayer, gate_sets
from standoff_formats.annotations.java_values import STRING, WRAPPER, from_java, to_java
from standoff_formats.annotations.origins import built_with_origin
from standoff_formats.annotations.sets import layer_name
from standoff_formats.markup import (
    Element,
    escaped,
    is_xml_1_1,
    read_xml,
    root_name,
    with_controls,
    xml_bytes,
)


class GateXmlReader(Reader):
    """A document saved by GATE as XML."""

    def recognises(self, file: InputFile) -> bool:
        """Know it by its root element."""
        return root_name(file) == "GateDocument"

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        root = read_xml(file, controls=True)
        content = root.find("TextWithNodes")
        if content is None:
            raise StandoffError("it has no <TextWithNodes>, so it is not GATE XML")
        with well_formed("GATE XML"):
            # Nodes are placed by where they stand, since their ids need not be offsets.
            pieces = [content.text or "", *(node.tail or "" for node in content)]
            ids = (node.get("id") for node in content)
            nodes = dict(zip(ids, accumulate(map(len, pieces)), strict=False))
            text = with_controls("".join(pieces)) if is_xml_1_1(file) else "".join(pieces)
            metadata = _features(root.iterfind("GateDocumentFeatures/Feature"))
            doc = built_with_origin(text, _layers(root, nodes) | _relations(root), metadata)
        yield doc


class GateXmlExporter(Exporter):
    """A GATE XML file for each document."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.xml`."""
        out.write_each(
            documents, lambda doc: {".xml": xml_bytes("".join(_markup(doc, out)), out.report_loss)}
        )


def _layers(root: Element, nodes: dict[Any, int]) -> dict[str, Rows]:
    layers: defaultdict[str, Rows] = defaultdict(Rows)
    unused = count()  # the oldest files number no annotation, and GATE does so as it reads them
    for annotations in root.iterfind("AnnotationSet"):
        prefix = layer_name(annotations.get("Name", ""), "")
        for annotation in annotations:
            fields = dict(annotation.items())
            features = _features(annotation)
            features[GATE_ID] = int(fields["Id"]) if "Id" in fields else next(unused)
            start, end = nodes.get(fields["StartNode"]), nodes.get(fields["EndNode"])
            if start is None or end is None:
                raise StandoffError(f"line {annotation.sourceline}: its <Node> is not in the text")
            layers[prefix + fields["Type"]].add(start, end, features)
    return layers


def _relations(root: Element) -> dict[str, Rows]:
    """Keep GATE's relations as records, which name their members by `gate_id`."""
    records: defaultdict[str, Rows] = defaultdict(Rows)
    for relations in root.iterfind("RelationSet"):
        for relation in relations:
            data = relation.findtext("UserData")
            own = {
                "type": relation.get("Type"),
                "members": [int(id) for id in relation.get("Members", "").split(";") if id],
                "user_data": from_java(WRAPPER, data) if data else None,
                GATE_ID: int(relation.attrib["Id"]),
            }
            rows = records[layer_name(relations.get("Name", ""), "GateRelation")]
            rows.features.append(_features(relation.iterfind("Feature")) | own)
    return records


def _features(elements: Iterable[Element]) -> dict[str, Any]:
    features: dict[str, Any] = {}
    for feature in elements:
        name, value = feature[0].text or "", feature[1]
        class_name, text = value.get("className", STRING), with_controls(value.text or "")
        if class_name == STRING:
            features[name] = text
        else:
            features[name] = from_java(class_name, text, value.get("itemClassName"))
    return features


def _markup(doc: Document, out: ExportFolder) -> Iterator[str]:
    (sets, origin), text = gate_sets(doc, out.report_loss), doc.text
    edges = {
        edge for layers in sets.values() for layer in layers for edge in layer.starts + layer.ends
    }
    cuts = sorted(edges | {0, len(text)})
    nodes = dict(zip(cuts, Utf16(text).units(cuts), strict=True))
    yield '<GateDocument version="3">\n<GateDocumentFeatures>\n'
    features = {**doc.metadata, Origin.KEY: origin.to_text(doc)}
    yield from (_feature_column(name, [value])[0] for name, value in features.items())
    yield '</GateDocumentFeatures>\n<TextWithNodes><Node id="0"/>'
    yield from [f'{escaped(text[a:b])}<Node id="{nodes[b]}"/>' for a, b in pairwise(cuts)]
    yield "</TextWithNodes>\n"
    for name, layers in {"": sets.get("", []), **sets}.items():
        yield f'<AnnotationSet Name="{escaped(name)}">\n' if name else "<AnnotationSet>\n"
        yield from (_annotations(layer, nodes) for layer in layers)
        yield "</AnnotationSet>\n"
    yield "</GateDocument>\n"


def _annotations(layer: GateLayer, nodes: dict[int, int]) -> str:
    type = escaped(layer.type)
    features = [_feature_column(name, values) for name, values in layer.columns.items()]
    return "".join(
        f'<Annotation Id="{id}" Type="{type}" StartNode="{nodes[start]}" EndNode="{nodes[end]}">\n'
        f"{''.join(own)}</Annotation>\n"
        for id, start, end, *own in zip(layer.ids, layer.starts, layer.ends, *features, strict=True)
    )


def _feature_column(name: str, values: Sequence[Any]) -> list[str]:
    opening = f'<Feature><Name className="{STRING}">{escaped(name)}</Name>'

    def element(value: Any) -> str:
        if value is None:
            return ""
        class_name, text = to_java(value)
        return f'{opening}<Value className="{class_name}">{text}</Value></Feature>\n'

    repeated = lru_cache(maxsize=None)(element)
    return [repeated(value) if type(value) is str else element(value) for value in values]
