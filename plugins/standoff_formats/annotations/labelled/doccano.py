"""The JSON Lines of doccano. Its offsets are JavaScript's, so they count UTF-16 units."""

from collections.abc import Iterable
from itertools import count
from tempfile import TemporaryFile
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, StandoffError
from standoff.io import Origin, Utf16
from standoff_formats.annotations.labelled.flat import FlatLabels
from standoff_formats.annotations.labelled.found import FoundLabels, has_keys, is_list_of, is_text
from standoff_formats.annotations.naming import ENTITY
from standoff_formats.annotations.sets import UNNAMED

SPAN_KEYS = ("label", "labels", "entities")
CATEGORY_KEYS = ("label", "labels", "cats")
OVERLAP = "spans overlap, and doccano drops some unless the project allows that. See --layer"
_is_entity = has_keys("start_offset", "end_offset", "label")
_is_relation = has_keys("from_id", "to_id", "type")


def take_labels(record: dict[str, Any]) -> FoundLabels | None:
    """Take the spans and relations out of a record. Document labels stay in it too."""
    span_keys = [key for key in SPAN_KEYS if is_list_of(record.get(key), _is_span)]
    categories = [
        key for key in CATEGORY_KEYS if record.get(key) and is_list_of(record[key], is_text)
    ]
    if not span_keys and not categories:
        return None
    found, by_id = FoundLabels("doccano", utf16=True), {}
    for key in span_keys:
        found.builder.layer(f"{UNNAMED}/{ENTITY}")
        for span in record.pop(key):
            if isinstance(span, list):
                found.span(span[0], span[1], {"label": span[2]}, None)
                continue
            start, end, id = span.pop("start_offset"), span.pop("end_offset"), span.pop("id", None)
            by_id[id] = found.span(start, end, span, span.pop("text", None))
    if span_keys and is_list_of(record.get("relations"), _is_relation):
        for relation in record.pop("relations"):
            ends = relation["from_id"], relation["to_id"]
            if missing := [id for id in ends if id not in by_id]:
                raise StandoffError(f"a relation refers to entity {missing[0]}, which it lacks")
            found.relation(by_id[ends[0]], by_id[ends[1]], relation["type"])
    for label in (label for key in categories for label in record[key]):
        found.on_whole({"label": label})
    if "text" not in record and is_text(record.get("data")):  # as some versions name it
        record["text"] = record.pop("data")
    if record.get("Comments") == []:
        del record["Comments"]
    return found


def _is_span(value: Any) -> bool:
    if type(value) is not list:
        return _is_entity(value)
    return len(value) == 3 and {*map(type, value[:2])} <= {int, float} and is_text(value[2])


class DoccanoExporter(Exporter):
    """One JSON Lines file, in the shape of the kind of doccano project that its labels need."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.jsonl`. The shape is known only after the last document."""
        spans = relations = categories = False
        ids = count(1)  # doccano resolves them across the documents that it imports together
        with TemporaryFile(dir=out.path("spool").parent) as spool:
            for doc in documents:
                labels = FlatLabels(doc, out, "doccano")
                labels.report_unchosen()
                if labels.overlap():
                    out.report_loss(OVERLAP)
                spans, relations = spans or labels.has_spans, relations or labels.has_relations
                categories = categories or labels.has_categories
                record = _record(labels, [next(ids) for _ in labels.spans])
                spool.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            spool.seek(0)
            with out.path("documents.jsonl").open("wb") as lines:
                for line in spool:
                    record = _shaped(orjson.loads(line), spans, relations, categories)
                    lines.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))


def _record(labels: FlatLabels, ids: list[int]) -> dict[str, Any]:
    doc, units = labels.doc, Utf16(labels.doc.text)
    entities = []
    for id, span in zip(ids, labels.spans, strict=True):
        start, end = units.units([span.start, span.end])
        entities.append({"id": id, "label": span.label, "start_offset": start, "end_offset": end})
    return {
        "id": doc.id,
        "text": doc.text,
        "entities": entities,
        "relations": [
            {"from_id": ids[first], "to_id": ids[second], "type": label}
            for first, second, label in labels.relations
        ],
        "cats": labels.categories,
        "meta": doc.metadata,
        Origin.KEY: labels.origin.to_text(doc),
    }


def _shaped(record: dict[str, Any], spans: bool, relations: bool, cats: bool) -> dict[str, Any]:
    """Give a record the keys of the one kind of doccano project that holds these kinds of label.

    doccano treats any other key as metadata, and would export it again without the user's edits.
    """
    if not cats:
        del record["cats"]
    if relations:
        return record
    del record["relations"]
    triples = [[e["start_offset"], e["end_offset"], e["label"]] for e in record.pop("entities")]
    if cats and not spans:
        record["label"] = record.pop("cats")
    else:
        record["entities" if cats else "label"] = triples
    return record
