"""The sentence position module of Saggion and Gaizauskas (2004, section 2.1)."""

import re

from standoff import Document, Processor
from standoff_text import DATELINE_SENTENCES, skip_dateline

LETTER_OR_DIGIT = re.compile(r"[^\W_]")


class SentencePosition(Processor):
    """Number the sentences, and score their places in the document and in the paragraph.

    The i-th sentence of the body has the `position` 1/i. A heading, a dateline and a line with no
    words, such as a heading's underline, score 0.
    """

    reads = ("Sentence", "Paragraph?", "Heading?")
    writes = ("Sentence.index", "Sentence.position", "Sentence.paragraph_position")

    initial: float = 1.0
    """The score of a paragraph's first sentence."""
    middle: float = 0.25
    """The score of a sentence inside a paragraph."""
    final: float = 0.5
    """The score of the last sentence of a paragraph that has several."""

    def process(self, doc: Document) -> None:
        """Add the three values to every sentence."""
        sentences = doc["Sentence"]
        unscored = _heading_rows(doc) | _dateline_rows(doc) | _wordless_rows(doc)
        absolute, relative = [0.0] * len(sentences), [0.0] * len(sentences)
        body = [row for row in range(len(sentences)) if row not in unscored]
        for i, row in enumerate(body, 1):
            absolute[row] = 1 / i
        paragraphs = sentences.slices(doc["Paragraph"]) if "Paragraph" in doc else []
        for paragraph in paragraphs or [slice(None)]:
            rows = [row for row in range(len(sentences))[paragraph] if row not in unscored]
            for row in rows:
                relative[row] = self.middle
            if rows:
                relative[rows[-1]], relative[rows[0]] = self.final, self.initial
        sentences.set_column("index", range(1, len(sentences) + 1))
        sentences.set_column("position", absolute)
        sentences.set_column("paragraph_position", relative)


def _heading_rows(doc: Document) -> set[int]:
    """Find the sentences that start inside a heading."""
    slices = doc["Sentence"].slices(doc["Heading"]) if "Heading" in doc else []
    return {row for rows in slices for row in range(rows.start, rows.stop)}


def _dateline_rows(doc: Document) -> set[int]:
    """Find the opening sentences that are nothing but a dateline."""
    spans = zip(range(DATELINE_SENTENCES), doc["Sentence"], strict=False)
    return {row for row, span in spans if skip_dateline(doc.text, span.start) >= span.end}


def _wordless_rows(doc: Document) -> set[int]:
    """Find the sentences that have no letter or digit."""
    texts = doc["Sentence"].texts()
    return {row for row, text in enumerate(texts) if not LETTER_OR_DIGIT.search(text)}
