"""One page of a long list."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import ceil
from typing import Any

from standoff_web.params import Params, whole_number

PAGE_SIZE = 50
NEIGHBOURS = 2
"""The pages on each side of this one that get a link of their own."""


@dataclass(frozen=True)
class Page:
    """Its items, its number from 1, and the number of the last page that is known to exist."""

    items: list[Any]
    number: int
    last: int
    total: int | None = None
    """The items on all pages, if they were counted."""

    @property
    def links(self) -> list[int | None]:
        """The page numbers to offer, with None for a gap: 1, None, 7, 8, 9, 10, 11, None, 40."""
        near = range(self.number - NEIGHBOURS, self.number + NEIGHBOURS + 1)
        numbers = sorted({1, self.last, *(n for n in near if 1 <= n <= self.last)})
        links: list[int | None] = []
        for number in numbers:
            links += [number] if number == 1 or number - 1 in numbers else [None, number]
        return links


def listed_page(items: list[Any], params: Params) -> Page:
    """Take the page that is asked for from a list, or its last page."""
    last = max(1, ceil(len(items) / PAGE_SIZE))
    number = min(whole_number(params, "page"), last)
    return Page(items[(number - 1) * PAGE_SIZE : number * PAGE_SIZE], number, last, len(items))


def streamed_page(items: Iterable[Any], params: Params) -> Page:
    """Read items only as far as the page that is asked for. If they end sooner, give the last."""
    stream, wanted = iter(items), whole_number(params, "page")
    number, taken = 1, list(islice(stream, PAGE_SIZE))
    for following in stream:
        if number == wanted:
            return Page(taken, number, number + 1)
        number, taken = number + 1, [following, *islice(stream, PAGE_SIZE - 1)]
    return Page(taken, number, number)
