"""GeneralProfileScore and SentScore (Saggion and Gaizauskas 2004, section 3)."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field, NonNegativeFloat, PositiveFloat

from standoff import Cluster, ClusterProcessor
from standoff_summarize.centroid.ranking import EXCLUSION_READS, column, excluded, set_column
from standoff_summarize.centroid.sentence_scorer import normalised
from standoff_summarize.profile.counting import sentence_totals


class ProfileScorer(ClusterProcessor):
    """Score each sentence that mentions the key person, by mentions, related terms and facets."""

    writes = ("Sentence.general_score", "Sentence.score")

    coref: PositiveFloat = 1.0
    """The weight of the mentions."""
    instance: NonNegativeFloat = 3.0
    """The weight of the instance profile. With 0, the step needs no `instance-profile`."""
    general: NonNegativeFloat = 2.0
    """The weight of the facets."""
    floor: Annotated[float, Field(ge=0, le=1)] = 0.3
    """The share of the best score below which a sentence is not chosen, even if it would fit."""

    @property
    def reads(self) -> Sequence[str]:
        """The facets, the other two scores, and the faults that `candidates` finds."""
        instance = "Sentence.instance_score" + "?" * (not self.instance)
        flaws = ("Sentence.fault?", "Sentence.needs?", *EXCLUSION_READS)
        return ("Facet", "Sentence.coref_score", instance, *flaws)

    def process(self, cluster: Cluster) -> None:
        """Add the scores. A sentence with none, such as one without the person, is never chosen."""
        facets = normalised(
            [n for doc in cluster for n in sentence_totals(doc, doc["Facet"].starts)]
        )
        mentions, terms = column(cluster, "coref_score"), column(cluster, "instance_score")
        scores = [
            self.coref * coref * (1 + self.instance * (instance or 0) + self.general * general)
            for coref, instance, general in zip(mentions, terms, facets, strict=True)
        ]
        scores = [0 if why else score for score, why in zip(scores, excluded(cluster), strict=True)]
        flaws = zip(column(cluster, "fault"), column(cluster, "needs"), strict=True)
        whole = [0 if any(flaw) else score for score, flaw in zip(scores, flaws, strict=True)]
        scores = whole if any(whole) else scores
        least = self.floor * max(scores, default=0)
        set_column(cluster, "general_score", facets)
        set_column(
            cluster, "score", [score if score and score >= least else None for score in scores]
        )
