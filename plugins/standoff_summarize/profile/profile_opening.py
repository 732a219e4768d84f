"""The sentence that should open a profile."""

from standoff import Cluster, ClusterProcessor
from standoff_summarize.profile.definitions import defining_sentences, marked_mentions

EARLY = 50
"""A name that starts within this many characters of a sentence's start is taken as its topic."""


class ProfileOpening(ClusterProcessor):
    """Rate how well each sentence introduces the key person, for `sentence-order` to put first."""

    reads = ("KeyMention.kind", "Sentence.general_score")
    writes = ("Sentence.introduction",)

    def process(self, cluster: Cluster) -> None:
        """Add a point each for the name in full, for its coming early and for a definition."""
        for doc in cluster:
            names = [mention for mention in marked_mentions(doc) if mention.kind == "key"]
            sentences, defining = doc["Sentence"], defining_sentences(doc, names)
            facets = sentences.column("general_score")
            points = list(facets)
            for name in reversed(names):
                for sentence in sentences.covering((name.start, name.end)):
                    row, early = sentence.ordinal, name.start - sentence.start < EARLY
                    points[row] = facets[row] + 1 + early + (row in defining)
            sentences.set_column("introduction", points)
