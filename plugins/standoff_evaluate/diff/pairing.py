"""Pair the annotations of a key with those of a response, one to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["correct", "partial", "mislabelled", "missing", "spurious"]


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


NONE = Mark(0, 0, "")

Marks: TypeAlias = Sequence[Mark]


class Pair(NamedTuple):
    """A mark of the key with its counterpart in the response. Either may stand alone."""

    key: Mark | None
    response: Mark | None

    @property
    def start(self) -> int:
        """Where the earlier mark starts."""
        key, response = self
        return (
            min(key.start, response.start) if key and response else (key or response or NONE).start
        )

    @property
    def end(self) -> int:
        """Where the later mark ends."""
        key, response = self
        return max(key.end, response.end) if key and response else (key or response or NONE).end

    @property
    def outcome(self) -> Outcome:
        """How far the two agree."""
        if self.key is None or self.response is None:
            return "missing" if self.key else "spurious"
        if self.key.full_label != self.response.full_label:
            return "mislabelled"
        return "correct" if self.key == self.response else "partial"


def paired(key: Iterable[Mark], response: Iterable[Mark]) -> Iterator[Pair]:
    """Pair equal marks, then those that overlap with one label, then those that merely overlap."""
    same, keys, responses = set_apart(list(key), list(response))
    yield from (Pair(mark, mark) for mark in same)
    yield from unequal_pairs(keys, responses)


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
    """Pair marks of which no two are equal."""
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
