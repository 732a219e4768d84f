"""The evaluation of a pattern's tree over a batch."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from standoff.patterns.batch import Batch
from standoff.patterns.engine.automaton import automaton_of
from standoff.patterns.engine.dependencies import dependency_matches
from standoff.patterns.engine.elements import passing_rows
from standoff.patterns.engine.lattice import TextLattice
from standoff.patterns.engine.matches import (
    WHOLE,
    FixedMatches,
    MatchSet,
    leftmost_longest,
    named,
    no_matches,
    with_every_end,
    without_empty,
)
from standoff.patterns.engine.parse import Parse
from standoff.patterns.engine.relations import RelatedMatches, starting_together
from standoff.patterns.engine.sequences import BreadthFirstMatches, SequenceMatches
from standoff.patterns.engine.visible import VisibleLattice, VisiblePoints
from standoff.patterns.tree import (
    Choice,
    Dependency,
    Element,
    Named,
    Node,
    Related,
    Together,
    covered,
)

WIDE_LAYERS = ("Sentence", "Paragraph", "Heading")
"""A sequence of these could never stay within a sentence, so it is not asked to."""

SPARE_MATCHES = 100_000
MATCHES_PER_CHARACTER = 20
"""With `SPARE_MATCHES`, the most matches that a node may list: about 100 for each word."""


class Matcher:
    """Finds patterns in one batch. An element that several of them share is looked up once.

    Given the `visible` layers, it matches as a JAPE phase does: a sequence skips all other text,
    and an annotation that fits both sides of a `|` is found twice.
    """

    def __init__(
        self, batch: Batch, scope: str | None, visible: Collection[str] | None = None
    ) -> None:
        self.batch, self.scope, self.visible = batch, scope, visible
        self._plain = None if visible is None else Matcher(batch, scope)
        self._points: dict[str | None, VisiblePoints] = {}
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
        if not node.single:
            return self._related(node) if isinstance(node, Related) else self._sequence(node)
        if (found := self._found.get(node)) is None:
            found = self._related(node) if isinstance(node, Related) else self._single(node)
            self._found[node] = found
        return found

    @property
    def _context(self) -> "Matcher":
        """The matcher for the right side of a relation, which sees every layer."""
        return self._plain or self

    def _related(self, node: Related) -> MatchSet:
        if isinstance(node, Dependency):
            return self._dependency(node)
        body, context = self.matches(node.body), self._context
        if isinstance(node, Together):
            sides = without_empty(body), without_empty(self.matches(node.other))
            return starting_together(*sides, node.negated, self._limit)
        other = context._whole if isinstance(node.other, Related) else context.matches
        return RelatedMatches(node, body, other(node.other))

    def _whole(self, node: Node) -> MatchSet:
        """List every match with its own end, for a node that is part of a larger pattern."""
        if node.single:
            return self.matches(node)
        return with_every_end(self.matches(node), self._limit)

    def _dependency(self, node: Dependency) -> MatchSet:
        body = self._whole(node.body)
        if not len(body.starts):
            return no_matches()
        if (layer := node.token_layer) not in self._parses:
            self._parses[layer] = Parse(self.batch, layer, self._limit)
        others = self._context.matches(node.required)
        return dependency_matches(node, body, others, self._parses[layer])

    def _single(self, node: Node) -> MatchSet:
        if isinstance(node, Element):
            stack, rows = self.batch[node.layer], passing_rows(node, self.batch)
            if self.visible is not None:
                rows = rows[stack.starts[rows] < stack.ends[rows]]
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
        return _union([self.matches(item) for item in node.items], self.visible is None)

    def _sequence(self, node: Node) -> MatchSet:
        leaves = {leaf: self._whole(leaf) for leaf in dict.fromkeys(_leaves(node))}
        missing = {leaf for leaf in leaves if not len(leaves[leaf].starts)}
        if not automaton_of(node).can_accept(missing):
            return no_matches()
        layers = {element.layer for leaf in leaves for element in covered(leaf)}
        free = self.scope in layers or (self.scope == "Sentence" and layers & {*WIDE_LAYERS})
        scope = None if free else self.scope
        if self.visible is None:
            return SequenceMatches(node, leaves, TextLattice(self.batch, leaves, scope))
        if scope not in self._points:
            self._points[scope] = VisiblePoints(self.batch, self.visible, scope)
        return BreadthFirstMatches(node, leaves, VisibleLattice(self._points[scope], leaves))


def _leaves(node: Node) -> Iterator[Node]:
    """Yield the nodes that a sequence takes in one step, those in its look-arounds too."""
    states = automaton_of(node).states
    yield from (state.leaf for state in states if state.leaf)
    for look in {state.look for state in states if state.look}:
        yield from _leaves(look.body)


def _union(options: Sequence[MatchSet], once: bool) -> MatchSet:
    """Merge the matches of a choice. With `once`, only the first option to find one gives it."""
    starts = np.concatenate([option.starts for option in options])
    ends = np.concatenate([option.ends for option in options])
    owners = np.repeat(np.arange(len(options)), [len(option.starts) for option in options])
    indexes = np.concatenate([np.arange(len(option.starts)) for option in options])
    order = np.lexsort((-ends, starts))
    merged = FixedMatches(
        starts, ends, lambda at: options[owners.item(at)].trace(indexes.item(at), ends.item(at))
    ).take(order)
    if not once:
        return merged
    same = (np.diff(merged.starts) == 0) & (np.diff(merged.ends) == 0)
    keep, finders = np.ones(len(starts), np.bool_), dict[frozenset[tuple[str, int]], int]()
    for index in np.union1d(np.flatnonzero(same), np.flatnonzero(same) + 1).tolist():
        rows, option = frozenset(merged.explain(index)[WHOLE]), owners.item(order.item(index))
        keep[index] = finders.setdefault(rows, option) == option
    return merged.take(np.flatnonzero(keep))
