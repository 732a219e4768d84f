"""Records with no ids go by their numbers. When a line is inserted, each follows its text."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from standoff.errors import Failure
from standoff.io.folders import natural_order
from standoff.io.inputs import read_inputs
from standoff.io.reading import ReadOptions
from standoff.model.cluster import Cluster
from standoff.runner.subjects import admitted
from standoff.store.contents import document_digest, fingerprint
from standoff.store.ledger import Ledger, Located
from standoff.store.places import Place


class Record(NamedTuple):
    """A record as its file now has it."""

    place: Place
    digest: str
    fingerprint: int


MATCHING_KEYS: tuple[Callable[[Record | Located], Hashable], ...] = (
    lambda each: (each.place.plain(), each.digest),
    lambda each: each.digest,
    lambda each: (each.place.plain(), each.fingerprint),
    lambda each: each.fingerprint,
)
"""What makes a stored record and a present one the same, from the surest to the least sure."""


def renumber(ledger: Ledger, file: str, options: ReadOptions) -> None:
    """Read a file once more, and give its stored records the numbers that they have now."""
    found = ledger.located([number for _, number, _, _ in ledger.places_from([file])])
    stored = [each for each in found if each.place.is_numbered]
    stored.sort(key=lambda each: natural_order(f"{each.place.source}/{each.place.plain().id}"))
    present = list(_records(file, options))
    pairs = _same(stored, present)
    left = _pair_edits(stored, present, pairs)
    taken = {record.place.plain() for record in present if record}
    moves = {}
    for each in stored:
        if (at := pairs.get(each.number)) is not None and (record := present[at]):
            if record.place.plain() != each.place.plain():
                folder = each.place.id.removesuffix(each.place.plain().id)
                moves[each.number] = Place(record.place.source, folder + record.place.plain().id)
        elif each.place.plain() in taken:
            moves[each.number] = each.place.set_aside(each.number)
    ledger.move(moves)
    ledger.leave(left, may_drop=())


def _records(file: str, options: ReadOptions) -> Iterator[Record | None]:
    """Yield each numbered record, and None for each that cannot be read."""
    for item in read_inputs([Path(file)], options):
        if isinstance(item, Failure):
            yield None
            continue
        for doc in item if isinstance(item, Cluster) else [item]:
            if (place := Place(doc.source, doc.id)).is_numbered:
                yield Record(place, document_digest(admitted(doc)), fingerprint(doc.text))


def _same(stored: Sequence[Located], present: Sequence[Record | None]) -> dict[int, int]:
    """Give the number of each stored record whose text is still there its index in `present`."""
    pairs: dict[int, int] = {}
    for key in MATCHING_KEYS:
        waiting, paired = defaultdict[Hashable, deque[int]](deque), set(pairs.values())
        for each in stored:
            if each.number not in pairs:
                waiting[key(each)].append(each.number)
        for at, record in enumerate(present):
            if record and at not in paired and (numbers := waiting.get(key(record))):
                pairs[numbers.popleft()] = at
    return pairs


def _pair_edits(
    stored: Sequence[Located], present: Sequence[Record | None], pairs: dict[int, int]
) -> list[int]:
    """Add the edited records to `pairs`, and return the numbers of those that have surely left.

    Where as many records went as came after the same unchanged one, they were edited. Where one
    there cannot be read, it may be any of those that went.
    """
    went, came = defaultdict[int, list[int]](list), defaultdict[int, list[int]](list)
    previous, paired = -1, set(pairs.values())
    for each in stored:
        previous = pairs.get(each.number, previous)
        if each.number not in pairs and not each.has_left:
            went[previous].append(each.number)
    previous = -1
    for at in range(len(present)):
        if at in paired:
            previous = at
        else:
            came[previous].append(at)
    left = []
    for gap, numbers in went.items():
        if all(present[at] for at in came[gap]):
            if len(numbers) == len(came[gap]):
                pairs.update(zip(numbers, came[gap], strict=True))
            else:
                left += numbers
    return left
