"""The mentions of the key entity, and CorefScore (Saggion and Gaizauskas 2004, section 3)."""

from pydantic import NonNegativeFloat

from standoff import Cluster, ClusterProcessor, StandoffError
from standoff_nlp.coreference import READS, find_person
from standoff_summarize.centroid.ranking import set_column
from standoff_summarize.centroid.sentence_scorer import normalised
from standoff_summarize.profile.counting import sentence_totals


class KeyPerson(ClusterProcessor):
    """Mark the names and pronouns of the cluster's `person`, and score sentences by them."""

    reads = READS
    writes = ("KeyMention.kind", "Sentence.coref_score", "KeyPerson.name", "KeyPerson.gender")
    languages = ("en",)

    key: NonNegativeFloat = 1.0
    """The weight of the name in full."""
    alias: NonNegativeFloat = 0.5
    """The weight of a surname or given name alone."""
    pronoun: NonNegativeFloat = 0.25
    """The weight of "he" or "she", in any case."""

    def process(self, cluster: Cluster) -> None:
        """Add the mentions, the scores and a record of the person."""
        asked = str(cluster.metadata.get("person") or "").strip()
        if not any(map(str.isalnum, asked)):
            raise StandoffError('a profile needs a person. Add --person "NAME".')
        person = find_person(cluster.documents, asked)
        if person.guessed:
            cluster.notices.append(f'Taking "{asked}" to mean "{person.name}".')
        cluster.add_record("KeyPerson", name=person.name, gender=person.gender.name.lower())
        weights = {"key": self.key, "alias": self.alias, "pronoun": self.pronoun}
        scores: list[float] = []
        for doc, mentions in zip(cluster, person.mentions, strict=True):
            starts, ends, kinds = zip(*mentions, strict=True) if mentions else ((), (), ())
            doc.add_layer("KeyMention", starts, ends, kind=kinds)
            scores += sentence_totals(doc, starts, [weights[kind] for kind in kinds])
        set_column(cluster, "coref_score", normalised(scores))
