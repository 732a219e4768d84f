"""The sentence that should open a profile."""

from standoff import Cluster, ClusterProcessor
from standoff_summarize.profile.counting import sentence_totals
from standoff_summarize.profile.definitions import defining_sentences, marked_mentions


class ProfileOpening(ClusterProcessor):
    """Rate how well each sentence introduces the key person, for `sentence-order` to put first."""

    reads = ("KeyMention.kind", "Sentence.general_score")
    writes = ("Sentence.introduction",)

    def process(self, cluster: Cluster) -> None:
        """Give 2 for the name in full and 2 if it is defined there, and add the facets' score."""
        for doc in cluster:
            names = [mention for mention in marked_mentions(doc) if mention.kind == "key"]
            named = sentence_totals(doc, [name.start for name in names])
            defining, sentences = defining_sentences(doc, names), doc["Sentence"]
            sentences.set_column(
                "introduction",
                (
                    2 * bool(named[row]) + 2 * (row in defining) + facets
                    for row, facets in enumerate(sentences.column("general_score"))
                ),
            )
