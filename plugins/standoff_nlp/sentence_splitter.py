"""Sentences, by rule."""

from standoff import Document, Processor
from standoff_nlp.blocks import blocks


class SentenceSplitter(Processor):
    """Find sentences by rule."""

    reads = ("Token", "Paragraph?", "Heading?")
    writes = ("Sentence",)

    def process(self, doc: Document) -> None:
        """Add the sentences."""
        tokens, sentences = doc["Token"], doc.layer("Sentence")
        words = tokens.texts()
        for first, last in blocks(doc):
            ended = False
            for row in range(first, last):
                if ended and tokens.starts[row] > tokens.ends[row - 1]:
                    sentences.add(tokens.starts[first], tokens.ends[row - 1])
                    first, ended = row, False
                ended |= words[row] in (".", "!", "?", "。")
            sentences.add(tokens.starts[first], tokens.ends[last - 1])
