"""Pair the annotations of a key with those of a response, one to one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["partial", "mislabelled", "missing", "spurious"]


class Mark(NamedTuple):
    """All that is compared of an annotation."""

    start: int
    end: int
    label: str
    fragments: tuple[tuple[int, int], ...] = ()
    targets: str = ""
    """The offsets of what its features refer to, such as a head. They count as its label does."""

    @property
    def full_label(self) -> str:
        """Its label with its targets, as in `nsubj/12-16`."""
        return f"{self.label}/{self.targets}" if self.targets else self.label


Marks: TypeAlias = Sequence[Mark]


class Pair(NamedTuple):
    """A mark of the key with an unequal counterpart in the response. One of them may be None."""

    key: Mark | None
    response: Mark | None

    @property
    def start(self) -> int:
        """Where the earlier mark starts."""
        return min([mark.start for mark in self if mark])

    @property
    def end(self) -> int:
        """Where the later mark ends."""
        return max([mark.end for mark in self if mark])

    @property
    def outcome(self) -> Outcome:
        """How the two differ."""
        if self.key is None or self.response is None:
            return "missing" if self.key else "spurious"
        return "partial" if self.key.full_label == self.response.full_label else "mislabelled"


def set_apart(key: Marks, response: Marks) -> tuple[Marks, Marks, Marks]:
    """Return the marks that both sides have, and then the others of each."""
    if key == response:
        return key, (), ()
    left = dict.fromkeys(response, 0)
    for mark in response:
        left[mark] += 1
    same, others = [], []
    for mark in key:
        if left.get(mark):
            left[mark] -= 1
            same.append(mark)
        else:
            others.append(mark)
    return same, others, [mark for mark, count in left.items() for _ in range(count)]


def unequal_pairs(key: Marks, response: Marks) -> Iterator[Pair]:
    """Pair what `set_apart` left: overlapping marks with one label first, then any that overlap."""
    singles = [*(Pair(mark, None) for mark in key), *(Pair(None, mark) for mark in response)]
    if not (key and response):
        yield from singles
        return
    by_label: dict[str, list[Pair]] = defaultdict(list)
    for mark, single in zip([*key, *response], singles, strict=True):
        by_label[mark.full_label].append(single)
    pairs = [pair for singles in by_label.values() for pair in _joined(singles)]
    yield from filter(all, pairs)
    yield from _joined([pair for pair in pairs if not all(pair)])


def _joined(singles: list[Pair]) -> Iterator[Pair]:
    """Pair as many lone marks as possible, each with an overlapping one of the other side.

    Marks are taken in the order of their ends, and each takes the free partner that ends first.
    For intervals, that greedy choice gives a maximum matching. `waiting` holds, for each side,
    the free marks that start before the current end.
    """
    ends = [max(single.end, single.start + 1) for single in singles]
    unseen = sorted(range(len(singles)), key=lambda index: singles[index].start, reverse=True)
    waiting: dict[bool, list[tuple[int, int]]] = {True: [], False: []}
    taken = set()
    for end, index in sorted(zip(ends, range(len(singles)), strict=True)):
        while unseen and singles[unseen[-1]].start < end:
            seen = unseen.pop()
            heappush(waiting[singles[seen].key is None], (ends[seen], seen))
        if index in taken:
            continue
        key, response = singles[index]
        heappop(waiting[key is None])
        if partners := waiting[key is not None]:
            taken.add(partner := heappop(partners)[1])
            key, response = key or singles[partner].key, response or singles[partner].response
        yield Pair(key, response)
