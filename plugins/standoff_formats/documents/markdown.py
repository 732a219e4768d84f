"""Markdown, which is read as the HTML that it stands for."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from html import escape
from typing import TYPE_CHECKING, Any

from standoff import Document, InputFile, Reader, StandoffError
from standoff_formats.documents.html_text import (
    BLOCKS,
    MARKING,
    NOTE_ATTRIBUTE,
    PageText,
    parse_html,
)
from standoff_formats.documents.records import RecordReader
from standoff_formats.documents.rendering import render

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

LINE_END = re.compile(r"\r\n?")
FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
INLINE_SYNTAX = re.compile(r"[\\`*_~\[<&]|  \n")
TAG = re.compile(r"</?([A-Za-z][\w-]*)")
ELEMENTS = {
    *BLOCKS,
    *MARKING - {"textarea"},
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em", "i"),
    *(
        "img",
        "input",
        "ins",
        "kbd",
        "mark",
        "picture",
        "rp",
        "ruby",
        "s",
        "samp",
        "small",
        "source",
    ),
    *("span", "strike", "strong", "tbody", "tfoot", "thead", "time", "tt", "u", "var", "wbr"),
    *(
        "math",
        "mfrac",
        "mi",
        "mn",
        "mo",
        "mroot",
        "mrow",
        "msqrt",
        "msub",
        "msubsup",
        "msup",
        "mtext",
    ),
}
"""The tags that are markup inside a paragraph. Any other, as in `List<String>`, is text."""

MAX_DEPTH = 50
MAX_LEVEL = 2 * MAX_DEPTH + 2
"""The parser counts a list and its item as two levels, and a paragraph and its text as two."""


class MarkdownReader(Reader):
    """Markdown: its prose without the markup, and its front matter as metadata."""

    suffixes = (".md", ".markdown")

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        text, metadata = LINE_END.sub("\n", file.text()), {}
        if front := FRONT_MATTER.match(text):
            text, metadata = text[front.end() :], RecordReader(file).metadata(_fields(front[1]))
        page = parse_html(f"<body>{''.join(_html(_parser().parse(text)))}")
        yield render(PageText(page).blocks, metadata, notice=file.notice)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url  # it takes much of the time, and no address is followed

    parser = Parser("commonmark", {"maxNesting": MAX_LEVEL + 1})
    # Moving the notes to the end would drop those that nothing refers to.
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.at("inline", _parse_inline)
    return parser.enable(["table", "strikethrough"])


def _parse_inline(state: "StateCore") -> None:
    """Parse only the text that may hold a mark. The rest is left with no children."""
    for token in state.tokens:
        if token.type == "inline" and INLINE_SYNTAX.search(token.content):
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])


def _fields(front_matter: str) -> dict[str, Any]:
    from ruamel.yaml import YAML, AliasEvent, CollectionEndEvent, CollectionStartEvent
    from ruamel.yaml.error import YAMLError

    try:
        depth = 0
        for event in YAML(typ="base").parse(front_matter):
            depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
            if depth > MAX_DEPTH:
                raise StandoffError(f"its front matter nests more than {MAX_DEPTH} deep")
            if isinstance(event, AliasEvent):
                raise StandoffError("its front matter has a YAML alias. Write the value out.")
        return {str(key): value for key, value in dict(YAML(typ="base").load(front_matter)).items()}
    except (YAMLError, TypeError, ValueError) as error:
        problem = getattr(error, "problem", None) or "it is not a set of keys and values"
        raise StandoffError(f"its front matter is not valid YAML: {problem}") from None


def _html(tokens: Sequence["Token"]) -> Iterator[str]:
    """Write as much of the HTML as bears on the text, with the notes last."""
    marks: dict[str, int] = {}  # each note's label, and its number in the order of first use
    notes: list[tuple[str, list[str]]] = []
    body: list[str] = []
    stack = [body]
    for token in tokens:
        if token.level >= MAX_LEVEL:  # beyond this the parser drops text without a word
            raise StandoffError(f"its lists or quotations nest more than {MAX_DEPTH} deep")
        out = stack[-1]
        if token.type == "inline":
            out += [_inline(each, marks) for each in token.children or ()] or [
                escape(token.content)
            ]
        elif token.type == "footnote_reference_open":
            notes.append((token.meta["label"], []))
            stack.append(notes[-1][1])
        elif token.type == "footnote_reference_close":
            stack.pop()
        elif token.type == "html_block":
            out.append(token.content)
        elif token.type == "fence":
            out.append(f"<pre><code>{escape(token.content)}</code></pre>")
        elif token.type == "code_block":  # as often indented prose as code
            out.append(f"<pre>{escape(token.content)}</pre>")
        elif token.nesting < 0:
            out.append(f"</{token.tag}>")
        elif token.type == "ordered_list_open":
            out.append(f'<ol start="{token.attrs.get("start", 1)}">')
        else:
            out.append(f"<{token.tag}>")
    yield from body
    for label, _ in notes:
        marks.setdefault(label, len(marks) + 1)
    for label, pieces in sorted(notes, key=lambda each: marks[each[0]]):
        yield from (f'<div {NOTE_ATTRIBUTE}="{marks[label]}">', *pieces, "</div>")


def _inline(token: "Token", marks: dict[str, int]) -> str:
    kind = token.type
    if kind in ("text", "code_inline"):
        return escape(token.content, quote=False)
    if kind == "html_inline":
        tag = TAG.match(token.content)
        return token.content if not tag or tag[1].lower() in ELEMENTS else escape(token.content)
    if kind == "footnote_ref":
        mark = marks.setdefault(token.meta["label"], len(marks) + 1)
        return f'<a role="doc-noteref" href="#note:{mark}">{mark}</a>'
    if kind == "image":
        return f'<img alt="{escape(token.content)}">'
    return {"softbreak": "\n", "hardbreak": "<br>", "s_open": "<s>", "s_close": "</s>"}.get(
        kind, ""
    )
