"""Cutting text into runs, each of which is wholly marked or wholly unmarked, for a template."""

from collections.abc import Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

Mark = TypeVar("Mark")


class Run(NamedTuple, Generic[Mark]):
    """Text, and what it is marked with, if anything."""

    text: str
    mark: Mark | None = None


def runs(
    text: str, start: int, end: int, marks: Iterable[tuple[int, int, Mark]]
) -> Iterator[Run[Mark]]:
    """Cut a range of text at its marks. Where two overlap, the one that starts first wins."""
    for first, last, mark in sorted(marks, key=lambda marked: (marked[0], -marked[1])):
        first, last = max(first, start), min(last, end)
        if first < last:
            if start < first:
                yield Run(text[start:first])
            yield Run(text[first:last], mark)
            start = last
    if start < end:
        yield Run(text[start:end])
