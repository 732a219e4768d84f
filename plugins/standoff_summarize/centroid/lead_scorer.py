"""The baseline of the Document Understanding Conferences."""

from standoff import Cluster, ClusterProcessor


class LeadScorer(ClusterProcessor):
    """Rank the sentences of the most recent document first, in order, and then the next one's."""

    reads = ("Sentence",)
    writes = ("Sentence.score",)

    def process(self, cluster: Cluster) -> None:
        """Score each sentence by the inverse of its rank."""
        rank = 1
        for doc in sorted(
            cluster, key=lambda doc: str(doc.metadata.get("date") or ""), reverse=True
        ):
            sentences = doc["Sentence"]
            sentences.set_column("score", [1 / (rank + n) for n in range(len(sentences))])
            rank += len(sentences)
