"""Find the quotations in a text, by their marks."""

import re
from collections.abc import Iterator

CLOSERS = {
    "``": ("''", '"'),
    "''": ("''",),
    '"': ('"', "''", "”"),
    "“": ("”", '"'),
    "”": ("”",),
    "„": ("“", "”"),
    "«": ("»",),
    "»": ("«",),
    "「": ("」",),
}
"""The marks that can close each opening mark. Single quotes have rules of their own."""

PARAGRAPH_END = r"\n\s*\n"
SINGLE_OPENER = r"(?<![^\s(\[:—–])['‘`](?=[\w.…])(?!\d\d[s ,.])"  # but not '90s
MARK = re.compile(rf"``|''|[\"“”„«»「」]|{PARAGRAPH_END}|(?P<single>{SINGLE_OPENER})")
SINGLE_MARK = re.compile(
    rf"(?P<closer>(?<=[^\s'])['’](?![\w']))|{SINGLE_OPENER}|`|(?P<end>{PARAGRAPH_END}|\Z)"
)
OPENS_A_WORD = re.compile(r"(?<=\s)(?:''|\")\w")
STRAY_CLOSER = re.compile(r"(?<=[^\W\d]|[.,!?])(?:''|[\"”])(?!\w)")
INCHES = re.compile(r'(?<=\d)["”]|(?<=\d)\'\'')


def quotations(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each outermost quotation, with its marks, in text order.

    A quotation that is never closed runs to just past its paragraph's end, and one that was never
    opened from just before its paragraph's start, so that every offset at the edge lies strictly
    inside it. Offsets may therefore be -1 or `len(text) + 1`.
    """
    opener, start, free = "", 0, 0  # `free` is where the last paragraph or quotation ended
    for found in MARK.finditer(text):
        mark, at = found.group(), found.start()
        if at < free:
            continue
        closes = mark in CLOSERS.get(opener, ()) and not OPENS_A_WORD.match(text, at)
        if opener:
            if mark.isspace() or closes:
                yield start, found.end()
                opener, free = "", found.end()
        elif mark.isspace():
            free = found.end()
        elif found["single"]:
            if end := _single_quotation_end(text, at):
                yield at, end
                free = end
        elif STRAY_CLOSER.match(text, at):
            yield free - 1, found.end()
            free = found.end()
        elif mark in CLOSERS and not INCHES.match(text, at):
            opener, start = mark, at
    if opener:
        yield start, len(text) + 1


def _single_quotation_end(text: str, start: int) -> int | None:
    """Find the end of what a single quote opens. Give None for "'em" and for `code`.

    A mark after "s" may be a possessive, so it closes the quotation only if no surer mark does.
    """
    capital, possible = text[start + 1].isupper(), None
    for found in SINGLE_MARK.finditer(text, start + 1):
        if found["closer"]:
            if text[found.start() - 1] != "s":
                return found.end()
            possible = found.end()
        elif found["end"] is not None:
            runs_on = capital and text[start] != "`"
            return possible or (found.end() + (not found["end"]) if runs_on else None)
        elif not (capital and text[found.end() : found.end() + 1].islower()):
            return possible
    return None
