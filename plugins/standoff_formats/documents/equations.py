"""Equations on one line: `p<0.05`, `(a+b)/2`, `x²`. MathML is read here, and Word's in `docx/`."""

import re
from collections.abc import Iterable

from standoff_formats.documents.inline import SUBSCRIPTS, SUPERSCRIPTS, one_line, script
from standoff_formats.markup import Element, local_name

SIMPLE = re.compile(r"\d[\d.,]*|[^\W\d_][^\x00-\x7f]*|[^\W\d_]{3,}|\([^()]*\)|\S")
"""What needs no brackets as part of a fraction or under a root."""

INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
NEEDED_SPACE = re.compile(r"(?<=\w)\s*\u2061\s*(?=\w)|(?<=\d)\s*[\u2062-\u2064]\s*(?=\d)")
"""An invisible operator without which `sin x` would be one word, or two numbers one number."""

ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "→": "\u20d7"}
UNSEEN = {"annotation", "annotation-xml", "mphantom"}
BY_POSITION = {"mfrac", "mroot", "msup", "mover", "msub", "munder", "msubsup", "munderover"}
"""The elements of MathML whose children have their roles by their order."""

ROOTS = {"": "√", "2": "√", "3": "∛"}


def mathml_text(math: Element) -> str:
    """Write a `math` element of MathML on one line."""
    return without_invisible_operators(_text(math))


def without_invisible_operators(text: str) -> str:
    """Finish an equation. Unicode's invisible operators go, or become a space if one is needed."""
    return one_line(NEEDED_SPACE.sub(" ", text).translate(INVISIBLE_OPERATORS))


def fraction(above: str, below: str, has_bar: bool = True) -> str:
    """Write a fraction, with brackets where it needs them. A binomial has no bar."""
    if not above and not below:  # what is left of a deleted one
        return ""
    return f"{_operand(above)}/{_operand(below)}" if has_bar else f"{above}; {below}"


def root(radicand: str, degree: str) -> str:
    """Write a root: `√x`, `∛(x+1)`, `⁴√x`."""
    return (ROOTS.get(degree) or script(degree, SUPERSCRIPTS, "^") + "√") + _operand(radicand)


def with_scripts(base: str, below: str, above: str) -> str:
    """Write a term with its subscript and superscript, either of which may be empty."""
    base = f"({base})" if "/" in base and not base.endswith(")") else base
    return base + script(below.strip(), SUBSCRIPTS, "_") + script(above.strip(), SUPERSCRIPTS, "^")


def joined_terms(terms: Iterable[tuple[str, bool]]) -> str:
    """Join terms, each given with whether it is a fraction.

    Two and a half becomes `2 1/2`, and half of x becomes `(1/2)x`.
    """
    terms = [term for term in terms if term[0]]
    pieces = []
    for place, (text, is_fraction) in enumerate(terms):
        following = terms[place + 1][0][0] if place + 1 < len(terms) else ""
        if is_fraction and (following.isalnum() or following in ("(", "√")):
            text = f"({text})"
        elif is_fraction and place and terms[place - 1][0][-1].isalnum():
            text = f" {text}"
        pieces.append(text)
    return "".join(pieces)


def _text(element: Element) -> str:
    name = _name(element)
    if name in UNSEEN or (name == "menclose" and "strike" in element.get("notation", "")):
        return ""
    if not len(element):
        return " " if name == "mspace" else (element.text or "").strip("\n\t")
    if name == "mfenced":
        inside = element.get("separators", ",").strip()[:1].join(map(_text, element))
        return element.get("open", "(") + inside + element.get("close", ")")
    if name == "mmultiscripts":
        return _multiscripts(element)
    if name in ("mtable", "mtr"):
        return ("; " if name == "mtable" else " ").join(map(_text, element))
    if name not in BY_POSITION:
        return root(_row(element), "") if name == "msqrt" else _row(element)
    first, second, third, *_ = (*map(_text, element), "", "")
    if name == "mfrac":
        return fraction(first, second, element.get("linethickness", "1").strip("ptxem") != "0")
    if name == "mroot":
        return root(first, second)
    if name == "mover" and second in ACCENTS:
        return first + ACCENTS[second]
    return with_scripts(first, *(("", second) if name in ("msup", "mover") else (second, third)))


def _row(element: Element) -> str:
    """Write an element's children in order, with any text that stands between them."""
    terms = [(element.text, False)]
    for child in element:
        terms += [(_text(child), _name(child) == "mfrac"), (child.tail, False)]
    return joined_terms(
        (text, is_fraction)
        for place, (text, is_fraction) in enumerate(terms)
        if text and (place % 2 or not text.isspace())  # white space between tags is indentation
    )


def _multiscripts(element: Element) -> str:
    """Write a base with pairs of subscript and superscript after it, and before it: `¹⁴C`."""
    base, *rest = element
    split = next((at for at, each in enumerate(rest) if _name(each) == "mprescripts"), len(rest))
    after, before = (
        "".join(
            with_scripts("", _text(low), _text(high))
            for low, high in zip(side[::2], side[1::2], strict=False)
        )
        for side in (rest[:split], rest[split + 1 :])
    )
    return before + _text(base) + after


def _name(element: Element) -> str:
    return local_name(element.tag).rpartition(":")[2]  # the HTML parser keeps a prefix in the tag


def _operand(text: str) -> str:
    return text if SIMPLE.fullmatch(text := text.strip()) else f"({text})"
