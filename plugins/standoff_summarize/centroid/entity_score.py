"""The named entity module of Saggion and Gaizauskas (2004, section 2.1)."""

from collections import Counter

from standoff import Document, Processor


class EntityScore(Processor):
    """Score a sentence by the share of the document's entity mentions that name its entities."""

    reads = ("Sentence", "Entity?")
    writes = ("Sentence.entity_score",)

    def process(self, doc: Document) -> None:
        """Add the scores: all 0 in a document that has no entities."""
        sentences = doc["Sentence"]
        scores = [0.0] * len(sentences)
        if "Entity" in doc and len(entities := doc["Entity"]):
            names = [" ".join(name.casefold().split()) for name in entities.texts()]
            mentions = Counter(names)
            named = (set(names[rows]) for rows in entities.slices(sentences))
            scores = [sum(mentions[name] for name in each) / len(names) for each in named]
        sentences.set_column("entity_score", scores)
