"""Formats that hold text, with its paragraphs, headings and metadata."""
