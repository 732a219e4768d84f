"""The layers that a rule file writes, while its phases still add to them and remove from them."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from standoff import Document
from standoff.model import Part, Plain, Ref, Spans, map_refs
from standoff.patterns import Batch

Moves: TypeAlias = dict[str, list[dict[int, int]]]
"""For each layer and document, the new ordinal of every annotation that stays."""


class NewAnnotation(NamedTuple):
    """An annotation that a rule made, at the batch's offsets."""

    start: int
    end: int
    features: dict[str, Any]


class OwnLayers:
    """Each layer's annotations, by document and in text order, with references kept true.

    `has_links` says whether any of them may refer to another.
    """

    def __init__(self, batch: Batch, has_links: bool) -> None:
        self._batch, self._has_links = batch, has_links
        self._layers: dict[str, list[list[NewAnnotation]]] = {}
        self._changed: set[str] = set()

    def update(
        self, added: Mapping[str, Sequence[NewAnnotation]], removed: Collection[tuple[str, int]]
    ) -> None:
        """Take in what a phase did. `removed` are rows of the batch, each after its layer."""
        moves: Moves = {}
        for name in {*added, *(layer for layer, _ in removed)}:
            documents = self._layers.setdefault(name, [[] for _ in self._batch.documents])
            sizes = list(map(len, documents))
            for new in added.get(name, ()):
                documents[self._batch.place(new.start)].append(new)
            first, moves[name] = 0, []
            for rows, size in zip(documents, sizes, strict=True):
                kept = [
                    n for n in range(len(rows)) if n >= size or (name, first + n) not in removed
                ]
                kept.sort(key=[(row.start, -row.end) for row in rows].__getitem__)
                rows[:] = [rows[n] for n in kept]
                moves[name].append({old: new for new, old in enumerate(kept)})
                first += size
        self._changed |= {*moves}
        if self._has_links and moves:
            self._renumber(moves)

    def drop(self, name: str) -> None:
        """Discard a layer. A later phase may start it again."""
        self._layers[name] = [[] for _ in self._batch.documents]
        self._changed.add(name)

    def publish(self) -> None:
        """Let the next phase's patterns see the layers as they now are."""
        for name in self._changed:
            placed = zip(self._layers[name], self._batch.offsets, strict=False)
            self._batch.set_layer(name, [_part(name, rows, offset) for rows, offset in placed])
        self._changed.clear()

    def write(self, docs: Sequence[Document], outputs: Mapping[str, Collection[str]]) -> None:
        """Add some layers, each with some features, to the documents of the batch."""
        for place, (doc, offset) in enumerate(zip(docs, self._batch.offsets, strict=False)):
            layers = {
                name: self._layers[name][place] if name in self._layers else [] for name in outputs
            }
            for name, rows in layers.items():  # all spans first, since features may refer to them
                doc.add_layer(name, *_offsets(rows, offset))
            for name, rows in layers.items():
                for feature in outputs[name]:
                    values = [map_refs(row.features.get(feature), doc.resolve) for row in rows]
                    doc[name].set_column(feature, values)

    def _renumber(self, moves: Moves) -> None:
        """Point references at the new ordinals. One whose target was removed becomes None."""

        def moved(place: int, ref: Ref) -> Ref | None:
            if ref.owner is not None or (layer := self._batch.layer_of(ref.layer)) not in moves:
                return ref
            ordinal = moves[layer][place].get(ref.ordinal)
            return None if ordinal is None else ref._replace(ordinal=ordinal)

        for name, documents in self._layers.items():
            self._changed.add(name)
            for place, rows in enumerate(documents):
                for row in rows:
                    row.features.update(map_refs(row.features, partial(moved, place)))


def _offsets(rows: Sequence[NewAnnotation], offset: int) -> tuple[list[int], list[int]]:
    return [row.start - offset for row in rows], [row.end - offset for row in rows]


def _part(name: str, rows: Sequence[NewAnnotation], offset: int) -> Part:
    names = set(chain.from_iterable(row.features for row in rows))
    columns = {key: Plain([row.features.get(key) for row in rows]) for key in names}
    return Part(name, "annotations", len(rows), columns, Spans(*_offsets(rows, offset)))
