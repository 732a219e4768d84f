"""Equations on one line, from MathML and from Word's own markup: `p<0.05`, `(a+b)/2`, `x²`."""

import re
from collections.abc import Iterable

from standoff_formats.documents.inline import SUBSCRIPTS, SUPERSCRIPTS, one_line, script
from standoff_formats.markup import Element, local_name

SIMPLE = re.compile(r"\d[\d.,]*|[^\W\d_][^\x00-\x7f]*|[^\W\d_]{3,}|\([^()]*\)|\S")
"""What needs no brackets as part of a fraction or under a root."""

INVISIBLE_OPERATORS = dict.fromkeys(range(0x2061, 0x2065))
NEEDED_SPACE = re.compile(r"(?<=\w)\s*\u2061\s*(?=\w)|(?<=\d)\s*[\u2062-\u2064]\s*(?=\d)")
"""An invisible operator without which `sin x` would be a word, or two numbers one."""

ACCENTS = {"¯": "\u0304", "‾": "\u0304", "^": "\u0302", "ˆ": "\u0302", "~": "\u0303", "→": "\u20d7"}
UNSEEN = {"annotation", "annotation-xml", "mphantom", "del", "moveFrom"}
FRACTIONS = {"mfrac", "f"}
BY_POSITION = {"mfrac", "mroot", "msup", "mover", "msub", "munder", "msubsup", "munderover"}
"""The elements of MathML whose children have their roles by their order."""

ROOTS = {"": "√", "2": "√", "3": "∛"}


def equation_text(equation: Element) -> str:
    """Write a `math` element of MathML, or an `oMath` element of Word, on one line."""
    return one_line(NEEDED_SPACE.sub(" ", _text(equation)).translate(INVISIBLE_OPERATORS))


def fraction(above: str, below: str, has_bar: bool = True) -> str:
    """Write a fraction, with brackets where it needs them. A binomial has no bar."""
    if not above and not below:  # what is left of a deleted one
        return ""
    return f"{_operand(above)}/{_operand(below)}" if has_bar else f"{above}; {below}"


def _text(element: Element) -> str:
    name = _name(element)
    if name in UNSEEN or name.endswith("Pr"):
        return ""
    if (name == "menclose" and "strike" in element.get("notation", "")) or _is_struck(
        element, name
    ):
        return ""
    if name == "t":
        return element.text or ""
    if name.startswith("m") and name not in ("m", "mr"):
        return _mathml(name, element)
    return _word(name, element)


def _is_struck(element: Element, name: str) -> bool:
    """Tell whether a run of Word's is struck or hidden."""
    settings = element.iterfind("{*}rPr/*") if name == "r" else ()
    return any(
        _name(each) in ("strike", "dstrike", "vanish")
        and {*each.values()}.isdisjoint(("0", "false"))
        for each in settings
    )


def _multiscripts(element: Element) -> str:
    """Write a base with pairs of subscript and superscript after it, and before it: `¹⁴C`."""
    base, *rest = element
    split = next((at for at, each in enumerate(rest) if _name(each) == "mprescripts"), len(rest))
    after, before = (
        "".join(
            _scripts("", _text(low), _text(high))
            for low, high in zip(side[::2], side[1::2], strict=False)
        )
        for side in (rest[:split], rest[split + 1 :])
    )
    return before + _text(base) + after


def _mathml(name: str, element: Element) -> str:
    if name in ("math", "mrow") or not len(element):
        return " " if name == "mspace" else (element.text or "").strip("\n\t") + _row(element)
    if name not in BY_POSITION:
        if name == "mfenced":
            inside = element.get("separators", ",").strip()[:1].join(map(_text, element))
            return element.get("open", "(") + inside + element.get("close", ")")
        if name == "mmultiscripts":
            return _multiscripts(element)
        if name in ("mtable", "mtr"):
            return ("; " if name == "mtable" else " ").join(map(_text, element))
        return _root(_row(element), "") if name == "msqrt" else _row(element)
    first, second, third, *_ = (*map(_text, element), "", "")
    if name == "mfrac":
        return fraction(first, second, element.get("linethickness", "1").strip("ptxem") != "0")
    if name == "mroot":
        return _root(first, second)
    if name == "mover" and second in ACCENTS:
        return first + ACCENTS[second]
    return _scripts(first, *(("", second) if name in ("msup", "mover") else (second, third)))


def _word(name: str, element: Element) -> str:
    def part(wanted: str) -> str:
        return "".join(_text(child) for child in element if _name(child) == wanted)

    def setting(wanted: str, default: str) -> str:
        found = element.find(f"{{*}}{name}Pr/{{*}}{wanted}")
        return default if found is None else "".join(found.values())

    if name == "f":
        return fraction(part("num"), part("den"), setting("type", "bar") != "noBar")
    if name in ("sSup", "sSub", "sSubSup"):
        return _scripts(part("e"), part("sub"), part("sup"))
    if name == "sPre":
        return _scripts("", part("sub"), part("sup")) + part("e")
    if name == "nary":
        return f"{_scripts(setting('chr', '∫'), part('sub'), part('sup'))} {part('e')}"
    if name in ("limLow", "limUpp"):
        return _scripts(part("e"), *((part("lim"), "") if name == "limLow" else ("", part("lim"))))
    if name == "rad":
        return _root(part("e"), part("deg"))
    if name in ("acc", "bar"):
        return part("e") + (setting("chr", "\u0302") if name == "acc" else "\u0304")
    if name == "func":
        return part("fName") + (inside if (inside := part("e")).startswith("(") else f" {inside}")
    if name not in ("d", "m", "mr", "eqArr", "oMathPara"):
        return _row(element)
    parts = [_text(child) for child in element if not _name(child).endswith("Pr")]
    if name == "d":
        return setting("begChr", "(") + setting("sepChr", "|").join(parts) + setting("endChr", ")")
    return (" " if name == "mr" else "; ").join(parts)


def _row(children: Iterable[Element]) -> str:
    """Join terms so that two and a half is `2 1/2`, and half of x is `(1/2)x`."""
    terms = [(text, _name(child) in FRACTIONS) for child in children if (text := _text(child))]
    pieces = []
    for place, (text, is_fraction) in enumerate(terms):
        following = terms[place + 1][0][0] if place + 1 < len(terms) else ""
        if is_fraction and (following.isalnum() or following in ("(", "√")):
            text = f"({text})"
        elif is_fraction and place and terms[place - 1][0][-1].isalnum():
            text = f" {text}"
        pieces.append(text)
    return "".join(pieces)


def _name(element: Element) -> str:
    return local_name(element.tag).rpartition(":")[2]


def _operand(text: str) -> str:
    return text if SIMPLE.fullmatch(text := text.strip()) else f"({text})"


def _root(radicand: str, degree: str) -> str:
    return (ROOTS.get(degree) or script(degree, SUPERSCRIPTS, "^") + "√") + _operand(radicand)


def _scripts(base: str, below: str, above: str) -> str:
    base = f"({base})" if "/" in base and not base.endswith(")") else base
    return base + script(below.strip(), SUBSCRIPTS, "_") + script(above.strip(), SUPERSCRIPTS, "^")
