"""The presentation step of Saggion and Gaizauskas (2004, section 3.1)."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from standoff import Annotation, Cluster, ClusterProcessor
from standoff_summarize.centroid import ranking
from standoff_summarize.dates import oldest_first


class SentenceOrder(ClusterProcessor):
    """Make the summary from the chosen sentences."""

    writes = tuple(f"Summary.{feature}" for feature in ("sentence", "score", "repeats"))

    by: Literal["date", "score"] = "date"
    """`date` puts the oldest document first, each in its own order. `score` puts the best first."""
    first: str | None = None
    """A numeric feature of `Sentence`. The chosen sentence with most of it opens the summary."""

    @property
    def reads(self) -> Sequence[str]:
        """The choice, and what orders it."""
        opening = [f"Sentence.{self.first}"] if self.first else []
        return ("Sentence.chosen", "Sentence.score", "Sentence.covered_by?", *opening)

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
            chosen.sort(key=lambda each: oldest_first(each.document))
        if chosen and (feature := self.first):
            opening = max(chosen, key=lambda sentence: sentence.get(feature, 0))
            chosen.sort(key=lambda sentence: sentence != opening)
        for each in chosen:
            cluster.add_record("Summary", sentence=each, score=each["score"], repeats=repeats[each])
