"""Score the gender guess on DUC 2004 task 5, and profiles on the TAC clusters about one person.

Usage: python -m benchmarks.accuracy_profiles DATA
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.harness import command

import standoff
from standoff.api import read_items

WOMEN = {"d148g", "d164g", "d173g", "d176g", "d187a", "d192f", "d195d"}
"""The task 5 clusters about a woman; the rest are about a man. These are model-labelled."""

PIPELINES = ("summarize-profile", "summarize-profile-generic", "summarize-profile-simple")


def main(data: Path) -> None:
    """Print how many guesses are right, neutral and wrong, and then a table of ROUGE scores."""
    profile, guesses = standoff.load("summarize-profile"), Counter[str]()
    for cluster in read_items(data / "summaries" / "duc2004-task5.jsonl"):
        guess = profile(cluster).records("KeyPerson")[0]["gender"]
        truth = "female" if cluster.id in WOMEN else "male"
        guesses["right" if guess == truth else "neutral" if guess == "neutral" else "wrong"] += 1
    print("Gender:", ", ".join(f"{guesses[kind]} {kind}" for kind in ("right", "neutral", "wrong")))

    options = [f"--pipeline={name}" for name in PIPELINES]
    people = data / "summaries" / "person.jsonl"
    print(command("evaluate", "summaries", people, "--words=100", "--store=:memory:", *options))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
