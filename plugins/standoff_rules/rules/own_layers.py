"""The layers that rules write, while their phases still add to them and remove from them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, chain, compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from standoff import Coded, Document
from standoff.model import Ints, Part, Plain, Ref, Spans, map_refs
from standoff.patterns import Batch
from standoff_rules.rules.changes import Changes, NewAnnotation

Moves: TypeAlias = dict[tuple[str, int], dict[int, int]]
"""By layer and index of the document, the new ordinal of each annotation that was not removed."""

EMPTY = Part("", "annotations", 0, {}, Spans([], []))


class Output(NamedTuple):
    """A layer that a cascade adds to each document."""

    name: str
    """The document's name for it."""
    features: Collection[str]
    """The features that get a column even if no annotation has them."""


class OwnLayers:
    """The current state of the layers that a cascade works on: a `Part` for each document.

    Annotations are kept in text order, and references are renumbered when their targets move.
    `given` are the layers that exist before the first phase. `has_links` says whether any rule
    writes references; if none does, the renumbering is skipped.
    """

    def __init__(self, batch: Batch, given: Mapping[str, list[Part]], has_links: bool) -> None:
        self._batch, self._has_links = batch, has_links
        self._layers = defaultdict(lambda: [EMPTY] * len(batch.documents), given)
        self._changed = {*given}
        self._own: set[str] = set()

    def update(self, changes: Changes) -> None:
        """Apply the additions, removals and edits of a phase."""
        removed, edited = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
        for rows, pairs in ((removed, changes.removed), (edited, changes.edited)):
            for name, row in pairs:
                rows[name].append(row)
        moves: Moves = {}
        for name in {*changes.added, *removed, *edited}:
            parts, added = self._layers[name], defaultdict[int, list[NewAnnotation]](list)
            firsts = list(accumulate((part.size for part in parts), initial=0))
            stays = np.ones(firsts[-1] + len(changes.added[name]), np.bool_)
            stays[removed[name]] = False
            for new in compress(changes.added[name], stays[firsts[-1] :].tolist()):
                added[bisect_right(self._batch.offsets, new.start) - 1].append(new)
            edits = defaultdict[int, dict[int, dict[str, Any]]](dict)
            for row in edited[name]:
                place = self._batch.place(self._batch[name].starts.item(row))
                edits[place][row - firsts[place]] = changes.edited[name, row]
            for place, part in enumerate(parts):
                kept = np.flatnonzero(stays[firsts[place] : firsts[place + 1]])
                if place in added or place in edits:
                    kept = np.append(kept, part.size + np.arange(len(added[place])))
                    part = _extended(part, edits[place], added[place], self._batch.offsets[place])
                elif len(kept) == part.size:
                    continue
                order = _in_text_order(part, kept)
                is_whole = len(order) == part.size and (order == kept).all()
                parts[place] = part if is_whole else _taken(part, order)
                if self._has_links:
                    moves[name, place] = {old: new for new, old in enumerate(order.tolist())}
            self._changed.add(name)
            self._own.add(name)
        if moves:
            self._renumber(moves)

    def drop(self, name: str) -> None:
        """Discard a layer. A later phase may start it again."""
        self._layers.pop(name, None)
        self._changed.add(name)

    def publish(self) -> None:
        """Let the next phase's patterns see the layers as they now are."""
        for name in self._changed:
            self._batch.set_layer(name, self._layers[name])
        self._changed.clear()

    def write(self, docs: Sequence[Document], outputs: Mapping[str, Output]) -> None:
        """Add some layers to the documents of the batch."""
        for place, doc in enumerate(docs):
            parts = [(output, self._layers[name][place]) for name, output in outputs.items()]
            for output, part in parts:  # all spans first, since features may refer to them
                assert part.spans is not None
                doc.add_layer(output.name, part.spans.starts, part.spans.ends)
            for output, part in parts:
                for feature in dict.fromkeys([*output.features, *part.columns]):
                    column = part.columns.get(feature, Plain([None] * part.size))
                    doc[output.name].set_column(feature, _resolved(column, doc))

    def _renumber(self, moves: Moves) -> None:
        """Point references at the new ordinals. One whose target was removed becomes None."""

        def moved(place: int, ref: Ref) -> Ref | None:
            ordinals = moves.get((self._batch.layer_of(ref.layer), place))
            if ref.owner is not None or ordinals is None:
                return ref
            return ref._replace(ordinal=ordinals[ref.ordinal]) if ref.ordinal in ordinals else None

        for name in self._own:
            self._changed.add(name)
            for place, part in enumerate(self._layers[name]):
                columns = {
                    feature: Plain(map_refs(list(column.values), partial(moved, place)))
                    for feature, column in part.columns.items()
                }
                self._layers[name][place] = replace(part, columns=columns)


def _extended(
    part: Part, edits: Mapping[int, Mapping[str, Any]], added: Sequence[NewAnnotation], offset: int
) -> Part:
    """Return a part with the features of some rows replaced, and new rows after the last."""
    assert part.spans is not None
    starts, ends, features = zip(*added, strict=True) if added else ((), (), ())
    columns = {}
    for name in dict.fromkeys(chain(part.columns, *edits.values(), chain.from_iterable(features))):
        values = list(part.columns[name].values) if name in part.columns else [None] * part.size
        for ordinal, edited in edits.items():
            values[ordinal] = edited.get(name)
        columns[name] = Plain(values + [new.get(name) for new in features])
    spans = Spans(
        np.append(part.spans.starts, np.array(starts, np.int64) - offset),
        np.append(part.spans.ends, np.array(ends, np.int64) - offset),
    )
    return Part(part.layer, "annotations", len(spans), columns, spans)


def _in_text_order(part: Part, rows: Ints) -> Ints:
    assert part.spans is not None
    return rows[np.lexsort((-part.spans.ends[rows], part.spans.starts[rows]))]


def _taken(part: Part, rows: Ints) -> Part:
    return replace(part.reordered(rows), size=len(rows)) if len(rows) else EMPTY


def _resolved(column: Any, doc: Document) -> list[Any] | Coded:
    """Return a column's values with each reference as the annotation that it points to."""
    if isinstance(column, Coded):
        return Coded(column.codes, map_refs(list(column.vocabulary), doc.resolve))
    values: list[Any] = map_refs(list(column.values), doc.resolve)
    return values
