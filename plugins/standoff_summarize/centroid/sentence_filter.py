"""The text units that no summary takes (Saggion and Gaizauskas 2004, section 2.1)."""

import re
from collections.abc import Iterator

import numpy as np

from standoff import Document, Processor
from standoff_summarize import exclusions
from standoff_text import is_word

SECTION_NUMBER = re.compile(r"^\W*(?:\d+(?:\.\d+)*\.?\s+)?")


class SentenceFilter(Processor):
    """Say why a sentence may not be chosen.

    It is a `heading`, in a `section` that is left out, a `quotation` without its speaker, or has
    `no words`. One in a `table`, `note`, `code` or `quoted mail` is chosen only if no other can be.
    """

    reads = ("Sentence", "Heading?", "Heading.level?", *exclusions.SET_APART_READS)
    writes = ("Sentence.excluded",)

    sections: tuple[str, ...] = (
        "References",
        "Bibliography",
        "Acknowledgements",
        "Acknowledgments",
    )
    """The headings of sections to leave out, with subsections. Case and numbers are ignored."""

    def process(self, doc: Document) -> None:
        """Mark the excluded sentences."""
        sentences = doc["Sentence"]
        reasons = exclusions.set_apart(sentences)
        spans = np.column_stack([sentences.starts, sentences.ends])
        quoted = exclusions.lacks_speaker(doc.text, spans, exclusions.quoted_spans(doc.text))
        for row, text in enumerate(sentences.texts()):
            if not is_word(text):
                reasons[row] = "no words"
            elif quoted[row]:
                reasons[row] = "quotation"
        for section in self._excluded_sections(doc):
            for sentence in sentences.within(section):
                reasons[sentence.ordinal] = "section"
        for rows in sentences.slices(doc["Heading"]) if "Heading" in doc else ():
            reasons[rows] = ["heading"] * len(reasons[rows])
        sentences.set_column("excluded", reasons)

    def _excluded_sections(self, doc: Document) -> Iterator[tuple[int, int]]:
        names = set(map(_section_name, self.sections))
        start, depth = None, 0
        for heading in doc["Heading"] if names and "Heading" in doc else ():
            level = heading.get("level", 1)
            if start is not None and level <= depth:
                yield start, heading.start
                start = None
            if start is None and _section_name(heading.text) in names:
                start, depth = heading.start, level
        if start is not None:
            yield start, len(doc.text)


def _section_name(heading: str) -> str:
    return " ".join(SECTION_NUMBER.sub("", heading).casefold().split()).rstrip(":.")
