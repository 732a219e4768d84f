"""Choosing among spans that overlap."""

from collections.abc import Iterable


def disjoint(spans: Iterable[tuple[int, int]]) -> set[tuple[int, int]]:
    """Keep each span, in order of preference, unless it overlaps one that is kept already."""
    kept, taken = set(), bytearray()
    for start, end in spans:
        if taken.find(1, start, end) < 0:
            taken.extend(bytes(max(0, end - len(taken))))
            taken[start:end] = b"\1" * (end - start)
            kept.add((start, end))
    return kept


def longest_first(span: tuple[int, int]) -> tuple[int, int]:
    """Sort spans from the longest down, and equals from the left."""
    start, end = span
    return start - end, start
