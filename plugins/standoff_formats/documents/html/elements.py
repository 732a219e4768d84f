"""What one HTML element shows or means, judged without the state of the walk in `text.py`."""

from standoff.model import announces_forward
from standoff_formats.documents.html.styles import script_position
from standoff_formats.documents.inline import (
    LINE_BREAK,
    Inline,
    Lowered,
    NoteMark,
    Raised,
    Unread,
    inline_text,
)
from standoff_formats.documents.numbering import whole_number
from standoff_formats.markup import Element

QUOTE_CLASSES = {"gmail_quote", "yahoo_quoted", "protonmail_quote", "moz-cite-prefix"}


def marked(content: list[Inline], tag: str, style: dict[str, str]) -> list[Inline]:
    """Give the content of an inline element as its tag and its style show it."""
    if style.get("mso-list") == "ignore" and len(inline_text(content)) == 1:
        return content if inline_text(content).isdigit() else []  # a bullet in HTML from Word
    position = script_position(tag, style, content)
    if position in ("super", "sub") and not any(isinstance(each, NoteMark) for each in content):
        text = inline_text(["|", *content, "|"])[1:-1]  # the bars keep the spaces at its edges
        return [Raised(text) if position == "super" else Lowered(text)]
    if position == "super":  # the brackets and commas around marks
        return [each for each in content if not isinstance(each, str) or each.strip("[](), \n")]
    if tag in ("q", "rt") and content:
        return ["“", *content, "”"] if tag == "q" else ["(", *content, ")"]
    if style.get("display") in ("block", "flex", "list-item"):
        return [LINE_BREAK, *content, LINE_BREAK]
    is_box = tag in ("button", "textarea") or style.get("display") == "table-cell"
    return [" ", *content, " "] if is_box else content


def cell_spans(cell: Element) -> list[int]:
    """Return how many columns and rows a table cell takes."""
    return [max(whole_number(cell.get(key), 1), 1) for key in ("colspan", "rowspan")]


def row_group(row: Element) -> int:
    """Rank a row: the head of a table comes first and its foot last, wherever they are written."""
    parent = row.getparent()
    return 0 if parent is None else {"thead": -1, "tfoot": 1}.get(str(parent.tag), 0)


def is_quoted_mail(element: Element) -> bool:
    """Tell whether a mail program marked an element as a quoted reply, and not as a forward."""
    classes = element.get("class", "").split()
    if element.get("type") != "cite" and QUOTE_CLASSES.isdisjoint(classes):
        return False
    is_gmail = "gmail_quote" in classes and element.tag == "div"
    if is_gmail and element.find("blockquote[@class='gmail_quote']") is not None:
        return False  # it also holds the answers that are written between the quotations
    first = next((text for text in map(str, element.itertext()) if text.strip()), "")
    if is_gmail and first.lstrip().startswith("-----"):
        return False  # "---------- Forwarded message", in any language
    before = element.getprevious()
    while before is not None and before.tag == "br":
        before = before.getprevious()
    above = "" if before is None else "".join(before.itertext())[-100:]
    return not announces_forward(first[:100]) and not announces_forward(above)


def is_highlighted(element: Element) -> bool:
    """Tell whether the classes of a `<pre>`, or of its parent, mark it as code."""
    parent = element.getparent()
    names = f"{element.get('class')} {parent is not None and parent.get('class')}"
    return any(word in names for word in ("highlight", "code", "programlisting"))


def picture_content(image: Element, follows_text: bool, is_in_cell: bool) -> list[Inline]:
    """Give a picture's `alt` where it stands for a word: an emoji, a formula or a cell's tick."""
    is_formula = "math" in image.get("class", "") or "tex" in image.get("class", "").split()
    if "mwe-math-fallback" in image.get("class", "") and image.xpath("../*/math"):
        return []  # MediaWiki's picture of the MathML beside it
    if not is_formula and not (follows_text and (image.tail or "").strip()):
        return [image.get("alt", "")] if is_in_cell and not follows_text else []  # such as a tick
    text = image.get("alt")
    return [Unread("inline picture") if text is None else text if is_formula else f" {text} "]


def field_content(field: Element) -> list[Inline]:
    """Give what a form's `<input>` shows: its value, or a box that is ticked or not."""
    kind = field.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        is_labelled = (field.tail or "").strip() or field.get("disabled") is not None
        return [" [ ] " if field.get("checked") is None else " [x] "] if is_labelled else []
    is_text = kind in ("text", "number", "date", "email", "tel")
    return [f" {value} "] if is_text and (value := field.get("value")) else []
