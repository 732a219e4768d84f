"""Ten rules, beside the same ten in gatenlp's Pampac."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.gatenlp_peer import articles, as_gatenlp
from benchmarks.harness import Timing, command, cpu_time, timed
from gatenlp.pam.pampac import AddAnn, AnnAt, N, Pampac, Rule, Seq

import standoff
from standoff import Document
from standoff_rules.rules.rules import Rules

# At most one of these matches at a place, so the two engines must agree. `+` is a repetition.
RULES = {
    "noun-phrase": "pos=DET pos=ADJ+ pos=NOUN",
    "name": "pos=PROPN pos=PROPN+",
    "amount": "pos=NUM pos=NOUN",
    "price": "tag=$ pos=NUM+",
    "said": "pos=PRON lemma=say",
    "passive": "lemma=be tag=VBN",
    "infinitive": "tag=TO tag=VB",
    "modal": "tag=MD tag=VB",
    "place": "lemma=in pos=PROPN",
    "degree": "pos=ADV pos=ADJ",
}


def _tests(rule: str) -> Iterator[tuple[str, str, str]]:
    for test in rule.split():
        feature, value = test.removesuffix("+").split("=")
        yield feature, value, "+" * test.endswith("+")


def _rule_file(folder: Path) -> Path:
    rules = [
        {
            "name": name,
            "match": " ".join("Token[{}={}]{}".format(*test) for test in _tests(rule)),
            "write": "Phrase",
        }
        for name, rule in RULES.items()
    ]
    (path := folder / "rules.yaml").write_text(json.dumps({"scope": "document", "rules": rules}))
    return path


def _pampac() -> Pampac:
    def parser(feature: str, value: str, repeated: str) -> object:
        token = AnnAt("Token", features={feature: value})
        return N(token, min=1, max=50) if repeated else token

    rules = [
        Rule(
            Seq(*(parser(*test) for test in _tests(rule)), name="match"),
            AddAnn(name="match", type="Phrase", features={"rule": name}),
        )
        for name, rule in RULES.items()
    ]
    return Pampac(*rules, skip="longest", select="first")


def _side_by_side(job: str, docs: list[Document], rules: Rules) -> Timing:
    pampac, copies = _pampac(), [as_gatenlp(doc) for doc in docs]
    tokens = [copy.annset().with_type("Token") for copy in copies]
    ours: list[Document] = []

    def run_ours() -> None:
        ours[:] = [doc.view() for doc in docs]
        rules.process_batch(ours)

    def run_theirs() -> None:
        for copy, annotations in zip(copies, tokens, strict=True):
            pampac.run(copy, annotations, outset=copy.annset("Out"))

    seconds, peer = timed(run_ours, clock=cpu_time), timed(run_theirs, 1, clock=cpu_time)
    found = {(n, each.start, each.end) for n, doc in enumerate(ours) for each in doc["Phrase"]}
    theirs = {(n, a.start, a.end) for n, copy in enumerate(copies) for a in copy.annset("Out")}
    size = sum(map(len, tokens))
    note = f"{size / seconds:,.0f} tokens/s; {len(found & theirs)} of {len(found | theirs)} agree"
    return Timing(f"{job} ({size:,} tokens)", seconds, "Pampac", peer, note)


def measure(data: Path) -> Iterator[Timing]:
    """Time the rules alone, on documents that are annotated already."""
    annotate = standoff.load("annotate")
    docs = [annotate(doc) for doc in articles(data, 50_000)]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        rules = Rules(file=_rule_file(folder))
        yield _side_by_side("Ten rules, one article", docs[:1], rules)
        yield _side_by_side(f"Ten rules, {len(docs)} articles", docs, rules)
        pipeline, store = folder / "pipeline.yaml", folder / "store.db"
        pipeline.write_text("steps: [include: annotate, {use: rules, with: {file: rules.yaml}}]")
        with standoff.open_store(store) as opened:
            standoff.run("annotate", articles(data, 50_000), store=opened)
        seconds = timed(lambda: command("run", pipeline, "--stored", "--store", store), 1)
        yield Timing(f"Ten rules, {len(docs)} stored articles, command line", seconds)
