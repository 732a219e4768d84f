"""Terms that say which parts hold which values. A hit is only a candidate, to be checked."""

from collections.abc import Iterable
from typing import Any
from zlib import crc32

from standoff.model.columns import Coded, Column, Dense, Links
from standoff.model.part import FRAGMENTS, Part
from standoff.patterns.invisibles import has_invisibles, without_invisibles

TEXT = "text"
"""The feature under which covered text is indexed."""

LONGEST = 64
"""Longer strings are not indexed."""

UNSELECTIVE = {("Token", feature) for feature in ("pos", "tag", "dep", "morph")}
"""Most documents have most values of these, so indexing them would rule out nothing."""


def hashed(layer: str, feature: str, values: Iterable[str]) -> list[str]:
    """Return the term for each value of a feature."""
    seed = crc32(f"{layer}\0{feature}\0".encode())
    return ["%x" % crc32(value.encode(), seed) for value in values]  # noqa: UP031


def terms_of(part: Part, text: str) -> str:
    """List the short strings of a part, and its short covered texts.

    The index forgets a part by being given its terms again, so a change here needs a migration.
    """
    if part.kind == "records":
        return ""
    terms = []
    for feature, column in part.columns.items():
        if (part.layer, feature) not in UNSELECTIVE:
            terms += hashed(part.layer, feature, _strings(column))
    if part.spans is not None:
        spans = zip(part.spans.starts.tolist(), part.spans.ends.tolist(), strict=True)
        covered = {text[start:end] for start, end in spans if end - start <= LONGEST}
        if FRAGMENTS in part.columns:
            broken: list[Any] = [pieces for pieces in part.columns[FRAGMENTS].values if pieces]
            covered |= {" ".join(text[start:end] for start, end in pieces) for pieces in broken}
        if has_invisibles(text):  # a pattern also compares a text as it reads
            spans = zip(part.spans.starts.tolist(), part.spans.ends.tolist(), strict=True)
            longer = (text[start:end] for start, end in spans if end - start <= 2 * LONGEST)
            covered |= set(map(without_invisibles, {*covered, *longer}))
        terms += hashed(part.layer, TEXT, covered)
    return " ".join(terms)


def _strings(column: Column) -> set[str]:
    if isinstance(column, Links | Dense):
        return set()
    if isinstance(column, Coded):
        values = list(map(column.vocabulary.__getitem__, set(column.codes.tolist())))
    else:
        values = list(column.values)
    values += [item for value in values if type(value) is list for item in value]
    return {value for value in values if type(value) is str and len(value) <= LONGEST}
