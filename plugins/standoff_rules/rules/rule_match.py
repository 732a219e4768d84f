"""What an action is given: one match of a rule, and the means to change the layers around it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, TypeAlias

from standoff import StandoffError, suggest
from standoff.model import FRAGMENTS
from standoff.patterns import WHOLE, Trace
from standoff_rules.rules.changes import Changes, NewAnnotation
from standoff_rules.rules.schema import MATCH

Span: TypeAlias = tuple[int, int]


class MatchedAnnotation:
    """An annotation as an action sees it, with its `layer` and its offsets in the document."""

    __slots__ = ("_match", "end", "layer", "row", "start")

    def __init__(self, match: "RuleMatch", layer: str, row: int) -> None:
        self._match, self.layer, self.row = match, layer, row
        start, end = match.changes.span(layer, row)
        self.start, self.end = start - match.offset, end - match.offset

    def __repr__(self) -> str:
        return f"<{self.layer} {self.start}-{self.end} {self.text!r}>"

    def __eq__(self, other: object) -> bool:
        is_annotation = isinstance(other, MatchedAnnotation)
        return is_annotation and (self.layer, self.row) == (other.layer, other.row)  # type: ignore[attr-defined]

    def __hash__(self) -> int:
        return hash((self.layer, self.row))

    def __getitem__(self, feature: str) -> Any:
        return self._match.changes.value(self.layer, self.row, feature)

    def __setitem__(self, feature: str, value: Any) -> None:
        self._match.check_writable(self.layer)
        self._match.changes.features(self.layer, self.row, to_edit=True)[feature] = value

    @property
    def text(self) -> str:
        """The covered text."""
        return self._match.document_text[self.start : self.end]

    @property
    def features(self) -> dict[str, Any]:
        """A copy of the features that it has."""
        features = self._match.changes.features(self.layer, self.row)
        return {k: value for k, value in features.items() if value is not None and k != FRAGMENTS}


Place: TypeAlias = str | Span | MatchedAnnotation | Iterable[MatchedAnnotation]
"""The name of a part, `match` for the whole, a start and an end, or one or more annotations."""


class RuleMatch:
    """One match of a rule. `match["who"]` lists the annotations of a named part, in text order.

    Offsets are the document's. Each method that takes a place takes the name of a part, `"match"`
    for the whole, a start and an end, an annotation, or several.
    """

    reads: Collection[str] = ()
    writes: Collection[str] = ()

    def __init__(self, changes: Changes, span: Span, trace: Trace, parts: Collection[str]) -> None:
        self.changes, self._trace, self._parts = changes, trace, parts
        place = changes.batch.place(span[0])
        self.offset, document = changes.batch.offsets[place], changes.batch.documents[place]
        self.start, self.end = span[0] - self.offset, span[1] - self.offset
        self.document_text: str = document.text
        self.metadata: Mapping[str, Any] = document.metadata

    def __getitem__(self, part: str) -> list[MatchedAnnotation]:
        if part not in self._parts:
            if part != MATCH:
                hint = suggest(part, [MATCH, *self._parts])
                raise StandoffError(f'the pattern has no part "{part}".{hint}')
            part = WHOLE
        return [MatchedAnnotation(self, layer, row) for layer, row in self._trace.get(part, ())]

    def span(self, place: Place = MATCH) -> Span | None:
        """Return the start and end of a place, or None for a part that matched nothing."""
        if isinstance(place, MatchedAnnotation):
            return place.start, place.end
        items: list[Any] = self[place] if isinstance(place, str) else list(place)
        if not items:
            return None
        if isinstance(items[0], MatchedAnnotation):
            return min(item.start for item in items), max(item.end for item in items)
        start, end = items
        if not 0 <= start <= end <= (length := len(self.document_text)):
            raise StandoffError(f"{start}-{end} is no span of {length} characters")
        return start, end

    def text(self, place: Place = MATCH) -> str:
        """Return the text of a place, which is empty for a part that matched nothing."""
        return self.document_text[slice(*self.span(place) or (0, 0))]

    def add(
        self,
        layer: str,
        place: Place = MATCH,
        features: dict[str, Any] | None = None,
        /,
        **more: Any,
    ) -> None:
        """Add an annotation, unless the place is a part that matched nothing."""
        self.add_sharing(layer, place, {**(features or {}), **more})

    def add_sharing(self, layer: str, place: Place, features: dict[str, Any]) -> None:
        """Add an annotation that keeps this very dictionary, so later edits to it count."""
        self.check_writable(layer)
        if span := self.span(place):
            new = NewAnnotation(span[0] + self.offset, span[1] + self.offset, features)
            self.changes.added[layer].append(new)

    def remove(self, annotations: str | MatchedAnnotation | Iterable[MatchedAnnotation]) -> None:
        """Remove the annotations of a named part, or those that are given."""
        if isinstance(annotations, str):
            annotations = self[annotations]
        for one in [annotations] if isinstance(annotations, MatchedAnnotation) else annotations:
            self.check_writable(one.layer)
            self.changes.removed.add((one.layer, one.row))

    def within(self, layer: str, place: Place = MATCH) -> list[MatchedAnnotation]:
        """List the annotations of a layer that lie inside a place."""
        return self.near(layer, place, lambda a, b, start, end: start <= a and b <= end)

    def covering(self, layer: str, place: Place = MATCH) -> list[MatchedAnnotation]:
        """List the annotations of a layer that hold all of a place."""
        return self.near(layer, place, lambda a, b, start, end: a <= start and end <= b)

    def overlapping(self, layer: str, place: Place = MATCH) -> list[MatchedAnnotation]:
        """List the annotations of a layer that start in a place or reach into it."""
        return self.near(layer, place, lambda a, b, start, end: start <= a < end or a < start < b)

    def near(
        self, layer: str, place: Place, test: Callable[[int, int, int, int], bool]
    ) -> list[MatchedAnnotation]:
        """List the annotations that overlap or touch a place and pass a test.

        `test` is given the annotation's start and end, and then those of the place.
        """
        if layer not in self.reads and layer not in self.writes:
            raise StandoffError(f'it looks up "{layer}"; add that to the `reads` of its @action')
        if (span := self.span(place)) is None:
            return []
        start, end = span[0] + self.offset, span[1] + self.offset
        found = [one for one in self.changes.near(layer, start, end) if test(*one[:2], start, end)]
        found.sort(key=lambda one: (one[0], -one[1]))
        return [MatchedAnnotation(self, layer, row) for _, _, row in found]

    def check_writable(self, layer: str) -> None:
        """Refuse a change to a layer that the action does not declare."""
        if layer not in self.writes:
            raise StandoffError(f'it changes "{layer}"; add that to the `writes` of its @action')
