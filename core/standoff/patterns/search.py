"""Going through a corpus with the layers that a pattern needs, and those that references reach."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from standoff.errors import StandoffError, suggest
from standoff.model.scope import Features, allows
from standoff.patterns.batch import Batch
from standoff.patterns.conditions import TEXT, own_features
from standoff.patterns.corpus import Corpus
from standoff.patterns.engine.matcher import Matcher
from standoff.patterns.engine.matches import MatchSet, subset
from standoff.patterns.parsed import ParsedPattern

Path: TypeAlias = tuple[str, tuple[str, ...]]
"""A layer, and a feature after any references that lead to it."""


class Search:
    """One pass over a corpus, which loads what a pattern tests and what its caller will show."""

    def __init__(self, pattern: ParsedPattern, corpus: Corpus, known: Features) -> None:
        self.pattern, self.corpus, self.known = pattern, corpus, known
        self.wanted = {} if pattern.scope is None else {pattern.scope: frozenset[str]()}
        self.wanted |= pattern.reads
        self._paths = [(layer, path) for layer, path in pattern.paths if len(path) > 1]
        self._faults: dict[tuple[str, str, str], str | None] = {}
        """For each feature after a dot, an error, or None once a layer with it has been reached."""

    def load(self, layer: str, features: Iterable[str]) -> bool:
        """Ask for a layer with some features, and tell whether any of that is new."""
        before = self.wanted.get(layer)
        self.wanted[layer] = (before or frozenset()).union(features) - {TEXT}
        return self.wanted[layer] != before

    def follow(self, paths: Iterable[Path]) -> None:
        """Ask for the layers that these features refer to, if they hold references."""
        self._paths += [(layer, (*path, TEXT)) for layer, path in paths if path != (TEXT,)]

    def run(self, by_cluster: bool = False) -> Iterator[tuple[Batch, MatchSet]]:
        """Yield each batch with its hits.

        Only the data says which layer a reference points to. When a batch shows that another layer
        is needed, the search starts again with it, and skips the documents that it has already
        yielded.
        """
        done: set[tuple[str | None, ...]] = set()
        while True:
            repeated = frozenset(done)
            for batch in self.corpus.batches(dict(self.wanted), by_cluster):
                batch.layers = frozenset(self.wanted)
                if sum(self._load_targets(batch, *path) for path in self._paths):
                    break
                found = Matcher(batch, self.pattern.scope).hits(self.pattern.tree)
                yield batch, _without(repeated, batch, found) if repeated else found
                if self._paths:
                    done.update((d.source, d.id, d.cluster, d.pipeline) for d in batch.documents)
            else:
                break
        for fault in filter(None, self._faults.values()):
            raise StandoffError(fault)

    def _load_targets(self, batch: Batch, layer: str, path: Sequence[str]) -> bool:
        """Ask for the layers and features along a path, and tell whether any is new."""
        if len(path) == 1:
            return False
        grown, (feature, *rest) = False, path
        for target in sorted(batch[layer].target_layers(feature) & self.known.keys()):
            if rest[0] == TEXT or allows(self.known[target], rest[0]):
                self._faults[layer, feature, rest[0]] = None
            else:
                hint = suggest(rest[0], [*self.known[target], TEXT])
                fault = f'{target} has no feature "{rest[0]}".{hint}'
                self._faults.setdefault((layer, feature, rest[0]), fault)
            is_new = self.load(target, own_features(target, rest))
            # What this batch was not loaded with can be followed only in the next pass.
            grown |= is_new or (batch.has(target) and self._load_targets(batch, target, rest))
        return grown


def _without(done: frozenset[tuple[str | None, ...]], batch: Batch, found: MatchSet) -> MatchSet:
    """Leave out the matches in documents that an earlier pass has yielded."""
    is_new = [
        done.isdisjoint([(d.source, d.id, d.cluster, d.pipeline), (d.source, d.id, None, None)])
        for d in batch.documents
    ]
    places = np.searchsorted(batch.offsets, found.starts, side="right") - 1
    return subset(found, np.flatnonzero(np.array(is_new, np.bool_)[places]))
