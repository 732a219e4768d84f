"""A copy of some text and its place, which outlives the document."""

from dataclasses import dataclass

from standoff.model.layer import Annotation


@dataclass(frozen=True, slots=True)
class Passage:
    """A copy of a span: its text on one line, its document's id and source, and its offsets."""

    text: str
    document: str
    source: str
    start: int
    end: int

    @classmethod
    def of(cls, annotation: Annotation) -> "Passage":
        """Copy what an annotation covers."""
        doc, text = annotation.document, " ".join(annotation.text.split())
        return cls(text, doc.id, doc.source, annotation.start, annotation.end)
