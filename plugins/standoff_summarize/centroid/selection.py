"""Taking sentences in rank order until the length is reached."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from standoff import Cluster
from standoff_summarize.budget import Budget, count_words
from standoff_summarize.centroid.ranking import excluded

SHORTEST_FILLER = 8
"""Once a better sentence has been too long for the room left, a later one needs this many words.
Shorter ones fit more often, but seldom stand alone."""


def budget_of(cluster: Cluster) -> Budget:
    """Read a cluster's length. A percentage is of the new sentences that are not excluded."""
    return Budget.of(cluster.metadata, sum(not reason for reason in excluded(cluster)))


def select(
    ranking: Iterable[int], texts: Sequence[str], budget: Budget, is_repeat: Callable[[int], bool]
) -> Iterator[int]:
    """Walk a ranking of sentence numbers, and yield each that fits the budget and is no repeat."""
    room, filling = budget.capacity, False
    for n in ranking:
        if is_repeat(n):
            continue
        cost = budget.cost(texts[n])
        if cost > room:
            filling = room < budget.capacity
        elif not filling or count_words(texts[n]) >= SHORTEST_FILLER:
            room -= cost
            yield n
