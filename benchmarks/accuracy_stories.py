"""How well `--group-by story` recovers the clusters of a data set from its shuffled documents.

Usage: accuracy_stories.py DATA [SET...]
"""

import random
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb
from pathlib import Path
from statistics import mean

from benchmarks.harness import clusters

from standoff import Cluster, Document
from standoff_summarize.stories.grouping import group_by_story
from standoff_summarize.stories.story_check import StoryCheck

SETS = ("tac2009-a", "tac2010-a", "duc2003-task3", "duc2004-task2")
SIZES = (1, 1, 1, 2, 3, 5, 8)
"""The sizes of the stories in a mixed folder, where many have one article."""


def adjusted_rand_index(labels: Sequence[tuple[Hashable, Hashable]]) -> float:
    """Score two labellings of the same things (Hubert and Arabie 1985)."""

    def pairs(values: Iterable[Hashable]) -> int:
        return sum(comb(count, 2) for count in Counter(values).values())

    first, second = map(pairs, zip(*labels, strict=True))
    expected = first * second / comb(len(labels), 2)
    return (pairs(labels) - expected) / ((first + second) / 2 - expected)


def recovered(topics: Sequence[Sequence[Document]], chance: random.Random) -> float:
    """Shuffle the documents of some topics, group them, and score the result."""
    documents = [doc for topic in topics for doc in topic]
    chance.shuffle(documents)
    stories = group_by_story(documents)
    return adjusted_rand_index([(doc.source, story.id) for story in stories for doc in story])


def noticed(documents: Sequence[Document]) -> bool:
    """Tell whether some documents get the notice that they are unrelated."""
    StoryCheck().process(cluster := Cluster(documents))
    return bool(cluster.notices)


def main(data: Path, names: Sequence[str]) -> None:
    """Print a row for each set."""
    print("| Set | Whole set | Mixed folder | One cluster split | Notice, one | Notice, two |")
    for name in names:
        chance, topics = random.Random(0), []
        for cluster in clusters(data, name):
            records = cluster["documents"]
            topics.append(
                [Document(r.pop("text"), source=cluster["id"], metadata=r) for r in records]
            )
        whole = recovered(topics, chance)
        mixed = mean(
            recovered([topic[: chance.choice(SIZES)] for topic in topics], chance) for _ in range(5)
        )
        split = sum(len(group_by_story(topic)) > 1 for topic in topics)
        one = sum(map(noticed, topics))
        two = sum(noticed(topic + topics[n - 7]) for n, topic in enumerate(topics))
        counts = " | ".join(f"{count} of {len(topics)}" for count in (split, one, two))
        print(f"| {name} | {whole:.3f} | {mixed:.3f} | {counts} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:] or SETS)
