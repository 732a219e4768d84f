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
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
INLINE_SYNTAX = re.compile(r"[\\`*_~\[<&]|  \n")
PRODUCT = re.compile(r"(?<=\d)\*+(?=\d)")
FORMULA = re.compile(r"\$\$[^$]{1,2000}\$\$|\$(?=\S)[^$\n]{0,200}[^\s$]\$(?!\d)")
"""TeX between dollars, as GitHub and pandoc find it. Its `*`, `_` and `\\` are not markup."""

CODE_SPAN = re.compile(r"(?<!`)`[^` \n][^`\n]*+`(?!`)")
TAG = re.compile(r"</?([A-Za-z][\w-]*)")
ELEMENTS = {
    *BLOCKS,
    *MARKING - {"textarea"},
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em", "i"),
    *("img", "input", "ins", "kbd", "mark", "picture", "rp", "ruby", "s", "samp", "small", "span"),
    *("source", "strike", "strong", "tbody", "tfoot", "thead", "time", "tt", "u", "var", "wbr"),
    *("math", "mfrac", "mi", "mn", "mo", "mroot", "mrow", "msqrt", "msub", "msubsup", "msup"),
    "mtext",
}
"""The tags that are markup inside a paragraph. Any other, as in `List<String>`, is text."""

PAIRED = ("s", "del", "strike", "sup", "sub")
"""These too are text if nothing closes them, since they would take the rest of the paragraph."""

SIGNS = {"softbreak": "\n", "hardbreak": "<br>", "s_open": "<s>", "s_close": "</s>"}
MAX_DEPTH = 50
MAX_LEVEL = 2 * MAX_DEPTH + 2
"""The parser counts a list and its item as two levels, and a paragraph and its text as two."""


class MarkdownReader(Reader):
    """Markdown: its prose without the markup, and its front matter as metadata."""

    suffixes = (".md", ".markdown")

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        text, metadata = file.text().replace("\r\n", "\n").replace("\r", "\n"), {}
        if front := FRONT_MATTER.match(text):
            text, metadata = text[front.end() :], RecordReader(file).metadata(_fields(front[1]))
        has_notes = "[^" in text
        page = parse_html(f"<body>{''.join(_html(_parser(has_notes).parse(text)))}")
        yield render(PageText(page).blocks, metadata, notice=file.notice)


@cache
def _parser(has_notes: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    class Parser(MarkdownIt):
        def normalizeLink(self, url: str) -> str:  # noqa: N802
            return url  # it takes much of the time, and no address is followed

    parser = Parser("commonmark", {"maxNesting": MAX_LEVEL + 1})
    if has_notes:
        from mdit_py_plugins.footnote import footnote_plugin

        # Moving the notes to the end would drop those that nothing refers to.
        parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.inline.ruler.before("escape", "literal", _literal)
    parser.core.ruler.at("inline", _parse_inline)
    # The pieces of text are joined in the HTML.
    parser.disable(["text_join", "fragments_join"])
    return parser.enable(["table", "strikethrough"])


def _literal(state: "StateInline", silent: bool) -> bool:
    """Keep a formula as it is written, and the stars in `2*3*4`, which would else read `234`."""
    source, start = state.src, state.pos
    if source[start] == "$":
        found = FORMULA.match(source, start, state.posMax)
    else:
        found = PRODUCT.match(source, start, state.posMax)
    if not found:
        return False
    if not silent:
        state.pending += found[0]
    state.pos = found.end()
    return True


def _parse_inline(state: "StateCore") -> None:
    """Parse only text that may hold more than simple code spans. Leave the rest as its HTML."""
    for token in state.tokens:
        if token.type != "inline" or not INLINE_SYNTAX.search(token.content):
            continue
        if INLINE_SYNTAX.search(CODE_SPAN.sub("x", token.content)):
            token.children = state.md.inline.parse(token.content, state.md, state.env, [])
        else:
            token.content = escape(token.content.replace("`", ""), quote=False)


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
    outer, out = list[list[str]](), body
    for token in tokens:
        kind = token.type
        if token.level >= MAX_LEVEL:  # beyond this the parser drops text without a word
            raise StandoffError(f"its lists or quotations nest more than {MAX_DEPTH} deep")
        if kind == "inline" and token.children:
            out += [_inline(each, token.content, marks) for each in token.children]
        elif kind in ("inline", "html_block"):
            out.append(token.content)
        elif token.nesting and token.tag:
            start = f' start="{token.attrs["start"]}"' if "start" in token.attrs else ""
            out.append(f"<{token.tag}{start}>" if token.nesting > 0 else f"</{token.tag}>")
        elif kind == "footnote_reference_open":
            outer.append(out)
            notes.append((token.meta["label"], out := []))
        elif kind == "footnote_reference_close":
            out = outer.pop()
        elif kind == "fence":
            out.append(f"<pre><code>{escape(token.content)}</code></pre>")
        elif kind == "code_block":  # as often indented prose as code
            out.append(f"<pre>{escape(token.content)}</pre>")
    yield from body
    for label, _ in notes:
        marks.setdefault(label, len(marks) + 1)
    for label, pieces in sorted(notes, key=lambda each: marks[each[0]]):
        yield from (f'<div {NOTE_ATTRIBUTE}="{marks[label]}">', *pieces, "</div>")


def _inline(token: "Token", source: str, marks: dict[str, int]) -> str:
    kind = token.type
    if kind in ("text", "text_special", "code_inline"):
        return escape(token.content, quote=False)
    if kind == "html_inline":
        name = tag[1].lower() if (tag := TAG.match(token.content)) else None
        is_closed = name not in PAIRED or f"</{name}>" in source.lower()
        is_markup = name is None or (name in ELEMENTS and is_closed)
        return token.content if is_markup else escape(token.content)
    if kind == "footnote_ref":
        mark = marks.setdefault(token.meta["label"], len(marks) + 1)
        return f'<a role="doc-noteref" href="#note:{mark}">{mark}</a>'
    return f'<img alt="{escape(token.content)}">' if kind == "image" else SIGNS.get(kind, "")
