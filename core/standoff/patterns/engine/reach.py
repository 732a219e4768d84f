"""Runs an automaton over a lattice by dynamic programming.

The table has a cell for each state and point, which holds the furthest point at which the automaton
can accept from there. Each cell is filled a bounded number of times, so the work grows with the
size of the pattern times that of the text, and there is no backtracking.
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
"""Transitions: a state and the points that they leave, then the next state and its points."""

UNREACHED = -1
MAX_BYTES = 512 << 20
CELL_BYTES, MOVE_BYTES = 4, 40

LONG_LOOP, MAX_SWEEPS = 16, 24
"""A loop of `LONG_LOOP` states or more is swept until it settles, at most `MAX_SWEEPS` times.

One sweep takes a path once round the loop, so a long loop crosses any sentence in a few. Filling
cell by cell costs as much as about thirty sweeps.
"""


class Reach:
    """The table of one automaton over one lattice."""

    def __init__(self, automaton: Automaton, lattice: Lattice) -> None:
        self.automaton, self.lattice = automaton, lattice
        self.states = automaton.states
        self.edges = [lattice.edges[state.leaf] if state.leaf else None for state in self.states]
        looks = {state.look for state in self.states if state.look}
        holds = {look: _holds(look, lattice) for look in looks}
        self.guards = [holds[state.look] if state.look else None for state in self.states]

    @cached_property
    def furthest(self) -> Table:
        """For each state and point, the last point at which a match can end, or `UNREACHED`."""
        return self.best(np.arange(len(self.lattice)))

    def nearest(self) -> Ints:
        """For each point, find where the shortest match that is not empty ends."""
        size = len(self.lattice)
        table = self.best(size - np.arange(size))
        free = [number for number, edges in enumerate(self.edges) if edges is None]
        table[free] = UNREACHED  # this leaves only the paths that take a step
        for number in free * 2:
            self._fill(table, number)
        return size - np.asarray(table[self.automaton.entry], np.int64)

    def best(self, worth: Ints) -> Table:
        """Fill a table with the highest score that can be reached, given each end's score."""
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
        """Update the row of one state from the rows of the states that follow it."""
        row, guard = table[number], self.guards[number]
        for following in self.states[number].targets:
            if self.edges[number]:
                sources, targets = self._steps(number)
                np.maximum.at(row, sources, table[following][targets])
            else:
                np.maximum(row, table[following], out=row, where=True if guard is None else guard)

    def _fill_loop(self, table: Table, loop: range) -> None:
        """Fill the rows of a loop, whose states depend on one another.

        Array operations sweep all points at once. Unless that settles the rows, a plain loop
        finishes them cell by cell, from the end of the text backwards.
        """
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
        """List the cell to copy from and the cell to raise for each transition in a loop.

        They are ordered so that a cell has its final value before it is copied from.
        """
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
    """For each point, tell whether a look-around is satisfied there."""
    reach = Reach(automaton_of(look.body, look.behind), lattice)
    holds: Flags = (reach.furthest[reach.automaton.entry] != UNREACHED) != look.negated
    return holds
