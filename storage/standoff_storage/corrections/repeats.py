"""Telling a new decision from one that is logged already, as when a file is given twice."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import orjson

from standoff.store.corrector import Edit, Span
from standoff_storage.corrections.correction_rows import edit_of


class LayerLog:
    """The corrections of one layer of one document. A row is one of `_corrections`, by column."""

    def __init__(self, rows: Iterable[Mapping[Any, Any]]) -> None:
        self._logged, self._given, self._second = Counter[bytes](), Counter[bytes](), ""
        self._latest: dict[Span | None, Edit] = {}
        """The last correction in force at each span; under None, the last `check`."""
        self.resizings: set[tuple[Span, Span | None]] = set()
        """The old and new bounds of each change of bounds that is in force."""
        for row in rows:
            self.add(row)

    def add(self, row: Mapping[Any, Any]) -> None:
        """Take in a row that has been logged."""
        self._logged[_identity(row)] += 1
        if row["undone"] is None and row["shift"] is not None:
            edit = edit_of(row, row["shift"])
            self._latest |= dict.fromkeys(spans_of(edit), edit)
            if edit.to:
                self.resizings.add((edit.span, edit.to))

    def has_entry(self, row: Mapping[Any, Any]) -> bool:
        """Tell whether an entry from some store's log is in this one.

        Times are in whole seconds, so someone who goes from label A to B and back at once makes
        two entries that are alike. Within one second, each therefore needs a match of its own.
        """
        if row["created"] != self._second:
            self._given, self._second = Counter(), row["created"]
        self._given[identity := _identity(row)] += 1
        return self._given[identity] <= self._logged[identity]

    def is_repeat(self, row: Mapping[Any, Any]) -> bool:
        """Tell whether a decision says no more than the last one that bears on its span."""
        if row["shift"] is None or row["undone"]:
            return False
        new = edit_of(row, row["shift"])
        spans = self._latest if new.action == "check" else [*spans_of(new), None]
        earlier = [self._latest[span] for span in spans if span in self._latest]
        if (last := max(earlier, key=lambda edit: edit.number, default=None)) is None:
            return False
        return last == new._replace(number=last.number, features={**last.features, **new.features})


def spans_of(edit: Edit) -> list[Span | None]:
    """List the spans that a correction bears on. None stands for the whole layer."""
    return [None] if edit.action == "check" else [edit.span, *([edit.to] if edit.to else [])]


def _identity(row: Mapping[Any, Any]) -> bytes:
    values = [row[name] for name in ("created", "action", "author", "details")]
    return orjson.dumps(values, option=orjson.OPT_SORT_KEYS)
