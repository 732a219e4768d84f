"""The blocks that every format is read into. `rendering` makes a document of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from standoff_formats.documents.inline import Inline

GAP = "\n\n"
"""What separates two blocks in the text."""

LIST_ITEM = "Layout/ListItem"
CELL = "Layout/Cell"
NOTE = "Layout/Note"
CODE = "Layout/Code"
BLOCK_QUOTE = "Layout/BlockQuote"
QUOTED_MAIL = "Layout/QuotedMail"
CUE = "Layout/Cue"
PAGE = "Layout/Page"

LONGEST_CELL = 1000
"""A cell of several paragraphs with more characters than this is page layout, and not data."""


@dataclass(slots=True, eq=False)
class Paragraph:
    """A paragraph, or with a level a heading. Verbatim text keeps its white space."""

    content: list[Inline]
    level: int = 0
    verbatim: bool = False


@dataclass(slots=True, eq=False)
class Group:
    """Blocks that are one annotation of a layer. The label, such as `4.`, opens their text."""

    layer: str
    blocks: list["Block"]
    label: str = ""
    features: dict[str, Any] = field(default_factory=dict)


@dataclass(slots=True)
class Cell:
    """A cell of a table, with the number of columns and rows that it spans."""

    blocks: list["Block"]
    is_header: bool = False
    columns: int = 1
    rows: int = 1


@dataclass(slots=True, eq=False)
class Table:
    """Rows of cells. A cell that a row above spans into is left out, as in HTML."""

    rows: list[list[Cell]]


Block: TypeAlias = Paragraph | Group | Table


def list_item(blocks: list[Block], level: int, label: str = "") -> Group:
    """Make an item. `label` is its number as printed, such as `4.` or `(a)`; a bullet has none."""
    number = label.strip(" .()[]:")
    is_whole = number.isdecimal() and len(number) < 19
    features = {"number": int(number) if is_whole else number or None, "level": level}
    return Group(LIST_ITEM, blocks, label, features)


def note(blocks: list[Block], mark: str) -> Group:
    """Make a footnote or an endnote, whose text will start with its mark: `[1]`."""
    return Group(NOTE, blocks, f"[{mark}]", {"mark": mark})


def table(rows: list[list[Cell]]) -> list[Block]:
    """Make a table, or give the blocks of its cells if it only lays out the page."""
    cells = [cell for row in rows for cell in row]
    is_data = any(len(row) > 1 for row in rows) and (
        any(cell.is_header for cell in cells) or not any(map(_is_page_column, cells))
    )
    return [Table(rows)] if is_data else [block for cell in cells for block in cell.blocks]


def paragraphs_in(blocks: Iterable[Block]) -> Iterator[Paragraph]:
    """Yield every paragraph, in order, however deep it lies."""
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block
        elif isinstance(block, Group):
            yield from paragraphs_in(block.blocks)
        else:
            for row in block.rows:
                yield from paragraphs_in([each for cell in row for each in cell.blocks])


def _is_page_column(cell: Cell) -> bool:
    """Tell whether a cell holds a part of the page: a table, a headed section or long text."""
    if len(cell.blocks) == 1 and isinstance(cell.blocks[0], Paragraph):
        return False
    if any(isinstance(block, Table) for block in cell.blocks):
        return True
    found = list(paragraphs_in(cell.blocks))
    texts = (piece for each in found for piece in each.content if isinstance(piece, str))
    return len(found) > 1 and (
        any(each.level for each in found) or sum(map(len, map(str.strip, texts))) > LONGEST_CELL
    )
