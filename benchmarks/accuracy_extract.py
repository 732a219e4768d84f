"""Score `times` as TempEval-3 did, and draw quantities and links between documents to be judged.

Usage: python -m benchmarks.accuracy_extract DATA [times | quantities | links] [SEED]
"""

import json
import random
import re
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

from benchmarks.coreference_corpora import gap
from benchmarks.harness import clusters

import standoff
from standoff import Annotation, Cluster, Document

PADDING = re.compile(r"(-XX)+$|(?<=^\d{3})X$|(?<=-W)0")
"""What AQUAINT's labels write in two ways: 1949-XX for 1949, 196X for 196, 2000-W7 for 2000-W07."""

NUMBER = re.compile(r"\d[\d,.]*|\b(two|three|four|five|six|seven|eight|nine|ten|dozen|\w+illion)\b")


def score_times(data: Path) -> None:
    """Print F1 for spans, and for values. A hit matches one gold expression that it overlaps."""
    for name in ("timebank", "aquaint"):
        gold = _records(data / "times" / f"{name}.jsonl")
        docs = _extracted([_document(each["text"], each["id"], each["date"]) for each in gold])
        spans = values = unpadded = total = 0
        for doc, record in zip(docs, gold, strict=True):
            free = list(doc["Time"])
            total += len(free) + len(record["times"])
            for time in record["times"]:
                near = [hit for hit in free if hit.start < time["end"] and time["start"] < hit.end]
                if near:
                    free.remove(near[0])
                    spans += 1
                    values += near[0]["value"] == time["value"]
                    unpadded += PADDING.sub("", near[0]["value"]) == PADDING.sub("", time["value"])
        span_f1, value_f1, lenient = (200 * count / total for count in (spans, values, unpadded))
        print(f"{name}: span F1 {span_f1:.1f}, value F1 {value_f1:.1f} ({lenient:.1f} unpadded)")


def draw_quantities(data: Path, seed: int) -> None:
    """Print 50 quantities from each of four genres, and 25 numbers that are in no annotation."""
    draw = random.Random(seed)
    for genre, texts in _genres(data).items():
        docs = _extracted(
            [_document(text, str(n)) for n, text in enumerate(draw.sample(texts, 12))]
        )
        quantities = [each for doc in docs for each in doc["Quantity"]]
        unmarked = [
            _in_context(doc, *found.span())
            for doc in docs
            for found in NUMBER.finditer(doc.text)
            if not any(doc[layer].overlapping(found.span()) for layer in ("Quantity", "Time"))
        ]
        print(f"# {genre}: {len(quantities)} quantities, {len(unmarked)} unmarked numbers")
        for each in draw.sample(quantities, 50):
            print(_in_context(each.document, each.start, each.end), *each.features.values())
        print("# Unmarked", *draw.sample(unmarked, min(25, len(unmarked))), sep="\n")


def draw_links(data: Path, seed: int) -> None:
    """Print 100 links, each of another identity, and 50 pairs that share a last word but no id."""
    draw = random.Random(seed)
    stories = draw.sample(list(clusters(data, "tac2010-a")), 30)
    records = [(story["id"], each) for story in stories for each in story["documents"]]
    docs = _extracted([_document(r["text"], f"{s}/{r['id']}", r["date"]) for s, r in records])
    uses: dict[str, dict[str, Annotation]] = defaultdict(dict)
    for doc in docs:
        for entity in doc["Entity"]:
            if identity := entity.get("identity"):
                uses[identity].setdefault(doc.id, entity)
    linked = [list(each.values()) for each in uses.values() if len(each) > 1]
    print(f"# {len(docs)} documents, {len(uses)} identities, {len(linked)} in several documents")
    for entities in draw.sample(linked, 100):
        print(_pair(*draw.sample(entities, 2)))
    by_last_word = defaultdict(list)
    for each in uses.values():
        first = next(iter(each.values()))
        by_last_word[first["label"], first["name"].split()[-1].lower()].append(first)
    apart = [draw.choice(list(combinations(same, 2))) for same in by_last_word.values() if same[1:]]
    print(f"# Kept apart, of {len(apart)} last words that several identities share")
    print(*(_pair(*pair) for pair in draw.sample(apart, 50)), sep="\n")


def _genres(data: Path) -> dict[str, list[str]]:
    """Give texts that were not read while the rules were written."""
    court = [each["text"] for each in _records(data / "sentences" / "court-decisions.jsonl")]
    snippets = [question.text for question in gap(data, "development")][500:]
    products = list(clusters(data, "opinosis"))[1::2]
    reviews = [" ".join(d["text"] for d in each["documents"]) for each in products]
    return {
        "news": [
            each["text"] for story in clusters(data, "duc2003-task3") for each in story["documents"]
        ],
        "court decisions": [
            part for text in court if (part := text[23_000:38_000].partition("\n")[2])
        ],
        "Wikipedia": ["\n\n".join(snippets[start::60]) for start in range(20, 60)],
        "reviews": [text[:8000] for text in reviews],
    }


def _records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def _document(text: str, name: str, date: str | None = None) -> Document:
    return Document(text, id=name, metadata={"language": "en", "date": date})


def _extracted(docs: list[Document]) -> Cluster:
    return standoff.load("extract")(Cluster(docs))


def _in_context(doc: Document, start: int, end: int, width: int = 30) -> str:
    left, right = doc.text[max(start - width, 0) : start], doc.text[end : end + width]
    return " ".join(f"{left}⟦{doc.text[start:end]}⟧{right}".split())


def _pair(*entities: Annotation) -> str:
    return " || ".join(
        f"{each.document.id.partition('/')[0]} {_in_context(each.document, each.start, each.end)}"
        for each in entities
    )


if __name__ == "__main__":
    folder, job, seed = Path(sys.argv[1]), [*sys.argv[2:], "times"][0], int([*sys.argv[3:], 0][0])
    if job == "times":
        score_times(folder)
    else:
        {"quantities": draw_quantities, "links": draw_links}[job](folder, seed)
