"""The result of a search."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from standoff.model.scope import ANY, Features
from standoff.pages import notebook_html
from standoff.patterns import tree
from standoff.patterns.batch import Batch
from standoff.patterns.corpus import Corpus
from standoff.patterns.counting import Key
from standoff.patterns.hit import Hit, Match
from standoff.patterns.matcher import Matcher
from standoff.patterns.matches import WHOLE, Matches, Rows, Trace
from standoff.patterns.rows import Columns

if TYPE_CHECKING:
    from pandas import DataFrame

    from standoff.patterns.pattern import Pattern


class Hits:
    """The hits of a pattern, by document and then in text order.

    A loop over them streams, and so does counting. `len` and indexing fetch them all, once.
    """

    def __init__(self, pattern: "Pattern", corpus: Corpus) -> None:
        self.pattern, self._corpus = pattern, corpus
        self._known = corpus.layers()
        pattern.check(self._known)
        self._fetched: list[Hit] | None = None
        self._whole = tree.covered(pattern.tree) if tree.covers_one(pattern.tree) else []

    def __iter__(self) -> Iterator[Hit]:
        if self._fetched is not None:
            yield from self._fetched
            return
        shown = [*self._whole, *(e for elements in self.pattern.parts.values() for e in elements)]
        for batch, found in self._search(shown, ANY):
            yield from self._hits(batch, found)

    def __len__(self) -> int:
        return len(self._all())

    def __bool__(self) -> bool:
        return any(True for _ in self)

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        return self._all()[index]

    def __repr__(self) -> str:
        return f"<Hits of {self.pattern.text!r}>"

    def count(self) -> int:
        """Count the hits without making them."""
        return sum(len(found.starts) for _, found in self._search([], ANY))

    def count_by(self, key: str) -> Counter[Any]:
        """Count by `text`, a feature, a part (`who`, `who.label`), `document` or metadata.

        Hits that have no such value are counted under None.
        """
        counted = Key(key, self.pattern, self._known)
        return counted.tally(self._search(counted.elements, counted.feature, key == "cluster"))

    def columns(self) -> Columns:
        """Describe a table with a row for each hit."""
        return Columns.of(self._whole, self.pattern.parts, self._known)

    def to_pandas(self) -> "DataFrame":
        """Return a row for each hit, with a column for each feature and named part."""
        return self.columns().frame(self)

    def _repr_html_(self) -> str | None:
        return notebook_html("hits", self)

    def _all(self) -> list[Hit]:
        if self._fetched is None:
            self._fetched = list(iter(self))
        return self._fetched

    def _search(
        self, shown: Iterable[tree.Element], feature: str, by_cluster: bool = False
    ) -> Iterator[tuple[Batch, Matches]]:
        """Match batch by batch, loading a further feature for the layers of some elements."""
        pattern = self.pattern
        wanted = pattern.reads
        for element in shown:
            wanted[element.layer] |= {feature}
        scope: Features = {} if pattern.scope is None else {pattern.scope: frozenset()}
        for batch in self._corpus.batches({**scope, **wanted}, by_cluster):
            yield batch, Matcher(batch, pattern.scope).hits(pattern.tree)

    def _hits(self, batch: Batch, found: Matches) -> Iterator[Hit]:
        traced = bool(self._whole or self.pattern.parts)
        cuts = np.searchsorted(found.starts, batch.offsets).tolist()
        shifts = np.repeat(batch.offsets[:-1], np.diff(cuts))
        starts, ends = (found.starts - shifts).tolist(), (found.ends - shifts).tolist()
        for sheet, offset, first, last in zip(
            batch.sheets, batch.offsets, cuts, cuts[1:], strict=False
        ):
            text = sheet.text
            for index in range(first, last):
                start, end = starts[index], ends[index]
                hit = Hit(start, end, text[start:end], None, {}, {}, sheet)
                if traced:
                    self._describe(hit, found.trace(index, end + offset), batch, offset)
                yield hit

    def _describe(self, hit: Hit, trace: Trace, batch: Batch, offset: int) -> None:
        if self._whole:
            hit.layer, row = trace[WHOLE][0]
            stack = batch[hit.layer]
            hit.features = stack.features(row)
            if stack.discontinuous:
                hit.text = stack.text(row, batch.text)
        for name in self.pattern.parts:
            if name in trace:
                hit.parts[name] = _part(batch, trace[name], offset)


def _part(batch: Batch, rows: Rows, offset: int) -> Match:
    start, end = batch.span(rows)
    part = Match(start - offset, end - offset, batch.value(rows, "text"), None, {})
    if len(rows) == 1:
        part.layer, row = rows[0]
        part.features = batch[part.layer].features(row)
    return part
