"""The properties that Word's styles give to paragraphs and runs."""

from __future__ import annotations

import re
from collections.abc import Iterable

from standoff_formats.markup import Element

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
VAL = f"{W}val"
HEADING_STYLE = re.compile(r"title|heading (\d)", re.IGNORECASE)
VALUED = {
    f"{W}{name}": name
    for name in (
        *("pStyle", "rStyle", "numId", "ilvl", "outlineLvl"),
        *("vertAlign", "position", "vanish", "strike", "dstrike", "del", "moveFrom"),
    )
}
FONTS = f"{W}rFonts"
NUMBERING = f"{W}numPr"
OFF = ("0", "false", "off")
GONE = ("vanish", "strike", "dstrike", "del", "moveFrom")
"""Hidden, struck and deleted text."""


class Styles:
    """A document's styles, each with what it inherits."""

    def __init__(self, styles: Element | None) -> None:
        found: Iterable[Element] = () if styles is None else styles.iterchildren(f"{W}style")
        self._elements = {style.get(f"{W}styleId", ""): style for style in found}
        self._resolved: dict[str, dict[str, str]] = {"": {}}

    def properties(self, id: str) -> dict[str, str]:
        """Return a style's properties. `outlineLvl` is 0 for a heading of the first level."""
        if id not in self._resolved:
            self._resolved[id] = {}  # ends a circle of styles
            if (style := self._elements.get(id)) is not None:
                own = own_properties(style.find(f"{W}pPr")) | own_properties(style.find(f"{W}rPr"))
                if named := HEADING_STYLE.fullmatch(value(style, "name")):
                    own["outlineLvl"] = str(int(named[1] or 1) - 1)
                self._resolved[id] = self.properties(value(style, "basedOn")) | own
        return self._resolved[id]


def own_properties(holder: Element | None) -> dict[str, str]:
    """Read the properties that bear on the text from a `pPr` or `rPr` element."""
    found: dict[str, str] = {}
    for child in () if holder is None else holder:
        tag = str(child.tag)
        if tag in VALUED:
            found[VALUED[tag]] = child.get(VAL, "1")
        elif tag == NUMBERING:
            found |= own_properties(child)
        elif tag == FONTS and (font := child.get(f"{W}ascii") or child.get(f"{W}hAnsi")):
            found["font"] = font
    return found


def is_gone(properties: dict[str, str], ways: Iterable[str] = GONE) -> bool:
    """Tell whether a run is hidden, struck out or deleted."""
    return any(properties.get(name, "0") not in OFF for name in ways)


def value(parent: Element | None, path: str, default: str = "") -> str:
    """Return the `val` of the element at a path such as `tcPr/gridSpan`."""
    found = None if parent is None else parent.find(W + path.replace("/", f"/{W}"))
    return default if found is None else found.get(VAL, "1")
