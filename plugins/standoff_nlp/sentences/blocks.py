"""Paragraphs, headings, list items and lines of forms: the stretches that no sentence crosses.

A line break is either its writer's or a hard wrap. A wrap falls only where the next word would not
fit, so a line that is much shorter than its neighbours was ended on purpose.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from standoff import Document
from standoff_nlp.sentences.conventions import Conventions

STRUCTURE = ("Paragraph?", "Heading?")
"""What a step reads in order to find blocks."""

LINE = re.compile(r"([^\r\n\x0b\x85\u2028]*)(?:\r\n|.|$)", re.DOTALL)
LINE_END = re.compile(r"[\r\n\x0b\x85\u2028]")
PARAGRAPH_SEPARATOR = re.compile("\u2029")
ENDED = re.compile(r"""[.!?:;…。！？]["'”’»)\]]*$""")
FULL_STOP = re.compile(r"""[.!?…。！？]["'”’»)\]]*$""")
PROSE = re.compile(rf"{FULL_STOP.pattern}|[a-z]{{3}}[.!?]\s|[。，،]")
"""A sign of running text: the end of a sentence, or a Chinese or Arabic comma."""

NUMBER = r"\(?(?:\d{1,3}(?:\.\d{1,2})*[.)]|[a-z]\)|[ivx]{1,4}\))|\[\d{1,3}\]|\[[ xX]\]"
ITEM = re.compile(rf"(?:[-*+–—]|{NUMBER})\s|[-*+–](?=\w)|\d{{1,2}}[.)](?=[^\W\d])")
COMPLETE = re.compile(r"#{1,6}\s|[-=_*~]{3,}$")
"""A Markdown heading, or a rule. The next line starts afresh."""

MARKED = re.compile(rf"[•◦▪▫●○■□☐☑☒✓✔‣⁃·|]|{COMPLETE.pattern}")
"""A line that starts a block wherever it stands."""

RECORD = re.compile(
    r"""[^\W\d][\w/#'’().-]{0,24}(?:[ ][\w/#'’().&-]{1,24}){0,3}[ ]?(?::(?:\s|$)|：|=)  # Fever: no
    |[A-Z][^.:;?]{1,80}+[:?]\s++\S{1,12}+(?:[ ]\S{1,12}+)?(?<=\w)$  # Do you smoke? Not now
    |[\[(<]?(?:\d{1,4}[-/.]\d\d?[-/.]\d{2,4}|(?:[A-Z][a-z]{2}[ ]+\d\d?[ ])?\d\d?:\d\d)  # a time
    |\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b
    |<\w+>[ ]|(?:\d{1,3}\.){3}\d""",
    re.VERBOSE,
)
"""The start of a line of a form, a chat or a log."""

COLUMN_GAP = re.compile(r"(?<=[^\s.:;,])(?:[ ]{3,}|[ ]*\t\s*)(?=[A-Z][\w ]{0,30}:\s)")
"""The space before a second field on one line of a form."""

NARROWEST, USUAL, WIDEST = 30, 50, 200
"""The characters in a line of wrapped text. `USUAL` is assumed where no line shows a wrap."""

SHORT_FIRST, SHORT_LAST = 0.7, 0.5
"""The share of the width below which a line is short, if it starts a sentence and if it does not.

Lines that were wrapped in a proportional font differ by up to a quarter in characters.
"""

LINES_AROUND = 4
"""How many lines on either side of a break show the width of the text."""


def layer_edges(doc: Document) -> list[int]:
    """Return the offsets at which a document's paragraphs and headings start and end."""
    layers = [doc[name] for name in ("Paragraph", "Heading") if name in doc]
    return [edge for layer in layers for edge in layer.starts.tolist() + layer.ends.tolist()]


def layout_edges(text: str, language: Conventions) -> list[int]:
    """Return the offsets at which the layout of a text starts a block, in no order."""
    edges = list(_line_breaks(text, language)) if LINE_END.search(text) else []
    if "\u2029" in text:
        edges += [separator.end() for separator in PARAGRAPH_SEPARATOR.finditer(text)]
    if "\t" in text or "   " in text:
        edges += [gap.end() for gap in COLUMN_GAP.finditer(text)]
    return edges


def _line_breaks(text: str, language: Conventions) -> Iterator[int]:
    """Yield the start of each line that does not merely continue the one before."""
    starts, lines = zip(*((m.start(), m[1].strip()) for m in LINE.finditer(text)), strict=True)
    in_list = in_record = under_label = False
    opened, previous = True, ""
    for number, line in enumerate(lines):
        if not line or not previous:
            breaks, ended, is_item = True, True, bool(ITEM.match(line))
        else:
            ended = bool(ENDED.search(previous[-8:]))
            is_item = bool(ITEM.match(line)) and (
                # A dash or a number can also fall at the start of a wrapped line.
                in_list
                or ended
                or len(previous) < NARROWEST
                or any(map(ITEM.match, lines[number + 1 : number + LINES_AROUND]))
            )
            breaks = bool(
                is_item
                or MARKED.match(line)
                or COMPLETE.match(previous)
                or _starts_record(lines, number, in_record, language)
                or (under_label and not in_list and _is_next_entry(previous, line, language))
                or _follows_short_line(lines, number, opened, language)
            )
        if breaks:
            yield starts[number]
            in_list, in_record = is_item, bool(RECORD.match(line))
            if in_record or not line:
                under_label = line.endswith(":") and len(line) < NARROWEST
        opened, previous = breaks or ended, line


def _starts_record(
    lines: Sequence[str], number: int, in_record: bool, language: Conventions
) -> bool:
    """Tell whether a line starts like a field or a log entry, and has a neighbour that does."""
    if not RECORD.match(lines[number]):
        return False
    if in_record and (RECORD.match(lines[number - 1]) or not lines[number][0].islower()):
        return True
    is_followed = any(map(RECORD.match, lines[number + 1 : number + 2]))
    return is_followed and not _is_unfinished(lines[number - 1], language)


def _is_next_entry(previous: str, line: str, language: Conventions) -> bool:
    """Tell whether a line under a label such as `Drugs:` is a further entry, even in lower case."""
    is_short = len(previous) < SHORT_FIRST * USUAL and not previous.endswith(",")
    goes_on = line.split(None, 1)[0] in language.starters or _is_unfinished(previous, language)
    return is_short and not goes_on


def _follows_short_line(
    lines: Sequence[str], number: int, opened: bool, language: Conventions
) -> bool:
    """Tell whether the line before left room for this one's first word.

    `opened` says whether the line before started a sentence.
    """
    previous, line = lines[number - 1], lines[number]
    is_lower = line[0].islower() or line[0] == "§"
    if (is_lower and len(previous) >= USUAL) or _is_unfinished(previous, language):
        return False
    above = list(takewhile(bool, reversed(lines[max(0, number - LINES_AROUND) : number])))
    near = [*reversed(above), *takewhile(bool, lines[number : number + LINES_AROUND])]
    width, filled = max(map(_columns, near)), _columns(previous) + len(line.split(None, 1)[0][:20])
    if is_lower or previous.endswith(","):
        is_list = _is_lower_case_list(near, language)
        is_greeting = opened and not is_lower and len(previous.split()) <= 3
        return (is_list or is_greeting) and filled < SHORT_LAST * max(width, USUAL * is_list)
    if width > WIDEST:
        return True
    if not _is_prose(near[len(above) - 1 :]) and not any(each[0].islower() for each in above[:-1]):
        width = max(width, USUAL)
        if opened and len(near) > len(above) + 1:  # in a list, the longest line is an item too
            filled = min(filled, _columns(line) + 1)
    return filled < (SHORT_FIRST if opened else SHORT_LAST) * width


def _is_prose(lines: Sequence[str]) -> bool:
    """Tell whether any line after the first goes on with a sentence or ends one."""
    return any(line[0].islower() or PROSE.search(line) for line in lines[1:])


def _is_lower_case_list(lines: Sequence[str], language: Conventions) -> bool:
    """Tell whether some lines, of which the first may be a heading, show no sign of being prose."""
    return (
        len(lines) > 2
        and all(line[0].islower() for line in lines[1:])
        and not any(FULL_STOP.search(line[-8:]) or _is_unfinished(line, language) for line in lines)
    )


def _is_unfinished(line: str, language: Conventions) -> bool:
    """Tell whether a line ends in a hyphen, or in a word such as `of` or `Dr.`."""
    word = line[-20:].rsplit(None, 1)[-1]
    if word.endswith("."):
        return language.never_ends(word[:-1])
    return word in language.linking or (word[-1] in "-&(" and word[-2:] != "--")


def _columns(line: str) -> int:
    """Estimate the width of a line. A Chinese, Japanese or Korean character takes two."""
    if line.isascii():
        return len(line)
    return len(line) + sum(character >= "\u2e80" for character in line[: WIDEST + 1])
