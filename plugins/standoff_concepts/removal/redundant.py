"""Which snippets can go, and which of those that stay cover each (section 5)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

from standoff_concepts.removal.evidence import Evidence
from standoff_concepts.removal.set_cover import Cover


def remove_redundant(
    evidence: Evidence,
    shared: Sequence[Collection[int]],
    costs: Sequence[float],
    given: Collection[int],
    solve: Callable[[Cover], set[int]],
) -> dict[int, list[int]]:
    """Return each snippet that can go, with the kept snippets that hold its information.

    `shared` has, for each concept of the graph, the snippets with a nugget of it. A snippet that
    says all that one of those does holds the concept too, whether or not the graph shows it.
    """
    readings, artificial = evidence.readings, evidence.concepts
    reading_of = {copy: reading for reading, same in readings.items() for copy in same}
    stating: dict[int, set[int]] = defaultdict(set)
    for reading, concepts in artificial.items():
        stating[reading] = set().union(*concepts)
    graph = (
        frozenset().union(*(stating[r] for r in set(map(reading_of.__getitem__, concept))))
        for concept in shared
    )
    distinct = dict.fromkeys([*graph, *(c for concepts in artificial.values() for c in concepts)])
    holders = [[copy for reading in concept for copy in readings[reading]] for concept in distinct]
    kept = solve(Cover(holders, costs, evidence.needs, given))
    standing = {r: min(alive) for r, same in readings.items() if (alive := kept.intersection(same))}
    return {
        number: cover
        for reading, same in readings.items()
        if (gone := [number for number in same if number not in kept])
        for cover in [_witnesses(artificial[reading], standing)]
        for number in gone
    }


def _witnesses(concepts: Collection[frozenset[int]], standing: Mapping[int, int]) -> list[int]:
    """Choose a few kept snippets that together hold some concepts."""
    waiting, chosen = list(concepts), []
    while waiting:
        votes = Counter(sorted(r for concept in waiting for r in concept if r in standing))
        [(best, _)] = votes.most_common(1)
        chosen.append(standing[best])
        waiting = [concept for concept in waiting if best not in concept]
    return sorted(chosen)
