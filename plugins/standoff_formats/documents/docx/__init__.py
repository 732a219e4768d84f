"""Word documents."""

from standoff_formats.documents.docx.reader import DocxReader as DocxReader
