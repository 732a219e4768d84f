"""Hits as the lines of a concordance."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from standoff_web.names import distinct_names
from standoff_web.spelling import direction

if TYPE_CHECKING:
    from standoff import Hit

CONTEXT = 70


@dataclass(frozen=True)
class Line:
    """A hit between its contexts."""

    hit: "Hit"
    name: str
    """What its document is called among those of the other lines."""
    before: str
    after: str

    @property
    def pieces(self) -> list[str]:
        """The text of each fragment of the hit."""
        pieces, start = [], 0
        for first, last in self.hit.fragments:
            pieces.append(self.hit.text[start : start + last - first])
            start += last - first + 1  # one space stands between fragments
        return pieces

    @property
    def layers(self) -> list[str]:
        """The layers to switch on when the hit is opened. Tokens would bury it."""
        named = [self.hit.layer, *(part.layer for part in self.hit.parts.values())]
        return [layer for layer in dict.fromkeys(named) if layer and layer != "Token"]

    @property
    def direction(self) -> str:
        """The direction in which the line is written."""
        return direction(self.before + self.hit.text[:CONTEXT] + self.after)


def lines_of(hits: Iterable["Hit"]) -> list[Line]:
    """Give each hit its line."""
    listed = list(hits)
    names = distinct_names((hit.source, hit.document) for hit in listed)
    return [Line(hit, names[hit.source, hit.document], *_contexts(hit)) for hit in listed]


def _contexts(hit: "Hit") -> tuple[str, str]:
    """Give the text on each side, without a word that the limit would cut in two."""
    before, after = hit.context(CONTEXT)
    if len(before) == CONTEXT:
        before = "…" + (before.partition(" ")[2] or before)
    if len(after) == CONTEXT:
        after = (after.rpartition(" ")[0] or after) + "…"
    return before, after
