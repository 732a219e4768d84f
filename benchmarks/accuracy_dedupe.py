"""Concept graphs, removal, news and near misses: `accuracy_dedupe.py DATA [PYRAMIDS]`."""

import json
import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import clusters

import standoff
from standoff.tasks.deduplication import CAUTION
from standoff_evaluate.concepts.baselines import clustering_baselines
from standoff_evaluate.concepts.comparison import compare, predict
from standoff_evaluate.concepts.pyramids import Pyramid, read_pyramids
from standoff_evaluate.concepts.scores import Scores, score

CAUTIONS = (0.4, 0.35, 0.32, 0.3, 0.25)


def show(system: str, scores: Scores) -> None:
    """Print one row of a table."""
    row = f"| {system} | {scores.link_f1:.3f} |"
    if scores.word_f1 is not None:
        row += f" {scores.word_f1:.3f} | {scores.words_removed:.1%} | {scores.units_lost:.2%} |"
    print(row, flush=True)


def on_pyramids(pyramids: list[Pyramid]) -> None:
    """Score the pipelines, lower cautions, and the most that clustering removes at small losses."""
    print("| System | Link F1 | Word F1 | Words removed | Units lost |")
    for system, scores in compare(standoff.load("dedupe"), pyramids).items():
        show(system, scores)
    settings = [("dedupe-lexical", {}), *(("dedupe", {CAUTION: caution}) for caution in CAUTIONS)]
    for name, setting in settings:
        pipeline = standoff.load(name, setting)
        predictions = [predict(pipeline, pyramid) for pyramid in pyramids]
        show(" ".join([name, *map(str, setting.values())]), score(pyramids, predictions))
    sweep = clustering_baselines(pyramids)
    for loss in (0, 0.01, 0.02):
        within = [scores for scores in sweep if scores.units_lost <= loss]
        if within:
            show(f"clustering, {loss:.0%} lost", max(within, key=lambda s: s.words_removed))


def on_pairs(path: Path) -> None:
    """Count the pairs of each label from which the default drops a sentence."""
    dropped, total = Counter(), Counter()
    with path.open(encoding="utf-8") as lines:
        for pair in map(json.loads, lines):
            total[pair["label"]] += 1
            dropped[pair["label"]] += bool(standoff.dedupe([pair["a"], pair["b"]]).removed)
    for label, count in sorted(total.items()):
        print(f"{path.stem}, {label}: {dropped[label]} of {count} ({dropped[label] / count:.2%})")


def on_news(data: Path) -> None:
    """Compare the words that the default drops with those in exact copies of sentences."""
    pipeline, words = standoff.load("dedupe"), Counter()
    for name in ("tac2009-a", "tac2010-a"):
        for row in clusters(data, name):
            documents = (
                standoff.Document(doc["text"], metadata={k: doc[k] for k in ("date", "title")})
                for doc in row["documents"]
            )
            result = standoff.Deduplication.of(pipeline(standoff.Cluster(documents)))
            for text, count in Counter(snippet.text for snippet in result.snippets).items():
                size = len(text.split())
                words.update(all=count * size, copied=(count - 1) * size)
            words.update(dropped=sum(len(removal.text.split()) for removal in result.removed))
    copied, dropped = (words[key] / words["all"] for key in ("copied", "dropped"))
    print(f"TAC: {dropped:.2%} dropped, {copied:.2%} in copies, {dropped / copied:.2f} times")


def main(data: Path, name: str = "duc2007-main") -> None:
    """Print every figure."""
    on_pyramids(read_pyramids([data / "pyramids" / name]))
    on_news(data)
    for pairs in ("paws-dev", "sick-train", "sick-dev"):
        on_pairs(data / "pairs" / f"{pairs}.jsonl")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
