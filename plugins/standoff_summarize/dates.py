"""The order of documents in time, which every summariser uses."""

from standoff import Document


def date_of(doc: Document) -> str:
    """Give a document's `date` as text that sorts by time, or an empty string if it has none."""
    return str(doc.metadata.get("date") or "")


def oldest_first(doc: Document) -> tuple[bool, str]:
    """Give a sort key that puts the oldest document first, and undated ones last."""
    return not date_of(doc), date_of(doc)
