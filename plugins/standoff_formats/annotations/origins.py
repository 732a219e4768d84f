"""The origin of an export, in formats that keep it among a document's metadata."""

from collections.abc import Mapping
from typing import Any

from standoff import Document
from standoff.io import DocumentBuilder, ExportedDocument, Origin, Rows


def built_with_origin(
    text: str, layers: Mapping[str, Rows], metadata: dict[str, Any], **options: Any
) -> Document:
    """Build a document. If its metadata holds an origin, that is taken out and attached."""
    stated = metadata.pop(Origin.KEY, None)
    doc = DocumentBuilder(layers).build(text, metadata=metadata, **options)
    return doc if stated is None else ExportedDocument.of(doc, Origin.from_text(stated))
