"""Word's fields. Each has a code, which is not seen, and most have a result, which is."""

import re
from dataclasses import dataclass

from standoff_formats.documents.docx.styles import OFF, VAL, W, value
from standoff_formats.documents.equations import fraction
from standoff_formats.documents.inline import Inline, Unread
from standoff_formats.documents.numbering import whole_number
from standoff_formats.documents.symbol_fonts import UNKNOWN, symbols
from standoff_formats.markup import Element

SYMBOL = re.compile(r"(0x[\da-f]{2,4}|\d{2,5})\b", re.IGNORECASE)
FONT = re.compile(r'\\f\s+(?:"([^"]*)"|(\S+))')
FRACTION = re.compile(r"\\f\s*\(([^\\,;]*)[,;]([^\\,;]*)\)", re.IGNORECASE)


@dataclass(slots=True)
class _Field:
    code: str = ""
    has_result: bool = False


class Fields:
    """Follows the fields that are open, since one may span runs and paragraphs, and hold others."""

    def __init__(self) -> None:
        self.in_code = False
        """Whether the text that comes next is part of a code."""

        self._open: list[_Field] = []
        self._automatic_number = 0

    def add_code(self, text: str) -> None:
        """Take the next piece of the inmost field's code."""
        if self._open:
            self._open[-1].code += text

    def end_paragraph(self) -> None:
        """Keep a code that is left open from hiding the paragraphs that follow."""
        for field in self._open:
            field.has_result = True
        self.in_code = False

    def follow(self, character: Element) -> list[Inline]:
        """Take a `fldChar`, which marks a field's start, result or end. Return what is shown."""
        kind, ended = character.get(f"{W}fldCharType"), None
        if kind == "begin":
            self._open.append(_Field())
        elif self._open and kind == "separate":
            self._open[-1].has_result = True
        elif self._open:
            ended = self._open.pop()
        self.in_code = not all(field.has_result for field in self._open)
        if ended and not ended.has_result and not self.in_code:
            return self.drawn(ended.code)
        return _form_value(character)

    def drawn(self, code: str) -> list[Inline]:
        """Give what Word draws for a field whose result it does not save."""
        name, _, rest = code.strip().partition(" ")
        name, rest = name.upper(), rest.strip()
        if name == "SYMBOL" and (number := SYMBOL.match(rest)):
            font = "".join(found.groups("")) if (found := FONT.search(rest)) else ""
            sign = chr(int(number[1], 16 if "x" in number[1].lower() else 10))
            sign = symbols(sign, font) if sign.isprintable() or font else UNKNOWN
            return [sign, Unread("symbol")] if sign == UNKNOWN else [sign]
        if name == "EQ":
            terms = FRACTION.fullmatch(rest)
            return [f" {fraction(terms[1], terms[2])}"] if terms else [Unread("equation")]
        if name in ("MACROBUTTON", "GOTOBUTTON"):
            return [rest.partition(" ")[2]]
        if name == "AUTONUM":
            self._automatic_number += 1
            return [f"{self._automatic_number}."]
        return [Unread("automatic number")] if name.startswith(("AUTONUM", "LISTNUM")) else []


def _form_value(character: Element) -> list[Inline]:
    if (box := character.find(f"{W}ffData/{W}checkBox")) is not None:
        return ["☐" if value(box, "checked", value(box, "default", "0")) in OFF else "☒"]
    if (menu := character.find(f"{W}ffData/{W}ddList")) is not None:
        chosen = whole_number(value(menu, "result", value(menu, "default")), 0)
        return [each.get(VAL, "") for each in menu.findall(f"{W}listEntry")[chosen:][:1]]
    return []
