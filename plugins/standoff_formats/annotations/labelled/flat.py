"""A document's layers flattened into labelled spans, relations and document labels."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from standoff import Document, ExportFolder
from standoff.io import Origin
from standoff.model import FRAGMENTS, Part, Ref, trimmed
from standoff_formats.annotations.listing import (
    ARGUMENTS,
    exported_parts,
    is_relation,
    link_targets,
    offsets,
)
from standoff_formats.annotations.naming import CATEGORY, ENTITY, RELATION, TypeNames, main_layer
from standoff_formats.annotations.sets import SIDE_SET, UNNAMED, is_structure, layer_of_type

SEGMENTS = ("Token", "Sentence")
WORD = re.compile(r"\w+|\S")


class Span(NamedTuple):
    """A labelled span, and the row that it was."""

    start: int
    end: int
    label: str
    row: Ref


class Relation(NamedTuple):
    """A labelled link between two spans, given by their places in the list of spans."""

    first: int
    second: int
    label: str


class FlatLabels:
    """The labels of one document. What has no place among them is reported as a loss.

    Tokens, sentences and structure would bury the labels, so they come only if the user names
    them. With `side_set`, such as `Prediction`, the labels are those of that set alone.
    """

    def __init__(
        self, doc: Document, out: ExportFolder, tool: str, side_set: str | None = None
    ) -> None:
        self.doc, self._out, self._tool = doc, out, tool
        self.origin = Origin(doc.id, doc.source, by_label=True)
        self.spans: list[Span] = []
        self.relations: list[Relation] = []
        parts = dict(self._chosen(side_set))
        categories = {name: part for name, part in parts.items() if self._labels_whole(part)}
        spanned = {
            name: part
            for name, part in parts.items()
            if part.spans is not None and name not in categories
        }
        relations = {name: part for name, part in parts.items() if is_relation(part, spanned)}
        spanned = {name: part for name, part in spanned.items() if name not in relations}
        for name in parts.keys() - {*categories, *spanned, *relations}:
            out.report_loss(f'"{name}" is left out, since {tool} holds nothing that has no span')
        self.has_spans, self.has_relations = bool(spanned), bool(relations)
        self.has_categories = bool(categories)
        self.main = main_layer(spanned, ENTITY)
        names = self._names(CATEGORY, categories)
        self.categories = [label for _, label in self._rows(categories, names)]
        self._add_spans(spanned)
        self._add_relations(spanned, relations)

    def overlap(self) -> bool:
        """Tell whether any two spans share a character."""
        return any(first.end > second.start for first, second in pairwise(self.spans))

    def words(self) -> list[tuple[int, int]]:
        """Give the tokens, or else the words and punctuation, cut at the edges of spans."""
        text = self.doc.text
        edges = {0, len(text), *(edge for span in self.spans for edge in span[:2])}
        if name := layer_of_type(self.doc, "Token"):
            edges.update(*offsets(self.doc[name].whole()))
        else:
            edges.update(edge for word in WORD.finditer(text) for edge in word.span())
        pieces = (trimmed(text, start, end) for start, end in pairwise(sorted(edges)))
        return [(start, end) for start, end in pieces if start < end]

    def _chosen(self, side_set: str | None) -> Iterator[tuple[str, Part]]:
        """Yield the layers that are to become labels."""
        for name, table in self.doc.tables.items():
            side = SIDE_SET.match(name)
            background = name.rpartition("/")[2] in SEGMENTS or is_structure(name)
            if side_set:
                wanted = side is not None and side[0] == side_set
            else:
                wanted = not (background or side) or self._out.is_named(name)
            if wanted:
                yield name, table.whole()

    def report_unchosen(self, held: Callable[[str], bool] = lambda _: False) -> None:
        """Report the layers that did not become labels, unless the format `held` them."""
        chosen = {name for name, _ in self._chosen(None)}
        for name in exported_parts(self.doc):
            if name not in chosen and not held(name):
                self._out.report_loss(f'"{name}" is left out unless --layer names it')

    def _labels_whole(self, part: Part) -> bool:
        """Tell whether a layer such as `Category` labels the whole text, and no piece of it."""
        if part.layer.rpartition("/")[2] != CATEGORY:
            return False
        first, last = trimmed(self.doc.text, 0, len(self.doc.text))
        return all(start <= first and end >= last for start, end in zip(*offsets(part)))  # noqa: B905

    def _names(self, type: str, parts: dict[str, Part]) -> TypeNames:
        return TypeNames(self.origin, f"{UNNAMED}/{type}:", main_layer(parts, type))

    def _rows(self, parts: dict[str, Part], names: TypeNames) -> Iterator[tuple[Ref, str]]:
        """Yield each row with its label, and note the layers in the origin."""
        for name, part in parts.items():
            self.origin.layers.append(name)
            names.declare(name)
            labels: Any = part.columns["label"].values if "label" in part.columns else ()
            if not all(label is None or isinstance(label, str) for label in labels):
                self._lose(name, "label", f'the values of "{name}.label" became text')
            for row, label in enumerate(labels or [None] * part.size):
                yield Ref(name, row), names.type_of(name, None if label is None else str(label))

    def _add_spans(self, parts: dict[str, Part]) -> None:
        spans = {name: list(zip(*offsets(part), strict=True)) for name, part in parts.items()}
        for row, label in self._rows(parts, self._names(ENTITY, parts)):
            self.spans.append(Span(*spans[row.layer][row.ordinal], label, row))
        self.spans.sort(key=lambda span: (span.start, -span.end))

    def _add_relations(self, spanned: dict[str, Part], relations: dict[str, Part]) -> None:
        """Add the rows of relation layers, and a relation for each reference that a span holds."""
        places = {span.row: place for place, span in enumerate(self.spans)}
        names = self._names(RELATION, relations)
        arguments: dict[str, list[Any]] = {
            n: [p.columns[key].values for key in ARGUMENTS] for n, p in relations.items()
        }
        for row, label in self._rows(relations, names):
            first, second = (places[values[row.ordinal]] for values in arguments[row.layer])
            self.relations.append(Relation(first, second, label))
        for name in self.origin.layers:
            for key, column in self.doc.tables[name].whole().columns.items():
                if key == "label" or (name in relations and key in ARGUMENTS):
                    continue
                links = link_targets(column, spanned) if name in spanned else None
                if links is None:
                    self._leave_out(name, key, column.values)
                    continue
                self.has_relations = True
                label = names.link(key, links.is_list)
                self.relations += [
                    Relation(places[Ref(name, row)], places[target], label)
                    for row, targets in enumerate(links.rows)
                    for target in targets
                ]

    def _leave_out(self, layer: str, feature: str, values: Any) -> None:
        what = (
            f'the gaps in "{layer}" spans are'
            if feature == FRAGMENTS
            else f'"{layer}.{feature}" is'
        )
        filled = any(value is not None for value in values)
        loss = f"{what} left out, since {self._tool} has no place for that"
        self._lose(layer, feature, loss if filled else None)

    def _lose(self, layer: str, feature: str, loss: str | None) -> None:
        """Note that a feature will not come back, so that its absence is not taken for an edit."""
        self.origin.lossy.setdefault(layer, []).append(feature)
        if loss:
            self._out.report_loss(loss)
