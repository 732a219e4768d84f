"""The presentation step of Saggion and Gaizauskas (2004, section 3.1)."""

from collections import defaultdict
from typing import Literal

from standoff import Annotation, Cluster, ClusterProcessor
from standoff.summary import SUMMARY
from standoff_summarize import ranking

UNDATED = "9999"
"""Sorts after every date."""


class SentenceOrder(ClusterProcessor):
    """Make the summary from the chosen sentences."""

    reads = ("Sentence.chosen", "Sentence.score", "Sentence.covered_by?")
    writes = tuple(f"{SUMMARY}.{feature}" for feature in ("sentence", "score", "repeats"))

    by: Literal["date", "score"] = "date"
    """`date` puts the oldest document first, each in its own order. `score` puts the best first."""

    def process(self, cluster: Cluster) -> None:
        """Add a record for each chosen sentence, with the sentences skipped as repeats of it."""
        sentences = ranking.sentences(cluster)
        repeats = defaultdict[Annotation, list[Annotation]](list)
        for sentence, covers in zip(sentences, ranking.column(cluster, "covered_by"), strict=True):
            for cover in covers or ():
                repeats[cover].append(sentence)
        chosen = [sentence for sentence in sentences if sentence["chosen"]]
        if self.by == "score":
            chosen.sort(key=lambda sentence: -sentence["score"])
        else:
            chosen.sort(key=lambda each: str(each.document.metadata.get("date") or UNDATED))
        for each in chosen:
            cluster.add_record(SUMMARY, sentence=each, score=each["score"], repeats=repeats[each])
