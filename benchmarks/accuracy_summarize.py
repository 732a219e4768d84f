"""The default summariser: ROUGE on the tune sets or DUC 2004 task 2, and answers on XQuAD.

Usage: python -m benchmarks.accuracy_summarize DATA [tune | questions | sumy | report]
"""

import json
import sys
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from benchmarks.harness import clusters, command
from training.fit_summarize import neutral
from training.summary_examples import NEWS, Record, annotated, asked, examples

from standoff import Document, Pipeline, Summary
from standoff_evaluate.rouge import rouge
from standoff_evaluate.summaries.scores import bootstrap
from standoff_nlp import Ner, Parser, SentenceSplitter, Tokenizer
from standoff_summarize.coverage.candidates import Candidates
from standoff_summarize.coverage.coverage_selector import CoverageSelector
from standoff_summarize.coverage.ngram_weights import NgramWeights
from standoff_summarize.coverage.query_models import CandidateEmbedder
from standoff_summarize.coverage.training import fit

FOLDS = 4


def fold(id: str) -> int:
    """Place a cluster by its id, so that `person` clusters fall with their TAC originals."""
    return zlib.crc32(id.encode()) % FOLDS


def show(name: str, summaries: Iterable[tuple[Record, str]], words: int | None = 100) -> None:
    """Print ROUGE-1 and ROUGE-2 with intervals: recall at a word limit, or else F1."""
    found = [
        rouge(text, each["references"], words=words, measures="12") for each, text in summaries
    ]
    cells = []
    for measure in "12":
        mean = bootstrap([each[measure].recall if words else each[measure].f1 for each in found])
        cells.append(f"{mean.mean:.2f} ({mean.low:.1f} to {mean.high:.1f})")
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def tune(data: Path, folder: Path) -> None:
    """Fit on three folds of all the tune sets, and summarise the fourth."""
    everything = list(examples(data))
    for held_out in range(FOLDS):
        training = [example for _, id, _, example in everything if fold(id) != held_out]
        features = list(training[0].columns)
        fit(training, features).save(folder / f"english{held_out}")
        fit(training, neutral(features)).save(folder / f"neutral{held_out}")

    def run(names: Sequence[str], key: str = "", weights: str = "english", **options: Any) -> Any:
        for record, documents_ in (pair for name in names for pair in annotated(data, name)):
            cluster = asked(documents_, **options, **({key: record[key]} if key else {}))
            NgramWeights(weights=folder / f"{weights}{fold(record['id'])}").process(cluster)
            CoverageSelector().process(cluster)
            yield record, Summary.of(cluster, "summarize", {}).text

    show("News: default", run(NEWS))
    show("News: --trim", run(NEWS, trim=True))
    show("News: language-neutral weights", run(NEWS, weights="neutral"))
    show("duc2006, 250 words: no query", run(["duc2006"], words=250), 250)
    for _, cluster in annotated(data, "duc2006"):
        CandidateEmbedder().process_batch(cluster.documents)
    show("duc2006, 250 words: --query", run(["duc2006"], "query", words=250), 250)
    show("person: --person", run(["person"], "person"))
    show("opinosis, 2 sentences, F1: default", run(["opinosis"], sentences=2), None)
    for words in (25, 100):
        show(f"opinosis, {words} words: default", run(["opinosis"], words=words), words)


def questions(data: Path) -> None:
    """Ask XQuAD's questions of each article and the next two, and then of those two alone."""
    lines = (data / "questions" / "xquad-half.jsonl").read_text("utf-8").splitlines()
    records = list(map(json.loads, lines))
    steps = Tokenizer(), SentenceSplitter(), Parser(keep_sentences=True), Ner(), Candidates()
    pipeline = Pipeline.of(*steps, CandidateEmbedder())
    articles = [
        pipeline(Document(each["text"], id=each["id"], metadata={"language": "en"}))
        for each in records
    ]

    def summary(docs: list[Document], question: str) -> Summary:
        cluster = asked(docs, query=question, sentences=1)
        CoverageSelector().process(cluster)
        return Summary.of(cluster, "summarize", {})

    found, refused = [], []
    for place, record in enumerate(records):
        others = [articles[(place + step) % len(articles)] for step in (1, 2)]
        for each in record["questions"]:
            given = summary([others[0], articles[place], others[1]], each["question"]).sentences
            at = each["answer"][0]
            found.append(any(s.document == record["id"] and s.start <= at < s.end for s in given))
            refused.append(not summary(others, each["question"]).sentences)
    print(f"| The answering sentence, of {len(found)} questions | {np.mean(found):.1%} |")
    print(f"| Nothing answers it, with the article left out | {np.mean(refused):.1%} |")


def sumy(data: Path) -> None:
    """Score each of sumy's methods on the reviews. ROUGE cuts its ranking at the word limit."""
    from benchmarks.sumy_peer import METHODS, ranked

    records = list(clusters(data, "opinosis"))
    for method in METHODS:
        best = [(r, ranked([doc["text"] for doc in r["documents"]], method, 20)) for r in records]
        show(f"2 sentences, F1: {method}", ((r, "\n".join(s[:2])) for r, s in best), None)
        for words in (25, 100):
            show(f"{words} words: {method}", ((r, "\n".join(s)) for r, s in best), words)


def report(data: Path) -> None:
    """Run the shipped pipeline on the set that guided no choice."""
    file = data / "summaries" / "duc2004-task2.jsonl"
    for length in (("--words", "100"), ("--words", "100", "--trim"), ("--bytes", "665")):
        options = ("--pipeline", "summarize", *length, "--store", ":memory:")
        print(command("evaluate", "summaries", file, *options))


if __name__ == "__main__":
    data, parts = Path(sys.argv[1]), sys.argv[2:] or ["tune", "questions", "sumy", "report"]
    with TemporaryDirectory() as scratch:
        jobs = {
            "tune": lambda data: tune(data, Path(scratch)),
            "questions": questions,
            "sumy": sumy,
            "report": report,
        }
        for part in parts:
            jobs[part](data)
