"""The names that the XML reader imports."""

from typing import Any

from standoff import Document
from standoff.io import DocumentBuilder
from standoff.io import Rows as Rows


def annotated(text: str, layers: dict[str, Rows], **options: Any) -> Document:
    """Build a document."""
    return DocumentBuilder(layers).build(text, **options)
