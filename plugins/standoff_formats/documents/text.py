"""Plain text."""

from collections.abc import Iterator

from standoff import Document, Reader
from standoff.plain_text import plain_document
from standoff.reading import InputFile


class TextReader(Reader):
    """Plain text, kept as it is. Blank lines part paragraphs; an opening heading is the title."""

    suffixes = (".txt", ".text")

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        doc = plain_document(file.text())
        if "Heading" in doc and doc["Heading"][0].start < doc["Paragraph"][0].start:
            doc.metadata = {"title": doc["Heading"][0].text}
        yield doc
