"""The JSON Lines of Prodigy. Its offsets are spaCy's, so they count code points."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import orjson

from standoff import Document, Exporter, ExportFolder, StandoffError
from standoff.io import Origin
from standoff.model import Ref
from standoff_formats.annotations.labelled.flat import FlatLabels
from standoff_formats.annotations.labelled.found import FoundLabels, has_keys, is_list_of, is_text
from standoff_formats.annotations.naming import ENTITY
from standoff_formats.annotations.sets import UNNAMED

SETS = {"accept": UNNAMED, "reject": "Rejected", "ignore": "Ignored"}
"""The set for each `answer`. What the annotator turned down must not pass for gold."""

PLACE = ("start", "end", "text", "token_start", "token_end")
"""The keys of a span that say where it is. All others become features."""


def take_labels(record: dict[str, Any]) -> FoundLabels | None:
    """Take the tokens, spans and relations out of a task. Its answer stays in it."""
    has_spans = is_list_of(record.get("spans"), has_keys("start", "end", "label"))
    answer = record.get("answer")
    answered = is_text(answer) and answer in SETS
    if not (has_spans or (answered and {"accept", "label", "_task_hash"} & record.keys())):
        return None
    found, set = FoundLabels("Prodigy"), SETS[record["answer"]] if answered else UNNAMED
    tokens = _take_tokens(record, found, set)
    spans: dict[tuple[Any, ...], Ref] = {}
    if has_spans or ("spans" not in record and tokens):
        found.builder.layer(f"{set}/{ENTITY}")
    for span in record.pop("spans") if has_spans else ():
        features = {key: value for key, value in span.items() if key not in PLACE}
        own = SETS.get(span.get("answer"), UNNAMED) if set == UNNAMED else set
        ref = found.span(span["start"], span["end"], features, span.get("text"), own)
        spans[span["start"], span["end"], span["label"]] = ref
        spans.setdefault((span["start"], span["end"]), ref)

    def argument(relation: dict[str, Any], side: str) -> Ref:
        """Find the span at one end of a relation, or else the token."""
        span = relation.get(f"{side}_span") or {}
        place = span.get("start"), span.get("end")
        ref = spans.get((*place, span.get("label"))) or spans.get(place)
        if ref is None and span and span.get("token_start") != span.get("token_end"):
            ref = spans[place] = found.span(*place, {"label": span.get("label")}, None, set)
        if ref := ref or tokens.get(relation[side]):
            return ref
        raise StandoffError(f'a relation refers to token {relation[side]}, which "tokens" lacks')

    if is_list_of(record.get("relations"), has_keys("head", "child")):
        for relation in record.pop("relations"):
            ends = argument(relation, "head"), argument(relation, "child")
            found.relation(*ends, relation.get("label"), set)
    chosen = record.pop("accept") if isinstance(record.get("accept"), list) else []
    if not chosen and answered and is_text(record.get("label")) and not spans:
        chosen = [record["label"]]
    for label in chosen:
        found.on_whole({"label": label}, set)
    found.reviewed = set == UNNAMED
    return found


def _take_tokens(record: dict[str, Any], found: FoundLabels, set: str) -> dict[int, Ref]:
    """Add the tokens that are not white space, and return them by their place in the list.

    A token's `text` is not compared with the document's: a word piece such as "##ing" differs.
    """
    if not is_list_of(record.get("tokens"), has_keys("start", "end", "text")):
        return {}
    return {
        place: found.builder.add(f"{set}/Token", token["start"], token["end"])
        for place, token in enumerate(record.pop("tokens"))
        if token["text"].strip()
    }


class ProdigyExporter(Exporter):
    """One JSON Lines file of tasks, each with tokens on which its spans fall."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.jsonl`."""
        with out.path("documents.jsonl").open("wb") as lines:
            for doc in documents:
                labels = FlatLabels(doc, out, "Prodigy")
                labels.report_unchosen(held=lambda name: name.rpartition("/")[2] == "Token")
                lines.write(orjson.dumps(_task(labels), option=orjson.OPT_APPEND_NEWLINE))


def _task(labels: FlatLabels) -> dict[str, Any]:
    doc, tokens = labels.doc, _tokens(labels)
    starts, ends = [token["start"] for token in tokens], [token["end"] for token in tokens]
    spans = []
    for start, end, label, _ in labels.spans:
        first = min(bisect_right(ends, start), len(tokens) - 1)
        last = max(first, bisect_left(starts, end) - 1)
        spans.append(
            {"start": start, "end": end, "token_start": first, "token_end": last, "label": label}
        )
    task = {"id": doc.id, "text": doc.text, "tokens": tokens, "spans": spans}
    if labels.has_relations:
        task["relations"] = [
            {
                "head": spans[first]["token_end"],
                "child": spans[second]["token_end"],
                "head_span": spans[first],
                "child_span": spans[second],
                "label": label,
            }
            for first, second, label in labels.relations
        ]
    if labels.has_categories:
        task["accept"] = labels.categories
    return task | {"meta": doc.metadata, Origin.KEY: labels.origin.to_text(doc)}


def _tokens(labels: FlatLabels) -> list[dict[str, Any]]:
    """Prodigy shows only tokens, so white space other than one space after a word is one too."""
    text, tokens = labels.doc.text, list[dict[str, Any]]()
    edges = [0, *(edge for word in labels.words() for edge in word), len(text)]
    for place, (start, end) in enumerate(pairwise(edges)):
        if place % 2 == 0 and tokens and text.startswith(" ", start, end):
            tokens[-1]["ws"], start = True, start + 1
        if start < end:
            token = {"text": text[start:end], "start": start, "end": end}
            tokens.append(token | {"id": len(tokens), "ws": False})
    return tokens
