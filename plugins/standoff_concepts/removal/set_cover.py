"""Weighted set cover (section 5): the cheapest snippets that together hold every concept."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush

import numpy as np

from standoff import StandoffError

SECONDS_TO_SOLVE = 120


@dataclass(frozen=True)
class Cover:
    """A problem. Snippets and concepts are numbers."""

    holders: Sequence[Collection[int]]
    """For each concept, the snippets that hold it."""
    costs: Sequence[float]
    needs: Sequence[Collection[int]]
    """For each snippet, the earlier ones that must stay if it does."""
    given: Collection[int] = ()
    """The snippets that stay in any case."""

    @cached_property
    def contents(self) -> list[list[int]]:
        """For each snippet, its concepts."""
        contents: list[list[int]] = [[] for _ in self.costs]
        for concept, snippets in enumerate(self.holders):
            for snippet in snippets:
                contents[snippet].append(concept)
        return contents


def greedy_cover(problem: Cover) -> set[int]:
    """Keep taking the snippet with the most uncovered concepts for its cost.

    Snippets that alone hold some concept go first, and any that later choices make needless is
    given up at the end. Neither is in the paper, and neither can lose a concept.
    """
    chosen: set[int] = set()
    covered = Counter[int]()

    def choose(snippets: list[int]) -> None:
        for snippet in snippets:  # grows as it is read
            if snippet not in chosen:
                chosen.add(snippet)
                covered.update(problem.contents[snippet])
                snippets += problem.needs[snippet]

    def priority(snippet: int) -> tuple[float, int]:
        gain = sum(not covered[concept] for concept in problem.contents[snippet])
        return -gain / problem.costs[snippet], snippet

    choose([*problem.given, *(min(holders) for holders in problem.holders if len(holders) == 1)])
    queue = list(map(priority, range(len(problem.costs))))
    heapify(queue)
    while queue:
        stale = heappop(queue)
        current = priority(stale[1])
        if current[0] and current == stale:  # gains only fall, so this one is still the best
            choose([stale[1]])
        elif current[0]:
            heappush(queue, current)
    needed = Counter(need for snippet in chosen for need in problem.needs[snippet])
    for snippet in sorted(chosen.difference(problem.given), reverse=True):
        if not needed[snippet] and all(covered[c] > 1 for c in problem.contents[snippet]):
            chosen.remove(snippet)
            covered.subtract(problem.contents[snippet])
            needed.subtract(problem.needs[snippet])
    return chosen


def exact_cover(problem: Cover) -> set[int]:
    """Find a cover of least cost, as an integer program."""
    from scipy.optimize import Bounds, LinearConstraint, milp
    from scipy.sparse import coo_array

    rows = [dict.fromkeys(holders, 1) for holders in problem.holders]
    rows += [{snippet: 1} for snippet in problem.given]
    least = [1] * len(rows)
    rows += [{need: 1, s: -1} for s, needs in enumerate(problem.needs) for need in needs]
    least += [0] * (len(rows) - len(least))
    if not rows:
        return set()
    cells = np.array([(r, s, sign) for r, row in enumerate(rows) for s, sign in row.items()])
    matrix = coo_array((cells[:, 2], cells[:, :2].T), shape=(len(rows), len(problem.costs)))
    result = milp(
        problem.costs,
        integrality=np.ones(len(problem.costs), int),
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(matrix, least),
        options={"time_limit": SECONDS_TO_SOLVE, "mip_rel_gap": 0},
    )
    if not result.success:
        raise StandoffError(f"no exact cover was found ({result.message}); turn `exact` off")
    return set(np.flatnonzero(result.x > 0.5).tolist())
