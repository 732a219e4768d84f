"""The concept graph of a cluster (sections 4.2 and 4.3)."""

from pydantic import Field

from standoff import Cluster, ClusterProcessor
from standoff_concepts.alignment.records import ALIGNMENT, read_alignments
from standoff_concepts.graph.concepts import build_concepts
from standoff_concepts.snippets import READS, read_snippets


class ConceptBuilder(ClusterProcessor):
    """Divide what snippets share into irreducible concepts, and mark the nuggets of each."""

    reads = (*READS, *ALIGNMENT)
    writes = ("Concept.label", "Concept.snippets", "Nugget.concept")

    threshold: float = Field(0.36, gt=0, le=1)
    """The chance of being shared from which a word enters an intersection."""

    def process(self, cluster: Cluster) -> None:
        """Add a `Concept` record for each concept. A nugget's `concept` is that record's number."""
        snippets, places = read_snippets(cluster)
        concepts = build_concepts(snippets, read_alignments(cluster, places), self.threshold)
        for number, concept in enumerate(concepts):
            labels = []
            for snippet, words in sorted(concept.items()):
                doc, pieces = places[snippet].annotation.document, places[snippet].fragments(words)
                doc.layer("Nugget").add_fragments(pieces, concept=number)
                labels.append(" ".join(doc.text[start:end] for start, end in pieces))
            cluster.add_record("Concept", label=" ".join(labels[0].split()), snippets=len(concept))
