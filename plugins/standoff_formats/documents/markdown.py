"""Markdown, which is read as the HTML that it stands for, since it may hold HTML of its own."""

import re
from collections.abc import Iterator
from html import escape
from typing import Any

import pyromark
from pyromark import Options

from standoff import Document, InputFile, StandoffError
from standoff_formats.documents.html.text import (
    BLOCKS,
    MARKING,
    NOTE_ATTRIBUTE,
    PageText,
    parse_html,
)
from standoff_formats.documents.records import RecordReader
from standoff_formats.documents.rendering import render

PARSER = pyromark.Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_MATH
)
FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
MAX_FRONT_MATTER_DEPTH = 50

PRODUCT = re.compile(r"\*(?<=\d\*)\**+(?=\d)")
LONE_TILDE = re.compile(r"~(?<![~\\]~)(?!~)")
LONE_DOLLAR = re.compile(
    r"\\.|\$\$[^$`]{1,2000}\$\$|\$(?<!\w\$)(?=\S)[^$`\n]{0,200}[^\s$`]\$(?!\w)|(\$)"
)
"""Skips escapes and TeX, as GitHub finds it. Any other dollar sign is in the group."""

STAR, TILDE, DOLLAR = "\ufdd0", "\ufdd1", "\ufdd2"
"""Noncharacters that hide signs from the parser. It would read `2*3*4` as `234`, `~2~` as struck
text, and the start of `$5 (**$4**)` as a formula."""

TABLE = re.compile(r"\n *+(\|?+(?: *+:?-++:? *+\|)++(?: *+:?-++:?)?) *+\n((?:[^\n|]*+\|.*\n?)+)")
"""The line under a table's header, and the rows."""

INLINE_TAGS = {
    *BLOCKS,
    *MARKING - {"textarea"},
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em", "i"),
    *("img", "input", "ins", "kbd", "mark", "picture", "rp", "ruby", "s", "samp", "small", "span"),
    *("source", "strike", "strong", "tbody", "tfoot", "thead", "time", "tt", "u", "var", "wbr"),
    *("math", "mfrac", "mi", "mn", "mo", "mroot", "mrow", "msqrt", "msub", "msubsup", "msup"),
    "mtext",
}
"""The tags that are markup inside a paragraph. Any other, as in `List<String>`, is text."""

PAIRED_TAGS = ("s", "del", "strike", "sup", "sub")
"""These too are text if nothing closes them, since they would take the rest of the paragraph."""

TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)")
ELEMENTS = {
    "Paragraph": "p",
    "Item": "li",
    "TableHead": "thead",
    "TableRow": "tr",
    "TableCell": "td",
    "Table": "table",
    "BlockQuote": "blockquote",
    "Strikethrough": "s",
}
"""The HTML for the parser's tags. Emphasis and links change no text, so they need none."""

BREAKS = {"SoftBreak": "\n", "HardBreak": "<br>", "Rule": "<hr>"}
DOLLARS = {"InlineMath": "$", "DisplayMath": "$$"}


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document."""
    text, metadata = file.text().replace("\r\n", "\n").replace("\r", "\n"), {}
    if front := FRONT_MATTER.match(text):
        text, metadata = text[front.end() :], RecordReader(file).metadata(_fields(front[1]))
    if row := next(_overlong_rows(text), None):
        file.notice(
            f'the table row "{row[:40]}" has more cells than its header, and Markdown drops them.'
            r" Inside a cell, write a bar as \|."
        )
    hidden = LONE_TILDE.sub(TILDE, PRODUCT.sub(lambda stars: STAR * len(stars[0]), text))
    if "$" in hidden:
        hidden = LONE_DOLLAR.sub(lambda found: DOLLAR if found[1] else found[0], hidden)
    try:
        html = _Html(hidden).text().replace(STAR, "*").replace(TILDE, "~").replace(DOLLAR, "$")
    except BaseException as error:  # a panic in Rust is no `Exception`, and would end the run
        if type(error).__name__ != "PanicException":
            raise
        raise StandoffError(f"the Markdown parser failed on it: {error}") from None
    yield render(PageText(parse_html(html)).blocks, metadata, notice=file.notice)


class _Html:
    """Writes as much HTML for the parser's events as bears on the text."""

    def __init__(self, markdown: str) -> None:
        self._pieces = pieces = ["<body>"]
        self._open: list[tuple[str, int]] = []  # each open tag, and the index of its first piece
        self._unclosed: list[tuple[str, int]] = []  # the same for the `PAIRED_TAGS` of a block
        self._numbers: dict[str, int] = {}  # of the notes, by label, in the order of first use
        self._notes: list[tuple[str, str]] = []  # the label and the HTML of each
        event: Any
        for event in PARSER.events(markdown):
            if isinstance(event, str):
                pieces.append(BREAKS[event])
                continue
            [(kind, value)] = event.items()
            if kind in ("Text", "Code"):
                pieces.append(escape(value, quote=False))
            elif kind == "Start":
                self._start(*((value, None) if isinstance(value, str) else value.popitem()))
            elif kind == "End":
                self._end(value if isinstance(value, str) else next(iter(value)))
            elif kind == "Html":
                pieces.append(value)
            elif kind == "InlineHtml":
                self._inline_html(value)
            elif kind == "FootnoteReference":
                number = self._number(value)
                pieces.append(f'<a role="doc-noteref" href="#note:{number}">{number}</a>')
            else:
                pieces.append(DOLLARS[kind] + escape(value) + DOLLARS[kind])

    def text(self) -> str:
        """Return the HTML, with the notes last. Those that nothing refers to are kept too."""
        notes = sorted((self._number(label), html) for label, html in self._notes)
        ending = (f'<div {NOTE_ATTRIBUTE}="{number}">{html}</div>' for number, html in notes)
        return "".join([*self._pieces, *ending])

    def _start(self, kind: str, details: Any) -> None:
        element = ELEMENTS.get(kind, "")
        opening = element and f"<{element}>"
        if kind == "TableHead":
            opening += "<tr>"
        elif kind == "Heading":
            opening = f"<{(element := details['level'])}>"
        elif kind == "List":
            element = "ul" if details is None else "ol"
            opening = f'<{element} start="{details or 0}">'
        elif kind == "CodeBlock":  # an indented block is as often prose as code
            element, opening = "pre", "<pre>" if details == "Indented" else '<pre class="code">'
        self._open.append((details if kind == "FootnoteDefinition" else element, len(self._pieces)))
        self._pieces.append(opening)

    def _end(self, kind: str) -> None:
        pieces, (name, start) = self._pieces, self._open.pop()
        if kind == "FootnoteDefinition":
            self._notes.append((name, "".join(pieces[start:])))
            del pieces[start:]
        elif kind == "Image":
            description = "".join(pieces[start:]).replace('"', "&quot;")
            pieces[start:] = [f'<img alt="{description}">']
            self._unclosed = [each for each in self._unclosed if each[1] < start]
        elif name:
            pieces.append(f"</{name}>")
            while self._unclosed and name != "s":
                _, index = self._unclosed.pop()
                pieces[index] = escape(pieces[index])

    def _inline_html(self, html: str) -> None:
        is_closing, name = tag.groups() if (tag := TAG.match(html)) else ("", "")
        if (name := name.lower()) in PAIRED_TAGS and not is_closing:
            self._unclosed.append((name, len(self._pieces)))
        elif self._unclosed and self._unclosed[-1][0] == name:
            self._unclosed.pop()
        self._pieces.append(html if not name or name in INLINE_TAGS else escape(html))

    def _number(self, label: str) -> int:
        return self._numbers.setdefault(label.casefold(), len(self._numbers) + 1)


def _overlong_rows(text: str) -> Iterator[str]:
    """Yield the rows of tables that have more cells than their header."""
    for under_header, rows in TABLE.findall(text) if "|" in text else ():
        bars = under_header.strip("|").count("|")
        for row in rows.splitlines():
            if row.replace(r"\|", "").strip().removeprefix("|").rstrip("| ").count("|") > bars:
                yield row


def _fields(front_matter: str) -> dict[str, Any]:
    from ruamel.yaml import YAML, AliasEvent, CollectionEndEvent, CollectionStartEvent
    from ruamel.yaml.error import YAMLError

    try:
        depth = 0
        for event in YAML(typ="base").parse(front_matter):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            if depth > MAX_FRONT_MATTER_DEPTH:
                raise StandoffError(f"its front matter nests more than {depth - 1} deep")
            if isinstance(event, AliasEvent):
                raise StandoffError("its front matter has a YAML alias. Write the value out.")
        return {str(key): value for key, value in dict(YAML(typ="base").load(front_matter)).items()}
    except (YAMLError, TypeError, ValueError) as error:
        problem = getattr(error, "problem", None) or "it is not a set of keys and values"
        raise StandoffError(f"its front matter is not valid YAML: {problem}") from None
