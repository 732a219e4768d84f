"""JAPE grammars and ANNIE's application, beside GATE's own output. Usage: accuracy_gate.py DATA."""

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import standoff
from standoff import Document, Pipeline
from standoff.testing import apply
from standoff_gate.jape.step import Jape
from standoff_gate.jape.translation import Grammar
from standoff_gate.splitter import GateSplitter
from standoff_gate.tagger import GateTagger
from standoff_gate.tokenizer import GateTokenizer
from standoff_rules import Gazetteer

ENTITIES = ("Person", "Organization", "Location", "Date", "Address", "Money", "Percent", "Unknown")
NOT_COMPARED = {"category", "ortho_stop", "entry"}
"""The features of the tagger and of the OrthoMatcher, and one that GATE's gazetteer lacks."""

Page = tuple[str, list[dict[str, Any]]]


def small_grammars(data: Path) -> Iterator[str]:
    """Run each small grammar, and compare its annotations with GATE's, repeated ones too."""
    folder = data / "formats/jape/cases"
    (doc,) = standoff.read(folder / "input.xml")
    cases = list(map(json.loads, (folder / "expected.jsonl").read_text().splitlines()))
    agreeing = 0
    with TemporaryDirectory() as scratch:
        for case in cases:
            (path := Path(scratch, "main.jape")).write_text(case["grammar"])
            out = apply(Jape(grammar=path), doc)["Out"]
            found = sorted([one.start, one.end, one["rule"]] for one in out)
            agreeing += found == sorted(case["out"])
            if found != sorted(case["out"]):
                yield f"{case['id']} gives {found}, and GATE {case['out']}"
    yield f"{agreeing} of {len(cases)} small grammars give GATE's annotations."


def annie_rules(data: Path) -> Iterator[str]:
    """Read ANNIE's entity grammar, and count the rules that run as they are."""
    folder = data / "formats/jape/annie/NE"
    read = set()
    for main in ("main.jape", "main-twitter.jape", "gender.jape", "document_date.jape"):
        grammar = Grammar([folder / main])
        read.update(grammar.paths)
        left = {action.name for action in grammar.untranslated}
        rules, with_java = len(grammar.rules), len(set(grammar.with_java))
        yield (
            f"{main}: {rules - len(left)} of {rules} rules run as they are, "
            f"{with_java - len(left)} of the {with_java} with Java among them."
        )
        yield from (f"  {action}" for action in grammar.untranslated if main == "main.jape")
    yield f"{len(read)} of {len(list(folder.glob('*.jape')))} files parse."


def pages(data: Path) -> list[Page]:
    """Return the text of each regression page, with ANNIE's annotations."""
    paths = sorted((data / "formats/gate-xml/annie-regression").glob("*.bdocjs"))
    saved = [json.loads(path.read_text(encoding="utf-8")) for path in paths]
    return [(page["text"], page["annotation_sets"][""]["annotations"]) for page in saved]


def before_grammar(data: Path) -> Pipeline:
    """Return the steps that ANNIE runs before its entity grammar."""
    lists = data / "formats/gazetteer/annie/lists.def"
    gazetteer = Gazetteer(lists=[lists], boundaries="gate")
    return Pipeline.of(GateTokenizer(), gazetteer, GateSplitter(), GateTagger())


def entity_grammar(data: Path) -> Jape:
    """Return ANNIE's entity grammar, without the Java that has no translation."""
    main = data / "formats/jape/annie/NE/main.jape"
    return Jape(grammar=main, skip_java=[action.name for action in Grammar([main]).untranslated])


def _compared(
    title: str, docs: list[Document], expected: list[Page], layer: str, features: bool = False
) -> Iterator[str]:
    """Score one type by exact offsets, and perhaps by all features too."""

    def key(page: int, start: int, end: int, given: dict[str, Any]) -> tuple[Any, ...]:
        shown = {name: str(value) for name, value in given.items() if name not in NOT_COMPARED}
        return docs[page].text[start:end], page, start, *(sorted(shown.items()) if features else ())

    kind = layer.removeprefix("Amended")
    ours = Counter(
        key(page, one.start, one.end, one.features)
        for page, doc in enumerate(docs)
        for one in doc[layer]
    )
    theirs = Counter(
        key(page, one["start"], one["end"], one["features"])
        for page, (_, annotations) in enumerate(expected)
        for one in annotations
        if one["type"] == kind
    )
    both = (ours & theirs).total()
    score = 2 * both / (ours.total() + theirs.total())
    yield f"| {title} | {kind} | {theirs.total()} | {ours.total()} | {both} | {score:.3f} |"
    if "--differences" in sys.argv:
        yield f"  only here: {list(ours - theirs)}\n  only ANNIE's: {list(theirs - ours)}"


def _with_their_tags(docs: Iterable[Document], expected: list[Page]) -> list[Document]:
    """Give documents ANNIE's own tags and splits, so that only the grammar is compared."""
    copies = []
    for doc, (text, annotations) in zip(docs, expected, strict=True):
        tags = {a["start"]: a["features"]["category"] for a in annotations if a["type"] == "Token"}
        copies.append(copy := Document(text))
        for name in ("Token", "SpaceToken", "Lookup"):
            for one in doc[name]:
                tag = {"category": tags.get(one.start, one["category"])} if name == "Token" else {}
                copy.add(name, one.start, one.end, **one.features | tag)
        for split in (one for one in annotations if one["type"] == "Split"):
            copy.add("Split", split["start"], split["end"])
    return copies


def annie_pages(data: Path) -> Iterator[str]:
    """Run ANNIE's steps on the plain text of its regression pages."""
    expected, before, grammar = pages(data), before_grammar(data), entity_grammar(data)
    prepared = [before(Document(text)) for text, _ in expected]
    yield "| Steps | Type | ANNIE's | Here | Equal | F1 |\n|---|---|--:|--:|--:|--:|"
    for layer in ("Token", "SpaceToken", "Lookup"):
        yield from _compared("Before the grammar", prepared, expected, layer, features=True)
    number = Jape(grammar=data / "formats/jape/annie/NE/number.jape")
    docs = [apply(number, doc) for doc in prepared]
    for layer in ("Money", "Percent"):
        yield from _compared("number.jape", docs, expected, layer, features=True)
    for title, inputs in (
        ("main.jape", prepared),
        ("main.jape, with ANNIE's tags and splits", _with_their_tags(prepared, expected)),
    ):
        docs = [apply(grammar, doc) for doc in inputs]
        for layer in ("AmendedToken", "AmendedLookup"):
            yield from _compared(title, docs, expected, layer, features=True)
        for layer in ENTITIES:
            yield from _compared(title, docs, expected, layer)
    for layer in ENTITIES:
        yield from _compared("The same, before the OrthoMatcher", docs, _unmatched(expected), layer)


def _unmatched(expected: list[Page]) -> list[Page]:
    """Undo the OrthoMatcher, which gives an `Unknown` the type of a name that it resembles."""
    return [
        (text, [one | {"type": "Unknown"} if "NMRule" in one["features"] else one for one in found])
        for text, found in expected
    ]


if __name__ == "__main__":
    for check in (small_grammars, annie_rules, annie_pages):
        for line in check(Path(sys.argv[1])):
            print(line, flush=True)
