"""The result of a search."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, overload

from standoff.errors import StandoffError
from standoff.model.scope import ANY
from standoff.pages import notebook_html
from standoff.patterns import tree
from standoff.patterns.batch_hits import BatchHits
from standoff.patterns.conditions import own_features
from standoff.patterns.corpus import Corpus
from standoff.patterns.engine.matches import WHOLE
from standoff.patterns.hit import Hit
from standoff.patterns.keys import Key, MetadataCheck, default_keys, key_named
from standoff.patterns.parsed import ParsedPattern
from standoff.patterns.search import Search

if TYPE_CHECKING:
    from pandas import DataFrame


class Hits:
    """The hits of a pattern, by document and then in text order.

    A loop over them, or a count, searches as it goes and keeps nothing. `len` and indexing fetch
    all the hits once, and keep them.
    """

    def __init__(self, pattern: ParsedPattern, corpus: Corpus) -> None:
        self.pattern, self._corpus = pattern, corpus
        self._known = corpus.layers()
        pattern.check(self._known)
        self._fetched: list[Hit] | None = None

    def __iter__(self) -> Iterator[Hit]:
        if self._fetched is not None:
            yield from self._fetched
            return
        for batch, found in self._search(all_features=True).run():
            yield from BatchHits(batch, found).objects(self.pattern)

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
        """Count the hits. This is quicker than `len`, since it makes no `Hit` objects."""
        return sum(len(found.starts) for _, found in self._search().run())

    def count_by(self, key: str, *more: str) -> Counter[Any]:
        """Count by `text`, a feature, a part (`who`, `who.label`), `document` or metadata.

        With several keys, the counts are of tuples. A value that a hit lacks is None.
        """
        keys = [key_named(name, self.pattern, self._known) for name in (key, *more)]
        check, counts = MetadataCheck(keys, self.pattern, self._known), Counter[Any]()
        for hits in self._with_keys(keys, by_cluster="cluster" in (key, *more)):
            check.see(hits)
            if more:
                counts.update(zip(*(one.countable(hits) for one in keys), strict=True))
            else:
                counts.update(keys[0].tally(hits))
        check.finish()
        return counts

    def columns(self) -> list[str]:
        """Name a table's default columns: where the hit is, its text, its features and parts."""
        return default_keys(self.pattern, self._known)

    def rows(
        self, columns: Sequence[str] | None = None, *, context: int = 40
    ) -> Iterator[tuple[Any, ...]]:
        """Yield a row for each hit, such as `rows(["document", "date", "who", "when.value"])`.

        A column is any key of `count_by`. `left` and `right` have `context` characters.
        """
        names = self.columns() if columns is None else columns
        keys = [key_named(name, self.pattern, self._known, context) for name in names]
        check, held = MetadataCheck(keys, self.pattern, self._known), list[tuple[Any, ...]]()
        by_cluster = columns is not None and "cluster" in columns
        for hits in self._with_keys(keys, by_cluster, all_features=columns is None):
            check.see(hits)
            held += zip(*(key.values(hits) for key in keys), strict=True)
            if not check.unseen:  # no row goes out while a column may yet prove to be mistyped
                yield from held
                held.clear()
        check.finish()

    def to_pandas(self, columns: str | Sequence[str] | None = None) -> "DataFrame":
        """Return `rows` as a table. `columns` is a list of keys, or one string with commas."""
        try:
            from pandas import DataFrame
        except ImportError:
            raise StandoffError("this needs pandas: pip install pandas") from None
        if isinstance(columns, str):
            columns = [name.strip() for name in columns.split(",")]
        header = self.columns() if columns is None else list(columns)
        return DataFrame(list(self.rows(columns)), columns=header)

    def _repr_html_(self) -> str | None:
        return notebook_html("hits", self)

    def _all(self) -> list[Hit]:
        if self._fetched is None:
            self._fetched = list(iter(self))
        return self._fetched

    def _search(self, all_features: bool = False) -> Search:
        search = Search(self.pattern, self._corpus, self._known)
        whole = [WHOLE] if tree.covers_one(self.pattern.tree) else []
        for part in [*whole, *self.pattern.parts] if all_features else ():
            for layer in self.pattern.layers_of(part):
                search.load(layer, [ANY])
        return search

    def _with_keys(
        self, keys: Sequence[Key], by_cluster: bool, all_features: bool = False
    ) -> Iterator[BatchHits]:
        """Search, loading what some keys read. With a cluster's feature, go by cluster."""
        search = self._search(all_features)
        for key in keys:
            search.follow(key.paths)
            for layer, path in () if all_features else key.paths:
                search.load(layer, own_features(layer, path))
        return (BatchHits(batch, found) for batch, found in search.run(by_cluster))
