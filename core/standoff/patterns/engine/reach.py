"""The best end that an automaton can reach, from every state at every point.

Each cell of the table is filled a fixed number of times, so the work grows with the size of the
pattern times that of the text, and nothing is ever retried.
"""

from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.errors import StandoffError
from standoff.model.columns import Ints
from standoff.patterns.batch import Flags
from standoff.patterns.engine.automaton import ACCEPT, Automaton, automaton_of
from standoff.patterns.engine.lattice import Lattice
from standoff.patterns.tree import Look

Table: TypeAlias = NDArray[np.int32]
Moves: TypeAlias = tuple[int, Ints, int, Ints]
"""From one state at some points, to another at some points."""

UNREACHED = -1
MAX_BYTES = 512 << 20
CELL_BYTES, MOVE_BYTES = 4, 40

LONG_LOOP, MAX_SWEEPS = 16, 24
"""A loop of so many states is swept with array operations until it settles, at most so often.

One sweep takes a path once round the loop, so a long loop crosses any sentence in a few. Filling
cell by cell costs as much as about thirty sweeps.
"""


class Reach:
    """An automaton laid over a lattice."""

    def __init__(self, automaton: Automaton, lattice: Lattice) -> None:
        self.automaton, self.lattice = automaton, lattice
        self.states = automaton.states
        self.edges = [lattice.edges[state.leaf] if state.leaf else None for state in self.states]
        looks = {state.look for state in self.states if state.look}
        holds = {look: _holds(look, lattice) for look in looks}
        self.guards = [holds[state.look] if state.look else None for state in self.states]

    @cached_property
    def furthest(self) -> Table:
        """The last point at which the automaton can accept."""
        return self.best(np.arange(len(self.lattice)))

    def nearest(self) -> Ints:
        """Find the first later point at which it can accept, from each point that has one."""
        size = len(self.lattice)
        table = self.best(size - np.arange(size))
        free = [number for number, edges in enumerate(self.edges) if edges is None]
        table[free] = UNREACHED  # this leaves only the paths that take a step
        for number in free * 2:
            self._fill(table, number)
        return size - np.asarray(table[self.automaton.entry], np.int64)

    def best(self, worth: Ints) -> Table:
        """Fill the table, given what it is worth to accept at each point."""
        _check_memory(CELL_BYTES * len(self.states) * len(self.lattice))
        table = np.full((len(self.states), len(self.lattice)), UNREACHED, np.int32)
        table[ACCEPT] = worth
        number = ACCEPT + 1
        while number < len(self.states):
            if loop := self.automaton.loops.get(number):
                self._fill_loop(table, loop)
            else:
                self._fill(table, number)
            number += len(loop) if loop else 1
        return table

    def _fill(self, table: Table, number: int) -> None:
        row, guard = table[number], self.guards[number]
        for following in self.states[number].targets:
            if self.edges[number]:
                sources, targets = self._steps(number)
                np.maximum.at(row, sources, table[following][targets])
            else:
                np.maximum(row, table[following], out=row, where=True if guard is None else guard)

    def _fill_loop(self, table: Table, loop: range) -> None:
        """Fill all points at once as far as that goes, and then the rest from the far end."""
        # A path that takes no step turns back at most once (Myers and Miller 1989).
        total = None
        for _ in range(MAX_SWEEPS if len(loop) >= LONG_LOOP else 2):
            for number in loop:
                self._fill(table, number)
            if len(loop) >= LONG_LOOP:
                earlier, total = total, table[loop.start : loop.stop].sum(dtype=np.int64)
                if total == earlier:  # cells only ever rise, so none changed
                    return
        cells = table.reshape(-1).data
        fillers, filled = self._dependencies(loop)
        for filler, cell in zip(fillers.data, filled.data, strict=True):
            if cells[filler] > cells[cell]:
                cells[cell] = cells[filler]

    def _dependencies(self, loop: range) -> tuple[Ints, Ints]:
        """Pair the loop's cells with those that they lead to, in an order that completes each."""
        size = len(self.lattice)
        busy = np.zeros(size, np.bool_)
        steps: list[Moves] = []
        onward: list[Moves] = []
        back: list[Moves] = []
        for number in loop:
            if self.edges[number]:
                sources, targets = self._steps(number)
                busy[sources] = True
                steps.append((number, sources, self.states[number].targets[0], targets))
        for number in (number for number in loop if not self.edges[number]):
            guard = self.guards[number]
            points = np.flatnonzero(busy if guard is None else busy & guard)
            for following in filter(loop.__contains__, self.states[number].targets):
                (onward if following < number else back).append((number, points, following, points))
        moves = [*steps, *onward, *back, *onward]
        _check_memory(MOVE_BYTES * sum(len(sources) for _, sources, _, _ in moves))
        points = np.concatenate([sources for _, sources, _, _ in moves])
        order = np.argsort(points if self.automaton.backward else -points, kind="stable")
        fillers = np.concatenate([following * size + targets for _, _, following, targets in moves])
        filled = np.concatenate([number * size + sources for number, sources, _, _ in moves])
        return fillers[order], filled[order]

    def _steps(self, number: int) -> tuple[Ints, Ints]:
        edges = self.edges[number]
        assert edges
        return (edges.targets, edges.sources) if self.automaton.backward else edges[:2]


def _check_memory(size: int) -> None:
    if size > MAX_BYTES:
        raise StandoffError(
            "a document is too long for a pattern of so many elements. "
            "Write * or + for a large count such as {0,400}."
        )


def _holds(look: Look, lattice: Lattice) -> Flags:
    reach = Reach(automaton_of(look.body, look.behind), lattice)
    holds: Flags = (reach.furthest[reach.automaton.entry] != UNREACHED) != look.negated
    return holds
