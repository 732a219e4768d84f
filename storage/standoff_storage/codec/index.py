"""The terms under which the index lists a part: a hash of each short string in it.

Hashes can collide, so a part that the index finds is only a candidate, which a query checks.
The index forgets a part by being given its terms again, so a change here needs a migration.
"""

from collections.abc import Collection
from itertools import repeat
from typing import Any
from zlib import crc32

from standoff.model.columns import Column, Dense, Links
from standoff.model.part import FRAGMENTS, Part
from standoff.patterns.invisibles import has_invisibles, without_invisibles

TEXT = "text"
"""The feature under which covered text is indexed."""

LONGEST = 64
"""Longer strings are not indexed."""

UNSELECTIVE = {("Token", feature) for feature in ("pos", "tag", "dep", "morph")}
"""Most documents have most values of these, so indexing them would rule out nothing."""


def hashed(layer: str, feature: str, values: Collection[str]) -> str:
    """Return the term for each value of a feature, with a space after each."""
    seed = crc32(f"{layer}\0{feature}\0".encode())
    return "%x " * len(values) % tuple(map(crc32, map(str.encode, values), repeat(seed)))


def terms_of(part: Part, text: str) -> str:
    """List the terms for the short strings among a part's features and covered texts."""
    if part.kind == "records" or not part.size:
        return ""
    terms = [
        hashed(part.layer, feature, _strings(column))
        for feature, column in part.columns.items()
        if (part.layer, feature) not in UNSELECTIVE
    ]
    if part.spans is not None:
        spans = zip(part.spans.starts.tolist(), part.spans.ends.tolist(), strict=True)
        covered = {text[start:end] for start, end in spans if end - start <= LONGEST}
        if FRAGMENTS in part.columns:
            broken: list[Any] = [pieces for pieces in part.columns[FRAGMENTS].values if pieces]
            covered |= {" ".join(text[start:end] for start, end in pieces) for pieces in broken}
        if has_invisibles(text):  # a pattern also compares a text without them
            spans = zip(part.spans.starts.tolist(), part.spans.ends.tolist(), strict=True)
            longer = (text[start:end] for start, end in spans if end - start <= 2 * LONGEST)
            covered |= set(map(without_invisibles, {*covered, *longer}))
        terms.append(hashed(part.layer, TEXT, covered))
    return "".join(terms)


def _strings(column: Column) -> list[str]:
    """List the distinct short strings in a column, and in the lists that it holds."""
    if isinstance(column, Links | Dense):
        return []
    values = column.values
    try:
        distinct = set(values)
    except TypeError:  # some are lists or objects
        items = (item for value in values for item in (value if type(value) is list else [value]))
        distinct = {item for item in items if type(item) is str}
    return [value for value in distinct if type(value) is str and len(value) <= LONGEST]
