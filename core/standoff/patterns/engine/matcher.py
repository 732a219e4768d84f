"""The evaluation of a pattern's tree over a batch."""

from collections.abc import Iterator, Sequence

import numpy as np

from standoff.patterns.batch import Batch
from standoff.patterns.engine.automaton import automaton_of
from standoff.patterns.engine.dependencies import dependency_matches
from standoff.patterns.engine.elements import passing_rows
from standoff.patterns.engine.lattice import Lattice
from standoff.patterns.engine.matches import (
    WHOLE,
    FixedMatches,
    MatchSet,
    leftmost_longest,
    named,
    no_matches,
    with_every_end,
)
from standoff.patterns.engine.parse import Parse
from standoff.patterns.engine.relations import RelatedMatches
from standoff.patterns.engine.sequences import SequenceMatches
from standoff.patterns.tree import Choice, Dependency, Element, Named, Node, Related, covered

WIDE_LAYERS = ("Sentence", "Paragraph", "Heading")
"""A sequence of these could never stay within a sentence, so it is not asked to."""

SPARE_MATCHES = 100_000
MATCHES_PER_CHARACTER = 20
"""With `SPARE_MATCHES`, the most matches that a piece may list: about 100 for each word."""


class Matcher:
    """Finds patterns in one batch. A piece that several of them share is found once."""

    def __init__(self, batch: Batch, scope: str | None) -> None:
        self.batch, self.scope = batch, scope
        self._found: dict[Node, MatchSet] = {}
        self._parses: dict[str, Parse] = {}
        self._limit = SPARE_MATCHES + MATCHES_PER_CHARACTER * batch.offsets[-1]

    def hits(self, node: Node) -> MatchSet:
        """Find each annotation that matches, or a sequence's leftmost-longest matches."""
        matches = self.matches(node)
        return (
            matches
            if node.single
            else leftmost_longest(matches, isinstance(matches, SequenceMatches))
        )

    def matches(self, node: Node) -> MatchSet:
        """Find all matches, those that overlap too."""
        if isinstance(node, Dependency):
            return self._dependency(node)
        if isinstance(node, Related):
            other = self._whole if isinstance(node.other, Related) else self.matches
            return RelatedMatches(node, self.matches(node.body), other(node.other))
        if not node.single:
            return self._sequence(node)
        if node not in self._found:
            self._found[node] = self._single(node)
        return self._found[node]

    def _whole(self, node: Node) -> MatchSet:
        """Find all matches, with one end each, for a piece that stands inside a larger pattern."""
        if node.single:
            return self.matches(node)
        return with_every_end(self.matches(node), self._limit)

    def _dependency(self, node: Dependency) -> MatchSet:
        body = self._whole(node.body)
        if not len(body.starts):
            return no_matches()
        if (layer := node.token_layer) not in self._parses:
            self._parses[layer] = Parse(self.batch, layer, self._limit)
        return dependency_matches(node, body, self.matches(node.required), self._parses[layer])

    def _single(self, node: Node) -> MatchSet:
        if isinstance(node, Element):
            stack, rows = self.batch[node.layer], passing_rows(node, self.batch)
            return FixedMatches(
                stack.starts[rows],
                stack.ends[rows],
                lambda index: {WHOLE: [(node.layer, rows.item(index))]},
                {WHOLE: (node.layer, rows)},
            ).in_order()
        if isinstance(node, Named):
            body = self.matches(node.body)
            return FixedMatches(
                body.starts,
                body.ends,
                lambda index: named(body.trace(index, body.ends.item(index)), [node.name]),
                body.part_rows and body.part_rows | {node.name: body.part_rows[WHOLE]},
            )
        assert isinstance(node, Choice)
        return _union([self.matches(item) for item in node.items])

    def _sequence(self, node: Node) -> MatchSet:
        leaves = {leaf: self._whole(leaf) for leaf in dict.fromkeys(_leaves(node))}
        missing = {leaf for leaf in leaves if not len(leaves[leaf].starts)}
        if not automaton_of(node).can_accept(missing):
            return no_matches()
        layers = {element.layer for leaf in leaves for element in covered(leaf)}
        free = self.scope in layers or (self.scope == "Sentence" and layers & {*WIDE_LAYERS})
        return SequenceMatches(
            node, leaves, Lattice(self.batch, leaves, None if free else self.scope)
        )


def _leaves(node: Node) -> Iterator[Node]:
    """Yield the pieces that a sequence steps over, in its look-arounds too."""
    states = automaton_of(node).states
    yield from (state.leaf for state in states if state.leaf)
    for look in {state.look for state in states if state.look}:
        yield from _leaves(look.body)


def _union(options: Sequence[MatchSet]) -> MatchSet:
    """Merge annotations, and take one that several options find from the first of them."""
    starts = np.concatenate([option.starts for option in options])
    ends = np.concatenate([option.ends for option in options])
    owners = np.repeat(np.arange(len(options)), [len(option.starts) for option in options])
    indexes = np.concatenate([np.arange(len(option.starts)) for option in options])
    order = np.lexsort((-ends, starts))
    merged = FixedMatches(
        starts, ends, lambda at: options[owners.item(at)].trace(indexes.item(at), ends.item(at))
    ).take(order)
    same = (np.diff(merged.starts) == 0) & (np.diff(merged.ends) == 0)
    keep, finders = np.ones(len(starts), np.bool_), dict[tuple[str, int], int]()
    for index in np.union1d(np.flatnonzero(same), np.flatnonzero(same) + 1).tolist():
        annotation, option = merged.explain(index)[WHOLE][0], owners.item(order.item(index))
        keep[index] = finders.setdefault(annotation, option) == option
    return merged.take(np.flatnonzero(keep))
