"""The little of CSS that changes what a page says: hidden, struck and raised text, and numbers."""

import re

from standoff_formats.documents.html.sheets import Style
from standoff_formats.documents.inline import Inline, inline_text
from standoff_formats.documents.numbering import numeral
from standoff_formats.markup import Element

ZERO = re.compile(r"0(?:px|pt|r?em|%)?")
FAR_LEFT = re.compile(r"-\d{3,}")
WORD = re.compile(r"[^\W\d]{3}")
LENGTH = re.compile(r"(-?[\d.]+)(em|rem|ex|px|pt|%)")
LEAST_SHIFT = {"em": 0.2, "rem": 0.2, "ex": 0.4, "px": 3, "pt": 2, "%": 20}
"""The length, in each unit, from which text that is moved is a superscript or a subscript."""

SCRIPT = re.compile(r"[+−-]?\w{1,3}|[+−-]")

LIST_STYLES = {
    "lower-alpha": "a",
    "lower-latin": "a",
    "upper-alpha": "A",
    "upper-latin": "A",
    "lower-roman": "i",
    "upper-roman": "I",
    **{each: each for each in "aAiI"},
}
BULLETS = re.compile(r"none|disc|circle|square|disclosure|url\(|[\"']")
MARKER_PART = re.compile(r"""(counters?)\(([^()]*)\)|"([^"]*)"|'([^']*)'""")
ESCAPE = re.compile(r"\\[\da-f]{1,6} ?")


def is_struck(tag: str, style: Style) -> bool:
    """Tell whether a line is drawn through an element."""
    decoration = style.get("text-decoration", "")
    return (
        "line-through" in decoration
        or tag == "del"
        or (tag in ("s", "strike") and decoration != "none")
    )


def is_hidden(element: Element, tag: str, style: Style) -> bool:
    """Tell whether a person cannot see an element, and it stands for nothing that they do see."""
    if element.get("hidden", "until-found") != "until-found":
        return True
    if tag == "dialog":
        return element.get("open") is None
    if tag == "span" and element.get("class") == "katex-html":  # it repeats the MathML before it
        return True
    if not style or tag in ("body", "main"):  # some pages hide everything until a script has run
        return False
    if style.get("display") == "none":
        is_unseen = element.find("math") is None  # MathML stands for the picture beside it
    elif style.get("visibility") in ("hidden", "collapse"):
        is_unseen = not element.xpath(".//*[contains(@style, 'visible')]")
    elif _is_off_screen(style):
        # Words are for screen readers. A sign or a number stands for one that is drawn.
        text = "".join(element.itertext())
        is_unseen = element.find(".//math") is None and bool(WORD.search(text))
    else:
        is_flat = style.get("overflow") == "hidden" and ZERO.fullmatch(style.get("max-height", ""))
        has_no_size = "font-size" in style and ZERO.fullmatch(style["font-size"])
        is_unseen = bool(is_flat or has_no_size) and not len(element)
    return is_unseen and element.find(".//main") is None


def _is_off_screen(style: Style) -> bool:
    return style.get("position") == "absolute" and bool(
        FAR_LEFT.match(style.get("left", ""))
        or style.get("clip", "").startswith(("rect(0", "rect(1px"))
    )


def script_position(tag: str, style: Style, content: list[Inline]) -> str | None:
    """Give `super` or `sub` if an inline element is a superscript or a subscript."""
    alignment = style.get("vertical-align", "")
    if tag in ("sup", "sub"):  # many sheets align them on the baseline, and then move them
        return "super" if tag == "sup" else "sub"
    if alignment in ("super", "sub"):
        return alignment
    rise = _shift(alignment) or int(alignment in ("top", "text-top") and "font-size" in style)
    if style.get("position") == "relative":
        rise = rise or _shift(style.get("bottom", "")) or -_shift(style.get("top", ""))
    if rise and SCRIPT.fullmatch(inline_text(content)):
        return "super" if rise > 0 else "sub"
    return None


def _shift(length: str) -> int:
    """Give the sign of a length, or 0 if it is too small to make a superscript."""
    if not (found := LENGTH.fullmatch(length)) or not re.fullmatch(r"-?\d*\.?\d+", found[1]):
        return 0
    value = float(found[1])
    return 0 if abs(value) < LEAST_SHIFT[found[2]] else 1 if value > 0 else -1


def list_label(kind: str, style: Style, numbers: list[int]) -> str:
    """Write an item's number, or nothing for a bullet.

    `kind` is the style of its list, and `numbers` has its own after those of the items around it.
    A marker that is made of CSS counters is taken to count these items.
    """
    marker = style.get("marker", "")
    if "counter" not in marker:
        return "" if BULLETS.search(kind) else f"{_numeral(numbers[-1], kind)}."
    pieces, later = [], marker.count("counter(")
    for function, arguments, *texts in MARKER_PART.findall(marker):
        kind = arguments.rpartition(",")[2].strip()
        if function == "counters":
            pieces.append(".".join(_numeral(number, kind) for number in numbers))
        elif function:
            pieces += [_numeral(numbers[-later], kind)] if later <= len(numbers) else []
            later -= 1
        elif pieces or later == marker.count("counter("):
            pieces.append(ESCAPE.sub(" ", "".join(texts)))
    return "".join(pieces).strip()


def _numeral(number: int, kind: str) -> str:
    styles = (LIST_STYLES[word] for word in kind.split() if word in LIST_STYLES)
    return numeral(number, next(styles, "1"))
