"""A sequence as a nondeterministic automaton (Thompson 1968) that steps over annotations."""

from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from standoff.patterns.tree import Chain, Choice, Look, Named, Node, Related, Repeat

ACCEPT = 0


class State(NamedTuple):
    """A state: it consumes one match of `leaf`, tests `look`, or else only branches."""

    targets: tuple[int, ...]
    """The states that may follow, the preferred first."""

    leaf: Node | None = None
    look: Look | None = None
    names: tuple[str, ...] = ()
    """The parts that the step belongs to."""


class Automaton:
    """The states of a sequence. Each leads only to lower numbers, except to repeat a loop."""

    def __init__(self, node: Node, backward: bool) -> None:
        self.backward = backward
        self.states = [State(())]
        self.loops: dict[int, range] = {}
        """The states of each loop, by the first of them."""
        self.entry = self._build(node, ACCEPT, ())

    def can_accept(self, missing: Container[Node | None]) -> bool:
        """Tell whether the sequence can match although these leaves match nothing."""
        reaches = [True]
        for number, state in enumerate(self.states[1:], 1):
            onward = any(reaches[target] for target in state.targets if target < number)
            reaches.append(onward and state.leaf not in missing)
        return reaches[self.entry]

    def _build(self, node: Node, then: int, names: tuple[str, ...]) -> int:
        """Add states that match `node` and go on to `then`, and return the first."""
        if node.single or isinstance(node, Related):
            return self._add(State((then,), leaf=node, names=names))
        match node:
            case Chain(items):
                for item in items if self.backward else reversed(items):
                    then = self._build(item, then, names)
                return then
            case Choice(items):
                return self._add(State(tuple(self._build(item, then, names) for item in items)))
            case Named(body, name):
                return self._build(body, then, (*names, name))
            case Repeat():
                return self._repeat(node, then, names)
        assert isinstance(node, Look)
        return self._add(State((then,), look=node))

    def _repeat(self, node: Repeat, then: int, names: tuple[str, ...]) -> int:
        entry, copies = then, node.least
        if node.most is None:
            turn = self._add(State(()))
            entry = self._build(node.body, turn, names)
            self.states[turn] = State((entry, then))
            self.loops[turn] = range(turn, len(self.states))
            entry, copies = entry if copies else self._add(State((entry, then))), copies - 1
        else:
            for _ in range(node.most - node.least):
                entry = self._add(State((self._build(node.body, entry, names), then)))
        for _ in range(copies):
            entry = self._build(node.body, entry, names)
        return entry

    def _add(self, state: State) -> int:
        self.states.append(state)
        return len(self.states) - 1


@lru_cache(maxsize=4096)
def automaton_of(node: Node, backward: bool = False) -> Automaton:
    """Compile a sequence, to be read from its start or from its end."""
    return Automaton(node, backward)
