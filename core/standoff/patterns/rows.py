"""Hits as the rows of a table, for CSV and pandas."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from standoff.errors import StandoffError
from standoff.model.scope import ANY, Features
from standoff.patterns.hit import Hit
from standoff.patterns.tree import Element

if TYPE_CHECKING:
    from pandas import DataFrame

FIXED = ("document", "source", "cluster", "pipeline", "start", "end", "left", "text", "right")


@dataclass(frozen=True)
class Columns:
    """The columns that any hit of a pattern may fill, known before the first is found."""

    features: Sequence[str]
    parts: Mapping[str, Sequence[str]]
    """The features of each named part."""

    @classmethod
    def of(
        cls, whole: Sequence[Element], parts: Mapping[str, Sequence[Element]], known: Features
    ) -> "Columns":
        """Take the features of the layers that a hit and its parts may be annotations of."""

        def features(elements: Sequence[Element]) -> list[str]:
            return sorted({name for element in elements for name in known[element.layer]} - {ANY})

        return cls(features(whole), {name: features(parts[name]) for name in parts})

    def header(self) -> list[str]:
        """Name the columns. A name that is taken gets a prefix."""
        names = [*FIXED, *(f"features.{name}" if name in FIXED else name for name in self.features)]
        for part, features in self.parts.items():
            names.append(f"parts.{part}" if part in names else part)
            names += [f"{part}.{feature}" for feature in features]
        return names

    def row(self, hit: Hit, context: int = 40) -> list[Any]:
        """Give the cells of one hit."""
        left, right = hit.context(context)
        cells: list[Any] = [
            hit.document,
            hit.source,
            hit.cluster,
            hit.pipeline,
            hit.start,
            hit.end,
            left,
            hit.text,
            right,
        ]
        cells += map(hit.features.get, self.features)
        for name, features in self.parts.items():
            part = hit.parts.get(name)
            cells += [part and part.text, *(part and part.features.get(key) for key in features)]
        return cells

    def frame(self, hits: Iterable[Hit]) -> "DataFrame":
        """Make a pandas table."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise StandoffError('this needs pandas: pip install "standoff[pandas]"') from None
        return DataFrame(list(map(self.row, hits)), columns=self.header())
