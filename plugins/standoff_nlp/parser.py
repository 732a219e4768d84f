"""Syntax and sentences."""

from standoff import Document
from standoff_nlp.blocks import pieces
from standoff_nlp.model_step import ModelStep, load


class Parser(ModelStep):
    """Find lemmas, parts of speech, dependencies and sentences."""

    reads = ("Token", "Token.norm?", "Paragraph?", "Heading?")
    writes = (*(f"Token.{f}" for f in ("lemma", "pos", "tag", "dep", "morph", "head")), "Sentence")

    def process(self, doc: Document) -> None:
        """Parse one document."""
        nlp, tokens, sentences = load(self.model), doc["Token"], doc.layer("Sentence")
        parsed, heads = [], []
        for piece in nlp.pipe(pieces(doc, nlp.vocab), disable=["ner"]):
            first = len(parsed)
            parsed += piece
            heads += [first + token.head.i for token in piece]
            for span in piece.sents:
                sentences.add(tokens.starts[first + span.start], tokens.ends[first + span.end - 1])
        for feature in ("lemma", "pos", "tag", "dep"):
            tokens.set_column(feature, [getattr(token, f"{feature}_") for token in parsed])
        tokens.set_column("morph", [str(token.morph) or None for token in parsed])
        tokens.set_links("head", tokens, heads)
