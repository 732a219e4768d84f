"""GeneralProfileScore and SentScore (Saggion and Gaizauskas 2004, section 3)."""

from collections.abc import Sequence

from pydantic import NonNegativeFloat, PositiveFloat

from standoff import Cluster, ClusterProcessor
from standoff_summarize.profile.counting import sentence_totals
from standoff_summarize.ranking import column, set_column
from standoff_summarize.sentence_scorer import normalised


class ProfileScorer(ClusterProcessor):
    """Score each sentence that mentions the key person, by mentions, related terms and facets."""

    writes = ("Sentence.general_score", "Sentence.score")

    coref: PositiveFloat = 1.0
    """The weight of the mentions."""
    instance: NonNegativeFloat = 1.0
    """The weight of the instance profile. With 0, the step needs no `instance-profile`."""
    general: NonNegativeFloat = 1.0
    """The weight of the facets."""

    @property
    def reads(self) -> Sequence[str]:
        """The facets and the other two scores."""
        optional = "" if self.instance else "?"
        return ("Facet", "Sentence.coref_score", f"Sentence.instance_score{optional}")

    def process(self, cluster: Cluster) -> None:
        """Add the scores. A sentence without the person gets none, and so is never chosen."""
        facets = normalised(
            [n for doc in cluster for n in sentence_totals(doc, doc["Facet"].starts)]
        )
        mentions, terms = column(cluster, "coref_score"), column(cluster, "instance_score")
        scores = [
            self.coref * coref * (1 + self.instance * (instance or 0) + self.general * general)
            for coref, instance, general in zip(mentions, terms, facets, strict=True)
        ]
        set_column(cluster, "general_score", facets)
        set_column(cluster, "score", [score or None for score in scores])
