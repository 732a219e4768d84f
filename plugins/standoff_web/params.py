"""The parameters in a page's address."""

from collections.abc import Mapping
from typing import Any, TypeAlias
from urllib.parse import urlencode

from standoff import Selection, StandoffError
from standoff.cli import Filters

Params: TypeAlias = Mapping[str, str]
"""The query string of a request, by name."""

Values: TypeAlias = dict[str, Any]
"""What a route gives its template."""

MAX_DIGITS = 15
"""Longer numbers could overflow SQLite's integers once they are multiplied by a page's size."""


def whole_number(params: Params, name: str, least: int = 1) -> int:
    """Read a parameter that counts from `least`, which is also its default."""
    value = params.get(name) or str(least)
    if not (value.isdecimal() and len(value) <= MAX_DIGITS and int(value) >= least):
        raise StandoffError(f'"{name}" must be a whole number from {least}, not "{value}"')
    return int(value)


def comma_list(text: str) -> list[str]:
    """Split `a, b` into its items."""
    return [item.strip() for item in text.split(",") if item.strip()]


def selection_of(params: Params) -> Selection:
    """Read the filters that commands take as `--document`, `--since`, `--pipeline` and so on."""
    given = {name: value.strip() for name, value in params.items() if value.strip()}
    document, cluster, metadata = (
        [given[name]] if name in given else None for name in ("document", "in_cluster", "metadata")
    )
    filters = Filters(
        document=document,
        cluster=cluster,
        metadata=metadata,
        since=given.get("since"),
        until=given.get("until"),
        checked={"yes": True, "no": False}.get(given.get("checked", "")),
    )
    return filters.selection(given.get("pipeline"))


def changed(params: Params, **changes: object) -> str:
    """Write the query string with some parameters changed. None takes one out."""
    merged = {**params, **changes}
    return f"?{urlencode({name: v for name, v in merged.items() if v not in (None, '')})}"
