"""PDF, whose paragraphs, columns, tables and notes have to be told from where its words stand."""

from standoff_formats.documents.pdf.reader import PdfReader as PdfReader
