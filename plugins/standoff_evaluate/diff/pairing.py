"""Pair the annotations of a key with those of a response, one to one."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from typing import Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["correct", "partial", "mislabelled", "missing", "spurious"]


class Mark(NamedTuple):
    """All that is compared of an annotation."""

    start: int
    end: int
    label: str
    fragments: tuple[tuple[int, int], ...] = ()


class Pair(NamedTuple):
    """A mark of the key with its counterpart in the response. Either may stand alone."""

    key: Mark | None
    response: Mark | None

    @property
    def start(self) -> int:
        """Where the earlier mark starts."""
        return min(mark.start for mark in self if mark)

    @property
    def end(self) -> int:
        """Where the later mark ends."""
        return max(mark.end for mark in self if mark)

    @property
    def outcome(self) -> Outcome:
        """How far the two agree."""
        if self.key is None or self.response is None:
            return "missing" if self.key else "spurious"
        if self.key.label != self.response.label:
            return "mislabelled"
        return "correct" if self.key == self.response else "partial"


def paired(key: Iterable[Mark], response: Iterable[Mark]) -> Iterator[Pair]:
    """Pair equal marks, then those that overlap with one label, then those that merely overlap."""
    keys, responses = Counter(key), Counter(response)
    yield from (Pair(mark, mark) for mark in (keys & responses).elements())
    by_label: dict[str, list[Pair]] = defaultdict(list)
    for mark in (keys - responses).elements():
        by_label[mark.label].append(Pair(mark, None))
    for mark in (responses - keys).elements():
        by_label[mark.label].append(Pair(None, mark))
    pairs = [pair for singles in by_label.values() for pair in _joined(singles)]
    yield from filter(all, pairs)
    yield from _joined([pair for pair in pairs if not all(pair)])


def _joined(singles: list[Pair]) -> Iterator[Pair]:
    """Join as many as possible: the one that ends first takes the partner that ends first."""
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
