"""One page of a long list, and the addresses of its neighbours."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any
from urllib.parse import urlencode

from standoff import StandoffError

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    """Its items, its number from 1, and links to the pages before and after, if there are any."""

    items: list[Any]
    number: int
    previous: str | None
    next: str | None


def whole_number(asked: Mapping[str, str], name: str) -> int:
    """Read a parameter that counts from 1."""
    value = asked.get(name, "1")
    if not (value.isdecimal() and len(value) < 16 and int(value) > 0):
        raise StandoffError(f'"{name}" must be a whole number from 1, not "{value}"')
    return int(value)


def offset(asked: Mapping[str, str]) -> int:
    """Count the items before the page that is asked for."""
    return (whole_number(asked, "page") - 1) * PAGE_SIZE


def page_of(items: Iterable[Any], asked: Mapping[str, str], skipped: int = 0) -> Page:
    """Take the page that is asked for, from items that lack the first `skipped`."""
    number, start = whole_number(asked, "page"), offset(asked) - skipped
    taken = list(islice(items, start, start + PAGE_SIZE + 1))
    before, after = (f"?{urlencode({**asked, 'page': number + way})}" for way in (-1, 1))
    has_more = len(taken) > PAGE_SIZE
    return Page(
        taken[:PAGE_SIZE], number, before if number > 1 else None, after if has_more else None
    )
