"""Documents laid end to end, so that one array operation serves them all."""

from bisect import bisect_right
from collections.abc import Callable, Container, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.model.document import Document
from standoff.model.part import Part
from standoff.model.values import Ref
from standoff.patterns.conditions import TEXT
from standoff.patterns.invisibles import INVISIBLES, has_invisibles
from standoff.patterns.stack import PartStack, Stack

Flags: TypeAlias = NDArray[np.bool_]

Rows: TypeAlias = list[tuple[str, int]]
"""Annotations, each by its layer and its row in the batch."""


class SearchedDocument(NamedTuple):
    """What a hit needs of its document, and the cluster in which that was searched."""

    id: str
    source: str
    text: str
    metadata: Mapping[str, Any]
    cluster: str | None
    pipeline: str | None
    cluster_number: int | None = None


class Batch:
    """Documents whose texts are joined with line breaks, so that they share one range of offsets.

    `offsets` holds where each document starts, and then the total length. `batch["Token"]` is a
    `Stack`: that layer of all the documents, with its rows numbered in one run. `load` makes a
    stack when it is first needed, given the layer's name and `offsets`.
    """

    def __init__(
        self, documents: Sequence[SearchedDocument], load: Callable[[str, list[int]], Stack]
    ) -> None:
        self.documents, self._load = documents, load
        self.offsets = list(accumulate((len(doc.text) + 1 for doc in documents), initial=0))
        self.layers: Container[str] | None = None
        """The layers that `load` can give, or None for any."""
        self._stacks: dict[str, Stack] = {}
        self._stored_names: Mapping[str, str] = {}
        """The stored name of each layer that the pipeline renames for this step."""

    @classmethod
    def of(cls, docs: Sequence[Document], layers: Container[str] | None = None) -> "Batch":
        """Make a batch of documents in memory, with some of their layers or by default all."""

        def load(layer: str, offsets: list[int]) -> Stack:
            placed = zip(offsets, docs if layers is None or layer in layers else (), strict=False)
            return PartStack(
                layer, [(at, doc[layer].whole()) for at, doc in placed if layer in doc]
            )

        clusters = (None if doc.cluster is None else doc.cluster.id for doc in docs)
        documents = [
            SearchedDocument(doc.id, doc.source, doc.text, doc.metadata, cluster, None)
            for doc, cluster in zip(docs, clusters, strict=True)
        ]
        batch = cls(documents, load)
        batch.layers = layers
        if docs and docs[0].scope:
            batch._stored_names = docs[0].scope.names
        return batch

    def __getitem__(self, layer: str) -> Stack:
        if layer not in self._stacks:
            self._stacks[layer] = self._load(layer, self.offsets)
        return self._stacks[layer]

    def has(self, layer: str) -> bool:
        """Tell whether a layer was asked for when the batch was made, or has been set since."""
        return self.layers is None or layer in self.layers or layer in self._stacks

    def set_layer(self, layer: str, parts: Sequence[Part]) -> None:
        """Add or replace a layer for later matches, given a part for each document."""
        self._stacks[layer] = PartStack(layer, list(zip(self.offsets[:-1], parts, strict=True)))

    def place(self, offset: int) -> int:
        """Return the index of the document in which an offset lies."""
        return bisect_right(self.offsets, offset) - 1

    def span(self, rows: Rows) -> tuple[int, int]:
        """Return the start of the first of some annotations, and the end of the last."""
        starts = [self[layer].starts.item(row) for layer, row in rows]
        return min(starts), max(self[layer].ends.item(row) for layer, row in rows)

    def value(self, rows: Rows, path: Sequence[str]) -> Any:
        """Return the text or a feature of some annotations.

        The strings of several are joined with spaces, and other values make a list. `path` is the
        feature after any references that lead to it, as in `("head", "lemma")`.
        """
        feature = path[-1]
        if len(path) > 1:
            rows = self.followed(rows, path[:-1])
        if len(rows) == 1:
            layer, row = rows[0]
            stack = self[layer]
            return stack.text(row, self.text) if feature == TEXT else stack.value(row, feature)
        if feature == TEXT:
            return self.text[slice(*self.span(rows))] if rows else None
        values = [self[layer].value(row, feature) for layer, row in rows]
        values = [value for value in values if value is not None]
        if len(values) < 2:
            return values[0] if values else None
        return " ".join(values) if all(type(value) is str for value in values) else values

    def reference(self, layer: str, row: int) -> Ref:
        """Return the reference by which a feature in the same document points to a row."""
        stack = self[layer]
        return Ref(self._stored_names.get(layer, layer), row - stack.firsts[stack.place(row)])

    def layer_of(self, stored: str) -> str:
        """Turn a layer's stored name, which references use, into the step's name for it."""
        return next((name for name, to in self._stored_names.items() if to == stored), stored)

    def can_follow(self, ref: Ref) -> bool:
        """Tell whether a reference points into its own document, at a layer of this batch."""
        return ref.owner is None and self.has(self.layer_of(ref.layer))

    def followed(self, rows: Rows, features: Sequence[str]) -> Rows:
        """Return the annotations that some others refer to, through each feature in turn."""
        for feature in features:
            targets: Rows = []
            for layer, row in rows:
                stack = self[layer]
                offset = stack.offsets[stack.place(row)]
                for ref in stack.references_in(stack.value(row, feature), feature):
                    target = self._target(stack, feature, ref.layer)
                    if (place := target.places.get(offset)) is not None:
                        targets.append((target.layer, target.firsts[place] + ref.ordinal))
            rows = targets
        return rows

    def links(self, layer: str, feature: str) -> dict[str, tuple[Ints, Ints]]:
        """For each layer that a feature refers to, return the referring rows and their targets."""
        stack, links = self[layer], {}
        for name, (sources, ordinals) in stack.references(feature).items():
            target = self._target(stack, feature, name)
            places = [target.places.get(offset) for offset in stack.offsets]
            firsts = stack.spread([-1 if at is None else target.firsts[at] for at in places])
            firsts = firsts[sources]
            kept = firsts >= 0 if None in places else slice(None)
            links[target.layer] = sources[kept], (firsts + ordinals)[kept]
        return links

    def _target(self, stack: Stack, feature: str, stored: str) -> Stack:
        if not self.has(layer := self.layer_of(stored)):
            raise StandoffError(
                f'a pattern cannot follow "{stack.layer}.{feature}" to "{layer}", which is not '
                "among the layers of annotations that it has. In a rule file, add that to `reads`."
            )
        return self[layer]

    @cached_property
    def invisibles(self) -> Ints:
        """The offsets of soft hyphens, zero-width spaces and the like."""
        if not has_invisibles(self.text):
            return np.zeros(0, np.int64)
        return np.flatnonzero(np.isin(self.code_points, list(map(ord, INVISIBLES))))

    @cached_property
    def text(self) -> str:
        """The joined texts. A full stop is added, so that skipping white space always ends."""
        return "\n".join([*(doc.text for doc in self.documents), "."])

    @cached_property
    def code_points(self) -> NDArray[np.unsignedinteger[Any]]:
        """The text as an array of code points."""
        if self.text.isascii():
            return np.frombuffer(self.text.encode(), np.uint8)
        return np.frombuffer(self.text.encode("utf-32-le"), np.uint32)
