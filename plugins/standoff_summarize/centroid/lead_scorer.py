"""The baseline of the Document Understanding Conferences."""

from standoff import Cluster, ClusterProcessor
from standoff_summarize.dates import date_of


class LeadScorer(ClusterProcessor):
    """Rank the sentences of the most recent document first, in order, and then the next one's."""

    reads = ("Sentence",)
    writes = ("Sentence.score",)

    def process(self, cluster: Cluster) -> None:
        """Score each sentence by the inverse of its rank. Undated documents come last."""
        rank = 1
        for doc in sorted(cluster, key=date_of, reverse=True):
            sentences = doc["Sentence"]
            sentences.set_column("score", [1 / (rank + n) for n in range(len(sentences))])
            rank += len(sentences)
