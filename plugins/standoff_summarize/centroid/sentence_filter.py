"""The text units that no summary takes (Saggion and Gaizauskas 2004, section 2.1)."""

import numpy as np

from standoff import Document, Processor
from standoff_summarize import exclusions
from standoff_summarize.sections import SECTION_READS, section_name, sections
from standoff_text import is_word


class SentenceFilter(Processor):
    """Say why a sentence may not be chosen.

    It is a `heading`, in a `section` that is left out, a `quotation` without its speaker, or has
    `no words`. One in a `table`, `note`, `code` or `quoted mail` is chosen only if no other can be.
    """

    reads = ("Sentence", *SECTION_READS, *exclusions.SET_APART_READS)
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
        for section in sections(doc, set(map(section_name, self.sections)).__contains__):
            for sentence in sentences.within(section):
                reasons[sentence.ordinal] = "section"
        for rows in sentences.slices(doc["Heading"]) if "Heading" in doc else ():
            reasons[rows] = ["heading"] * len(reasons[rows])
        sentences.set_column("excluded", reasons)
