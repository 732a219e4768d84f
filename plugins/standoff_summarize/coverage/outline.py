"""Where a document says what matters most, judged by its layout (after Edmundson 1969).

Several reports of one event show what matters by repeating it. A single paper, manual or court
decision does not, but its writer puts it at the top, under a heading such as "Conclusion", or in
a sentence such as "We hold that ...". Text from elsewhere is mostly detail that cannot stand alone.
"""

import re
from collections.abc import Sequence
from itertools import groupby

import numpy as np

from standoff import Layer
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.words import Flags, Floats, starts_run
from standoff_summarize.sections import section_name, sections
from standoff_text import stop_words

PARAGRAPH_START = 0.75
"""The factor on the depth of a sentence that opens a paragraph."""

ANNOUNCING = 0.25
"""The depth of the first sentence such as "We show that ...": above the lead, which has 1."""

SUMMARY = 0.25
"""The depth at which the first summary section starts. The next starts at twice that, and so on,
as a manual may have a hundred sections called "Description"."""

CONTENTS_LINE = re.compile(r"(?:\. ?){6}\s*\d")
"""The dots that lead to a page number in a table of contents."""

TITLE_PAGES = 3000
"""A table of contents that starts within so many characters has only title pages above it."""

LONGEST_HEADING = 4
"""A heading of more words names a subject, even if one of them is "licence" or "references"."""


def depths(candidates: Layer, sound: Flags, announcing: Sequence[bool]) -> Floats:
    """Give each candidate its depth: about how soon a reader who skims would come to it.

    The `sound` candidates are counted from 1. The count starts again in a section such as
    "Abstract" or "Order", and the `announcing` candidates are counted apart from the rest.
    """
    doc = candidates.owner
    depth: Floats = (np.cumsum(sound) - sound).astype(float)
    if "Paragraph" in doc:
        depth[starts_run(candidates.index_in(doc["Paragraph"]))] *= PARAGRAPH_START
    depth += 1
    starts = candidates.starts
    summaries = sections(doc, cues("summary_headings").__contains__)
    for number, span in enumerate(summaries, 1):
        first, last = np.searchsorted(starts, span)
        rows = first + np.flatnonzero(sound[first:last])
        depth[rows] = np.minimum(depth[rows], SUMMARY * number + np.arange(len(rows)))
    rows = np.flatnonzero(np.array(announcing, bool) & sound)
    depth[rows] = np.minimum(depth[rows], ANNOUNCING + np.arange(len(rows)))
    return depth


def boilerplate(candidates: Layer) -> Flags:
    """Tell which candidates are routine matter, and not the document's subject.

    They are on the title pages, or under a heading such as "Licence" or "How to contribute".
    """
    doc = candidates.owner
    edges = np.ravel([span for span in sections(doc, _is_routine) if span[0] > 0])  # 0 is the title
    is_in_section = np.searchsorted(edges, candidates.starts, "right") % 2 == 1
    return np.asarray(is_in_section | (candidates.starts < _end_of_title_pages(doc.text)))


def _is_routine(heading: str) -> bool:
    """Find "Licence" and "How to contribute", but not "Licence fees" or "Contact tracing"."""
    words = re.sub("[&,/]", " and ", heading).split()
    phrases = (" ".join(run) for _, run in groupby(words, stop_words("en").__contains__))
    is_listed = not cues("routine_headings").isdisjoint([heading, *phrases])
    return is_listed and len(words) <= LONGEST_HEADING


def _end_of_title_pages(text: str) -> int:
    """Give the offset of a table of contents near the top, or 0 if an abstract comes first."""
    contents = CONTENTS_LINE.search(text, 0, TITLE_PAGES)
    lines = text[: contents.start()].splitlines() if contents else []
    has_abstract = not cues("summary_headings").isdisjoint(map(section_name, lines))
    return contents.start() if contents and not has_abstract else 0
