"""The concept graph, kept irreducible as each intersection is added (sections 4.2 and 4.3).

A concept holds content words only, and no word belongs to two. Words that correspond across its
nuggets have the same slot, which is how splitting one nugget splits all the others.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field
from typing import TypeAlias

from standoff_concepts.alignment.tree_alignment import Pair
from standoff_concepts.snippets import Snippet

Nuggets: TypeAlias = dict[int, dict[int, Pair]]
"""For each snippet, the words of its nugget and their slots."""

LEAST_OVERLAP = 0.35
"""An intersection that covers less than this share of an existing nugget's words is ignored."""

NEGLIGIBLE = 0.1
"""A nugget is not split if less than this share of its words would be left over."""


@dataclass(eq=False)
class Concept:
    """A unit of information that several snippets express."""

    nuggets: Nuggets = field(default_factory=dict)


class ConceptGraph:
    """Snippets, concepts, and the nuggets that join them. `owners` gives each word's concept."""

    def __init__(
        self, snippets: Sequence[Snippet], agree: Callable[[Nuggets, Nuggets], bool]
    ) -> None:
        self.snippets = snippets
        self.agree = agree
        """Whether two groups of nuggets are one concept: real alignment is not fully transitive."""
        self.owners: list[dict[int, Concept]] = [{} for _ in snippets]

    @property
    def concepts(self) -> list[Concept]:
        """The concepts of two or more snippets, in order of first appearance."""
        found = dict.fromkeys(owners[word] for owners in self.owners for word in sorted(owners))
        return [concept for concept in found if len(concept.nuggets) > 1]

    def add(
        self, a: int, b: int, intersection: Sequence[Pair], doubtful: Sequence[Set[int]]
    ) -> None:
        """Take in the corresponding words of two snippets.

        Case 3: an intersection that spans several nuggets is divided, and each part checked anew.
        `doubtful` has, for each side, the words that the other may share, if less surely.
        """
        whole = {i for i, _ in intersection}, {j for _, j in intersection}
        waiting = list(intersection)
        while waiting:
            parts = defaultdict(list)
            for i, j in waiting:
                parts[self.owners[a].get(i), self.owners[b].get(j)].append((i, j))
            part = max(parts.values(), key=len)
            waiting = [pair for pair in waiting if pair not in part]
            left, right = {i for i, _ in part}, {j for _, j in part}
            if self._is_informative(a, left, whole[0]) and self._is_informative(b, right, whole[1]):
                portions = self._portion(a, left, doubtful[0]), self._portion(b, right, doubtful[1])
                self._join(*portions, a, b, part)

    def _is_informative(self, number: int, words: Collection[int], whole: Collection[int]) -> bool:
        """Apply the filters of section 4.4: tell whether some shared words can be a nugget.

        A bare name cannot, nor can an argument that another nugget has with its predicate.
        """
        tree, owners = self.snippets[number].tree, self.owners[number]
        if (concept := owners.get(min(words))) and len(concept.nuggets[number]) > len(words):
            if tree.arguments.issuperset(words) and tree.names.issuperset(words):
                return False
            return len(words) >= LEAST_OVERLAP * len(concept.nuggets[number])
        if not tree.names.issuperset(words):
            return True
        heads = (edge.head for edge in tree.edges if edge.word in words and edge.head not in words)
        return any(map(tree.preposition, words)) or any(head in whole for head in heads)

    def _portion(self, number: int, words: Set[int], doubtful: Set[int]) -> Nuggets:
        """Return the nuggets that some words of a snippet stand for."""
        concept = self.owners[number].get(min(words))
        if concept is None:  # case 1: they are new
            return {number: {word: (number, word) for word in words}}
        nugget = concept.nuggets[number]
        remainder = nugget.keys() - words - doubtful
        if len(remainder) < NEGLIGIBLE * len(nugget):  # case 2: they are a whole nugget
            return concept.nuggets
        # Case 4: they split the nugget, and with it the concept's other nuggets.
        slots = {nugget[word] for word in words}
        portion = {
            other: {word: slot for word, slot in nugget_there.items() if slot in slots}
            for other, nugget_there in concept.nuggets.items()
        } | {number: {word: nugget[word] for word in words}}
        return {other: part for other, part in portion.items() if part}

    def _join(self, left: Nuggets, right: Nuggets, a: int, b: int, pairs: Sequence[Pair]) -> None:
        if self._owner(left) is self._owner(right) is not None or not self.agree(left, right):
            return
        if len(left) < len(right):  # so that only the smaller side is rewritten
            left, right, a, b, pairs = right, left, b, a, [(j, i) for i, j in pairs]
        slots = {right[b][j]: left[a][i] for i, j in pairs}
        concept = self._owner(left)
        if concept is None or concept.nuggets is not left:
            concept = Concept()
            self._move(left, concept)
        self._move({n: _reslotted(words, slots) for n, words in right.items()}, concept)

    def _owner(self, nuggets: Nuggets) -> Concept | None:
        number = next(iter(nuggets))
        return self.owners[number].get(next(iter(nuggets[number])))

    def _move(self, nuggets: Nuggets, concept: Concept) -> None:
        for number, words in nuggets.items():
            for word, slot in words.items():
                if former := self.owners[number].get(word):
                    del former.nuggets[number][word]
                    if not former.nuggets[number]:
                        del former.nuggets[number]
                self.owners[number][word] = concept
                concept.nuggets.setdefault(number, {})[word] = slot


def nearest(word: int, others: Iterable[int]) -> int:
    """Return the one of some positions that is closest to a word, the later in a tie."""
    return min(others, key=lambda other: (abs(other - word), -other))


def _reslotted(words: dict[int, Pair], slots: dict[Pair, Pair]) -> dict[int, Pair]:
    """Give words their new slots. A word with no new slot takes that of the nearest with one."""
    moved = {word: slots[slot] for word, slot in words.items() if slot in slots}
    return {word: moved[nearest(word, moved)] for word in words} if moved else dict(words)
