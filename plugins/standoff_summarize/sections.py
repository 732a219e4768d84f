"""The sections of a document, found by their headings."""

import re
from collections.abc import Callable

from standoff import Document

SECTION_READS = ("Heading?", "Heading.level?")
"""What a processor declares to call `sections`."""

SECTION_NUMBER = re.compile(r"^\W*(?:(?:\d+(?:\.\d+)*\.?|[IVX]+\.)\s+)?")


def section_name(heading: str) -> str:
    """Normalise a heading for comparison: "7.1 Related  Work:" gives "related work"."""
    return " ".join(SECTION_NUMBER.sub("", heading).casefold().split()).rstrip(":.")


def sections(doc: Document, is_wanted: Callable[[str], bool]) -> list[tuple[int, int]]:
    """Give the span of each section whose `section_name` passes a test, subsections included."""
    if "Heading" not in doc:
        return []
    spans, start, depth = [], None, 0
    for heading in doc["Heading"]:
        level = heading.get("level", 1)
        if start is not None and level <= depth:
            spans.append((start, heading.start))
            start = None
        if start is None and is_wanted(section_name(heading.text)):
            start, depth = heading.start, level
    return spans if start is None else [*spans, (start, len(doc.text))]
