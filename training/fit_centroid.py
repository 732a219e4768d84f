"""Choose the settings of `summarize-centroid` on the tuning sets, one setting at a time.

Usage: python -m training.fit_centroid DATA
"""

import sys
from pathlib import Path
from statistics import mean
from typing import Any

import standoff
from standoff.api import read_items
from standoff_evaluate.rouge import rouge

SETS = ("tac2009-a", "tac2010-a", "duc2003-task2-disjoint", "duc2003-task3")
BYTES = 665
CHOICES: dict[str, list[Any]] = {
    "tfidf.tf": ["count", "log"],
    "tfidf.idf": ["global", "local"],
    "centroid.balanced": [False, True],
    "tfidf.lead": [10, 5, 20],
    "sentence-scorer.weights": [
        {"centroid_similarity": 1, "lead_similarity": lead, "position": position}
        for lead in (0.2, 0.1, 0.05)
        for position in (0.2, 0.1, 0.05)
    ],
}
"""The search starts from the first of each."""


def main(data: Path) -> None:
    """Print the recall of each trial, and then the best settings."""
    files = [data / "summaries" / f"{name}.jsonl" for name in SETS]
    clusters = list(read_items(files))
    store = standoff.open_store(":memory:")  # so that each document is parsed once

    def merit(settings: dict[str, Any]) -> float:
        summaries = standoff.summarize_each(
            clusters, bytes=BYTES, pipeline="summarize-centroid", settings=settings, store=store
        )
        scores = [
            rouge(summary.text, cluster.metadata["references"], bytes=BYTES, measures=("1", "2"))
            for summary, cluster in zip(summaries, clusters, strict=True)
        ]
        one, two = (100 * mean(score[n].recall for score in scores) for n in ("1", "2"))
        print(f"{one:.2f} {two:.2f} {list(settings.values())}", flush=True)
        return one + 2 * two

    best = {name: values[0] for name, values in CHOICES.items()}
    highest = merit(best)
    for name in [*CHOICES, *list(CHOICES)[-2:]]:  # the last two depend on each other
        for value in CHOICES[name]:
            if value != best[name] and (found := merit(trial := {**best, name: value})) > highest:
                best, highest = trial, found
    print(best)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
