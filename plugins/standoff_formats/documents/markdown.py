"""Markdown."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from standoff import Document, InputFile, Reader, StandoffError
from standoff_formats.documents.blocks import CELL_GAP, Block, from_blocks
from standoff_formats.documents.html_text import html_blocks, parse_html
from standoff_formats.documents.records import RecordReader

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

FRONT_MATTER = re.compile(
    r"---[ \t]*\r?\n([\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.DOTALL
)
MAX_DEPTH = 50
MAX_LEVEL = 2 * MAX_DEPTH + 2
"""The parser counts a list and its item as two levels, and a paragraph and its text as two."""


class MarkdownReader(Reader):
    """Markdown: its prose without the markup, and its front matter as metadata."""

    suffixes = (".md", ".markdown")

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document."""
        text, metadata = file.text(), {}
        if front := FRONT_MATTER.match(text):
            text, metadata = text[front.end() :], RecordReader(file).metadata(_fields(front[1]))
        yield from_blocks(_blocks(_parser().parse(text)), metadata)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark", {"maxNesting": MAX_LEVEL + 1})
    return parser.enable(["table", "strikethrough"])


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


def _blocks(tokens: Sequence["Token"]) -> Iterator[Block]:
    cells: list[str] = []
    for place, token in enumerate(tokens):
        if token.level >= MAX_LEVEL:  # beyond this the parser drops text without a word
            raise StandoffError(f"its lists or quotations nest more than {MAX_DEPTH} deep")
        if token.type == "inline":
            text, around = "".join(map(_words, token.children or ())), tokens[place - 1]
            if around.tag in ("td", "th"):
                cells.append(text)
            else:
                yield Block(text, int(around.tag[1]) if around.type == "heading_open" else None)
        elif token.type == "tr_close":
            yield Block(CELL_GAP.join(filter(None, cells)))
            cells = []
        elif token.type == "html_block":
            yield from html_blocks(parse_html(token.content))
        elif token.type == "code_block":  # as often indented prose as code
            yield from map(Block, token.content.split("\n\n"))


def _words(token: "Token") -> str:
    if token.type in ("text", "code_inline"):
        return token.content
    is_break = token.type.endswith("break") or token.content.lower().startswith("<br")
    return " " if is_break else ""
