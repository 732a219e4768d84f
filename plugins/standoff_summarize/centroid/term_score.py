"""The term frequency module of Saggion and Gaizauskas (2004, section 2.1)."""

from standoff import Cluster, ClusterProcessor


class TermScore(ClusterProcessor):
    """Score a sentence by the sum of its terms' tf*idf, with tf counted in the whole document."""

    reads = ("Sentence", "Token.term", "Token.lemma_frequency", "Term.term", "Term.idf")
    writes = ("Sentence.term_score",)

    def process(self, cluster: Cluster) -> None:
        """Add the scores."""
        idfs = {record["term"]: record["idf"] for record in cluster.records("Term")}
        for doc in cluster:
            tokens, sentences = doc["Token"], doc["Sentence"]
            counted = zip(tokens.column("term"), tokens.column("lemma_frequency"), strict=True)
            weights = [frequency * idfs.get(term, 0.0) for term, frequency in counted]
            sentences.set_column("term_score", [sum(weights[n]) for n in tokens.slices(sentences)])
