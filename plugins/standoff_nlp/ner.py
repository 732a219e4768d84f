"""Named entities."""

from standoff import Document
from standoff_nlp.blocks import pieces
from standoff_nlp.model_step import ModelStep, load


class Ner(ModelStep):
    """Find named entities."""

    reads = ("Token", "Token.norm?", "Sentence?", "Paragraph?", "Heading?")
    writes = ("Entity.label",)

    def process(self, doc: Document) -> None:
        """Add the entities."""
        nlp, tokens, first = load(self.model), doc["Token"], 0
        entities = doc.layer("Entity")
        for piece in nlp.get_pipe("ner").pipe(pieces(doc, nlp.vocab)):
            for span in piece.ents:
                start, end = tokens.starts[first + span.start], tokens.ends[first + span.end - 1]
                entities.add(start, end, label=span.label_)
            first += len(piece)
