"""Word's automatic numbers. A file holds only the rules for them, so they are counted here."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from standoff_formats.documents.docx.styles import OFF, Styles, W, value
from standoff_formats.documents.numbering import numeral, whole_number
from standoff_formats.markup import Element

STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
PLACEHOLDER = re.compile(r"%([1-9])")
MOST_REPEATS = 30


class Level(NamedTuple):
    """How one level of a list is numbered."""

    start: int
    format: str
    text: str
    """The label, in which `%2` stands for the number of the second level."""

    style: str
    restart: int
    """An item of a level up to this one, counted from 1, starts this level again."""

    is_legal: bool
    """Whether all its numbers are digits: `1.1` below `Article I`."""


class _List(NamedTuple):
    definition: str
    levels: dict[int, Level]
    restarts: dict[int, int]


class Numbering:
    """Counts the items of a document's lists. Lists that share a definition share a count."""

    def __init__(self, numbering: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._definitions = _by_id(numbering, "abstractNum", "abstractNumId")
        self._instances = _by_id(numbering, "num", "numId")
        self._lists: dict[str, _List] = {}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)

    def next_item(self, properties: dict[str, str]) -> tuple[int, str] | None:
        """Count a paragraph. Return its level, from 1, and its label, or None if it is no item."""
        if (id := properties.get("numId", "0")) not in self._instances:
            return None
        if id not in self._lists:
            self._lists[id] = self._list(id)
        definition, levels, restarts = self._lists[id]
        styled = (at for at, each in levels.items() if each.style == properties.get("pStyle"))
        depth = whole_number(properties.get("ilvl"), next(styled, 0))
        if (level := levels.get(depth)) is None:
            return None
        counts = self._counts[definition]
        counts[depth] = restarts.pop(depth, counts.get(depth, level.start - 1) + 1)
        for at, other in levels.items():
            if at < depth:
                counts.setdefault(at, other.start)
            elif at > depth and depth < other.restart:
                counts.pop(at, None)

        def number(placeholder: re.Match[str]) -> str:
            shown = levels.get(at := int(placeholder[1]) - 1, level)
            is_digits = level.is_legal and shown.format != "decimalZero"
            return formatted(counts.get(at, shown.start), "decimal" if is_digits else shown.format)

        label = "" if level.format == "bullet" else PLACEHOLDER.sub(number, level.text).strip()
        return depth + 1, label

    def _list(self, id: str) -> _List:
        instance = self._instances[id]
        definition = value(instance, "abstractNumId")
        if linked := value(self._definitions.get(definition), "numStyleLink"):
            owner = self._instances.get(self._styles.properties(linked).get("numId", ""))
            definition = value(owner, "abstractNumId", definition)
        levels, restarts = _levels(self._definitions.get(definition)), {}
        for override in instance.iterchildren(f"{W}lvlOverride"):
            levels |= _levels(override)
            depth = whole_number(override.get(f"{W}ilvl"), 0)
            if (start := value(override, "startOverride")) and depth in levels:
                restarts[depth] = whole_number(start, 1)
                levels[depth] = levels[depth]._replace(start=restarts[depth])
        return _List(definition, levels, restarts)


def formatted(number: int, format: str) -> str:
    """Write a number in one of Word's formats. Those of other scripts are written in digits."""
    if format == "none":
        return ""
    if format == "decimalZero":
        return f"{number:02}"
    if format.endswith("Letter") and 0 < number <= 26 * MOST_REPEATS:  # y, z, aa, bb
        repeats, place = divmod(number - 1, 26)
        return numeral(place + 1, STYLES.get(format, "a")) * (repeats + 1)
    if format == "chicago" and 0 < number <= 4 * MOST_REPEATS:
        repeats, place = divmod(number - 1, 4)
        return "*†‡§"[place] * (repeats + 1)
    return numeral(number, STYLES.get(format, "1"))


def _by_id(parent: Element | None, name: str, key: str) -> dict[str, Element]:
    found: Iterable[Element] = () if parent is None else parent.iterchildren(W + name)
    return {element.get(W + key, ""): element for element in found}


def _levels(parent: Element | None) -> dict[int, Level]:
    return {
        (depth := whole_number(key, 0)): Level(
            whole_number(value(level, "start"), 0),
            value(level, "numFmt", "decimal"),
            value(level, "lvlText"),
            value(level, "pStyle"),
            whole_number(value(level, "lvlRestart"), depth),
            value(level, "isLgl", "0") not in OFF,
        )
        for key, level in _by_id(parent, "lvl", "ilvl").items()
    }
