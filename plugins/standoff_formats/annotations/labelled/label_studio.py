"""The JSON of Label Studio: tasks, each with its data, annotations and predictions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, StandoffError
from standoff.io import Origin
from standoff.model import Ref
from standoff_formats.annotations.labelled.flat import FlatLabels
from standoff_formats.annotations.labelled.found import FoundLabels, has_keys, is_list_of, is_text
from standoff_formats.annotations.naming import CATEGORY, ENTITY, RELATION
from standoff_formats.annotations.sets import SIDE_SET, UNNAMED
from standoff_formats.markup import escaped, xml_bytes

CONFIGURATION = "label-config.xml"
LISTS = ("annotations", "completions", "predictions")
"""Where a task has results. Early versions called annotations completions."""

TEXT, SPANS, CHOICES = "text", "label", "category"
"""The names of the tags in the configuration that is exported."""


def take_labels(record: dict[str, Any], text_field: str | None) -> FoundLabels | None:
    """Turn a task into a plain record of its data, and return its labels."""
    lists = [key for key in LISTS if isinstance(record.get(key), list)]
    entries = [(key, entry) for key in lists for entry in record[key] if isinstance(entry, dict)]
    if not isinstance(record.get("data"), dict) or not lists:
        return _take_short_form(record)
    if not all(isinstance(entry.get("result"), list) for _, entry in entries):
        return None
    found, uses = FoundLabels("Label Studio"), Counter[str]()
    for key, entry in entries:
        kind = "Prediction" if key == "predictions" else "Annotation"
        kind = "Cancelled" if entry.get("was_cancelled") else kind
        uses[kind] += 1
        set = f"{kind}{uses[kind]}" if uses[kind] > 1 else kind
        _add_results(found, entry["result"], UNNAMED if set == "Annotation" else set)
    found.reviewed = uses["Annotation"] > 0
    targets = {result.get("to_name") for _, entry in entries for result in entry["result"]}
    if len(targets - {None}) > 1:
        raise StandoffError("it labels several fields of its data, and a document has one text")
    _flatten(record, text_field, targets)
    people = [entry.get("completed_by") for key, entry in entries if key != "predictions"]
    if any(people):
        record.setdefault("annotators", people)
    return found


def _flatten(record: dict[str, Any], text_field: str | None, targets: set[Any]) -> None:
    """Replace a task by its `id`, `meta` and `data`, with the labelled field renamed "text"."""
    data, kept = record["data"], {key: record[key] for key in ("id", "meta") if key in record}
    record.clear()
    record.update(kept | data)
    field = (text_field or "").removeprefix("data.")
    if not text_field and "text" not in data:
        texts = [key for key, value in data.items() if is_text(value) and key != Origin.KEY]
        field = texts[0] if len(texts) == 1 else next((key for key in texts if key in targets), "")
    if field in data:
        record[text_field or "text"] = record.pop(field)


def _take_short_form(record: dict[str, Any]) -> FoundLabels | None:
    """Read the export JSON-MIN, in which each tag's values stand beside the data, by its name."""
    is_value = has_keys("start", "end", "labels")
    keys = [key for key, value in record.items() if value and is_list_of(value, is_value)]
    if not keys and not {"annotation_id", "annotator"} <= record.keys():
        return None
    found = FoundLabels("Label Studio")
    results = [{"from_name": key, "value": value} for key in keys for value in record.pop(key)]
    _add_results(found, results, UNNAMED)
    if Origin.KEY in record:  # it has no relations, so to compare with it would delete them
        found.reviewed = False
    return found


def _add_results(found: FoundLabels, results: list[dict[str, Any]], set: str) -> None:
    """Add one annotation or prediction. Results that share an id describe one region."""
    found.builder.layer(f"{set}/{ENTITY}")
    regions: defaultdict[Any, list[dict[str, Any]]] = defaultdict(list)
    for place, result in enumerate(results):
        if result.get("type") == "relation":
            continue
        value = result["value"]
        # Spans in HTML, dialogues and time series count from somewhere other than the text.
        if "start" in value and not ("startOffset" in value or "instant" in value):
            regions[result.get("id", place), value["start"], value["end"]].append(result)
        else:
            _add_to_whole(found, result, set)
    by_id = {id: _add_region(found, region, set) for (id, _, _), region in regions.items()}
    for result in results:
        if result.get("type") != "relation":
            continue
        ends = result["from_id"], result["to_id"]
        if not all(id in by_id for id in ends):
            found.on_whole({"name": "relation", "value": result}, set, "Answer")
            continue
        pair = by_id[ends[0]], by_id[ends[1]]
        pairs = {"left": [pair[::-1]], "bi": [pair, pair[::-1]]}.get(result.get("direction", ""))
        for first, second in pairs or [pair]:
            for label in result.get("labels") or [None]:
                found.relation(first, second, label, set)


def _add_region(found: FoundLabels, results: list[dict[str, Any]], set: str) -> Ref:
    """Add a span for each label. What other tags say of the region becomes their features."""
    labelled = [(r, label) for r in results for label in r["value"].get("labels") or ()]
    shared = {
        r.get("from_name", "value"): _answer(r) for r in results if "labels" not in r["value"]
    }
    place = results[0]["value"]
    quoted = next((r["value"]["text"] for r in results if is_text(r["value"].get("text"))), None)
    refs = [
        found.span(place["start"], place["end"], shared | own, quoted, set)
        for own in [_features(r, label, SPANS) for r, label in labelled] or [{}]
    ]
    return refs[0]


def _add_to_whole(found: FoundLabels, result: dict[str, Any], set: str) -> None:
    """Add document labels. Any other answer is kept as it is, in the layer `Answer`."""
    value = result["value"]
    if "start" not in value and ("choices" in value or "taxonomy" in value):
        for label in value.get("choices") or map("/".join, value.get("taxonomy", ())):
            found.on_whole(_features(result, label, CHOICES), set)
    else:
        found.on_whole({"name": result.get("from_name"), "value": value}, set, "Answer")


def _features(result: dict[str, Any], label: Any, usual_tag: str) -> dict[str, Any]:
    tag = result.get("from_name")
    return {
        "label": label,
        "from_name": None if tag == usual_tag else tag,
        "score": result.get("score", result["value"].get("score")),
        "meta": result.get("meta") or None,
    }


def _answer(result: dict[str, Any]) -> Any:
    """Return what a tag such as Choices or TextArea says, without a list around one value."""
    key = {"textarea": "text"}.get(result.get("type", ""), result.get("type"))
    answer = result["value"].get(key, result["value"])
    return answer[0] if isinstance(answer, list) and len(answer) == 1 else answer


class LabelStudioExporter(Exporter):
    """One JSON file of tasks, and the labelling configuration that shows them."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `tasks.json` and `label-config.xml`."""
        used: dict[str, set[str]] = {ENTITY: set(), RELATION: set(), CATEGORY: set()}
        with out.path("tasks.json").open("wb") as tasks:
            tasks.write(b"[")
            for place, doc in enumerate(documents):
                tasks.write((b",\n" if place else b"\n") + orjson.dumps(_task(doc, out, used)))
            tasks.write(b"\n]\n")
        markup = xml_bytes("\n".join(_configuration(used)), out.report_loss)
        out.path(CONFIGURATION).write_bytes(markup.partition(b"\n")[2])  # it takes no declaration


def _task(doc: Document, out: ExportFolder, used: dict[str, set[str]]) -> dict[str, Any]:
    """Labels that a step wrote are a prediction, to review. Imported ones are an annotation."""
    labels = FlatLabels(doc, out, "Label Studio")
    sides = {found[0]: found[1] for found in map(SIDE_SET.match, doc.tables) if found}
    sides = {set: kind for set, kind in sides.items() if kind in ("Prediction", "Annotation")}
    labels.report_unchosen(held=lambda name: name.partition("/")[0] in sides)
    entries: dict[str, list[Any]] = {"Annotation": [], "Prediction": []}
    if names := labels.origin.layers:
        kind = "Annotation" if all("/" in name for name in names) else "Prediction"
        entries[kind].append({"result": list(_results(labels, used))})
    for set, kind in sides.items():
        if not any(name.startswith(f"{set}/") for name in names):
            side = FlatLabels(doc, out, "Label Studio", set)
            entries[kind].append({"result": list(_results(side, used))})
    origin = labels.origin.to_text(doc)
    return {
        "data": {"id": doc.id, TEXT: doc.text, "meta": doc.metadata, Origin.KEY: origin},
        "annotations": entries["Annotation"],
        "predictions": [{"model_version": "standoff", **each} for each in entries["Prediction"]],
    }


def _results(labels: FlatLabels, used: dict[str, set[str]]) -> Iterator[dict[str, Any]]:
    used[ENTITY].update(span.label for span in labels.spans)
    used[RELATION].update(relation.label for relation in labels.relations)
    used[CATEGORY].update(labels.categories)
    for place, (start, end, label, _) in enumerate(labels.spans):
        value = {"start": start, "end": end, "text": labels.doc.text[start:end], "labels": [label]}
        tags = {"from_name": SPANS, "to_name": TEXT, "type": "labels"}
        yield {"id": f"s{place}", **tags, "value": value}
    for first, second, label in labels.relations:
        ends = {"from_id": f"s{first}", "to_id": f"s{second}"}
        yield {**ends, "type": "relation", "direction": "right", "labels": [label]}
    if labels.categories:
        tags = {"from_name": CHOICES, "to_name": TEXT, "type": "choices"}
        yield {"id": "c", **tags, "value": {"choices": labels.categories}}


def _configuration(used: Mapping[str, set[str]]) -> Iterator[str]:
    def group(tag: str, attributes: str, item: str, values: set[str]) -> Iterator[str]:
        if values:
            yield f"  <{tag}{attributes}>"
            yield from (f'    <{item} value="{escaped(value)}"/>' for value in sorted(values))
            yield f"  </{tag}>"

    yield "<View>"
    yield from group("Relations", "", "Relation", used[RELATION])
    yield from group("Labels", f' name="{SPANS}" toName="{TEXT}"', "Label", used[ENTITY])
    yield f'  <Text name="{TEXT}" value="${TEXT}"/>'
    choices = f' name="{CHOICES}" toName="{TEXT}" choice="multiple"'
    yield from group("Choices", choices, "Choice", used[CATEGORY])
    yield "</View>\n"
