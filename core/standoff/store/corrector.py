"""Applying a document's corrections to the output of its steps.

A correction names a span rather than a row, so it applies to any model's output. Adding or
rejecting an annotation renumbers the rows of its layer. The features that later steps gave those
rows, and the references to them, must then be renumbered too.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from standoff.model.columns import Coded, Column, Dense, Links, Plain
from standoff.model.part import FRAGMENTS, Part
from standoff.model.scope import Scope
from standoff.model.spans import Spans
from standoff.model.values import SCALARS, Ref
from standoff.store.provenance import Applied

LABEL = "label"

Span: TypeAlias = tuple[int, int]


class Edit(NamedTuple):
    """A correction at its place in the present text. `standoff.Correction` explains the fields."""

    number: int
    layer: str
    action: str
    span: Span
    to: Span | None
    label: str | None
    features: Mapping[str, Any]
    annotations: Sequence[tuple[int, int, Mapping[str, Any]]]


def applied_of(edits: Iterable[Edit]) -> Applied:
    """List the numbers of some corrections by layer."""
    numbers: dict[str, list[int]] = {}
    for edit in edits:
        numbers.setdefault(edit.layer, []).append(edit.number)
    return numbers


@dataclass(slots=True, eq=False)
class Row:
    """An annotation of a corrected layer."""

    key: Hashable
    """What identifies it however the layer is renumbered.

    That is its ordinal in the step's own output, or for a row that a correction added, the
    correction's number and the row's place in it.
    """
    span: Span
    label: Any = None
    changes: dict[str, Any] = field(default_factory=dict)
    """The features that corrections have set."""
    is_confirmed: bool = False
    """Whether a person has said that it belongs here."""

    def amend(self, features: Mapping[str, Any]) -> None:
        """Set some features, and mark the row as confirmed."""
        self.changes |= features
        self.label, self.is_confirmed = features.get(LABEL, self.label), True


class Corrector:
    """Corrects one document's layers. Give it the imported parts, then each step's, in order.

    `edits` are the corrections in force. `seen` are those that were in force when the steps ran,
    and so tell how the later steps numbered the rows of a corrected layer.
    """

    def __init__(
        self, edits: Sequence[Edit], seen: Sequence[Edit], scopes: Iterable[Scope]
    ) -> None:
        self._edits, self._seen = edits, seen
        self._layers = {edit.layer for edit in (*edits, *seen)}
        self._rows: dict[str, list[Row]] = {}
        """The rows that each corrected layer has now."""
        self._keys_seen: dict[str, Sequence[Hashable]] = {}
        """The keys of its rows, in the order in which later steps saw them."""
        self._added_later: dict[str, set[str]] = defaultdict(set)
        """The features of each layer that come from a later step than its rows."""
        for scope in scopes:
            for layer in scope.writes.keys() & scope.reads.keys():
                self._added_later[layer] |= scope.writes[layer]

    @property
    def renumbered(self) -> set[str]:
        """The layers whose rows are no longer those that the steps saw."""
        keys = {layer: [row.key for row in rows] for layer, rows in self._rows.items()}
        return {layer for layer in keys if keys[layer] != self._keys_seen[layer]}

    def corrected(self, parts: Sequence[Part]) -> list[Part]:
        """Correct one step's output. A part that no correction touches is returned as it is."""
        keys = dict(self._keys_seen)  # how this step numbered the rows of each corrected layer
        for part in parts:
            if part.kind == "annotations" and part.layer in self._layers:
                self._rows[part.layer] = _rows(part, self._edits)
                self._keys_seen[part.layer] = keys[part.layer] = list(range(part.size))
                if any(edit.layer == part.layer for edit in self._seen):
                    self._keys_seen[part.layer] = [row.key for row in _rows(part, self._seen)]
        moves = {}  # for each renumbered layer, the new ordinal of each old one, or -1
        for layer, before in keys.items():
            now = {row.key: ordinal for ordinal, row in enumerate(self._rows[layer])}
            if (move := [now.get(key, -1) for key in before]) != list(range(len(before))):
                moves[layer] = move
        pointed = [_redirected(part, moves) for part in parts]
        return [self._rearranged(p, keys[p.layer]) if p.layer in keys else p for p in pointed]

    def _rearranged(self, part: Part, keys: Sequence[Hashable]) -> Part:
        """Give a part of a corrected layer that layer's present rows. `keys` are of its own."""
        rows, ordinals = self._rows[part.layer], {key: at for at, key in enumerate(keys)}
        taken = [ordinals.get(row.key, -1) for row in rows]
        columns = {name: _taken(column, taken) for name, column in part.columns.items()}
        is_base, later = part.kind == "annotations", self._added_later[part.layer]
        for name in dict.fromkeys(name for row in rows for name in row.changes):
            if name in columns or (is_base and name not in later):
                old = columns[name].values if name in columns else [None] * len(rows)
                values = [row.changes.get(name, each) for row, each in zip(rows, old, strict=True)]
                if name in columns or any(value is not None for value in values):
                    columns[name] = Plain(values)
        spans = Spans([row.span[0] for row in rows], [row.span[1] for row in rows])
        return Part(part.layer, part.kind, len(rows), columns, spans if is_base else None)


def _rows(base: Part, edits: Sequence[Edit]) -> list[Row]:
    """Apply a layer's corrections, oldest first, and return its rows in text order."""
    assert base.spans is not None
    labels = base.columns[LABEL].values if LABEL in base.columns else [None] * base.size
    at: dict[Span, list[Row]] = defaultdict(list)
    for key, span in enumerate(zip(base.spans.starts.tolist(), base.spans.ends.tolist())):  # noqa: B905
        at[span].append(Row(key, span, labels[key]))
    for edit in (edit for edit in edits if edit.layer == base.layer):
        meant = [row for row in at[edit.span] if edit.label in (None, row.label)]
        if edit.action == "reject":
            at[edit.span] = [row for row in at[edit.span] if row not in meant]
        elif edit.action == "check":
            at = _checked(at, edit)
        elif edit.action == "change" and meant:
            for row in meant:
                row.amend(edit.features)
                _resize(at, row, edit.to or edit.span)
        else:  # also a change to an annotation that this model lacks
            _ensure(at, edit.to or edit.span, edit.features, (edit.number, 0))
    rows = [row for some in at.values() for row in some]
    return sorted(rows, key=lambda row: (row.span[0], -row.span[1]))


def _resize(at: dict[Span, list[Row]], row: Row, span: Span) -> None:
    """Move a row to a span, where it replaces any that has its label."""
    if span != row.span:
        at[row.span].remove(row)
        at[span] = [*(other for other in at[span] if other.label != row.label), row]
        row.span, row.changes[FRAGMENTS] = span, None


def _ensure(at: dict[Span, list[Row]], span: Span, features: Mapping[str, Any], key: Any) -> None:
    """Make sure that a span has an annotation with some features.

    It is the one that has this label, or else one that no person has confirmed, or else a new one.
    """
    same = [row for row in at[span] if features.get(LABEL, row.label) == row.label]
    found = same or [row for row in at[span] if not row.is_confirmed]
    if not found:
        at[span].append(Row(key, span))
    (found[0] if found else at[span][-1]).amend(features)


def _checked(at: dict[Span, list[Row]], edit: Edit) -> dict[Span, list[Row]]:
    """Keep just the annotations that were there when the layer was checked."""
    kept: dict[Span, list[Row]] = defaultdict(list)
    for place, (start, end, features) in enumerate(edit.annotations):
        rivals = at[start, end]
        if found := [each for each in rivals if each.label == features.get(LABEL)] or rivals:
            rivals.remove(row := found[0])
        else:
            row = Row((edit.number, place), (start, end))
        row.amend({FRAGMENTS: None, **features})
        kept[start, end].append(row)
    return kept


def _taken(column: Column, ordinals: list[int]) -> Column:
    """Return some rows of a column. The ordinal -1 gives a row with no value."""
    if isinstance(column, Links):
        return Links(column.layer, np.append(column.ordinals, -1)[ordinals])
    if isinstance(column, Dense):
        missing = np.full((1, column.matrix.shape[1]), np.nan)
        return Dense(np.concatenate([column.matrix, missing])[ordinals])
    values = [*column.values, None]
    return Plain([values[ordinal] for ordinal in ordinals])


def _redirected(part: Part, moves: Mapping[str, Sequence[int]]) -> Part:
    """Point references at the new ordinals, and drop those to rejected annotations."""
    changed: dict[str, Column] = {}
    for name, column in part.columns.items() if moves else ():
        if isinstance(column, Links):
            if column.layer in moves:
                ordinals = np.append(moves[column.layer], -1)[column.ordinals]
                changed[name] = Links(column.layer, ordinals)
        elif not isinstance(column, Dense) and _may_refer(column):
            values = tuple(_moved(value, moves) for value in column.values)
            if values != tuple(column.values):
                changed[name] = Plain(values)
    columns = {**part.columns, **changed}
    return Part(part.layer, part.kind, part.size, columns, part.spans) if changed else part


def _may_refer(column: Coded | Plain) -> bool:
    values = column.vocabulary if isinstance(column, Coded) else column.values
    return not set(map(type, values)) <= SCALARS


def _moved(value: Any, moves: Mapping[str, Sequence[int]]) -> Any:
    if type(value) is Ref and value.layer in moves:
        ordinal = moves[value.layer][value.ordinal]
        return None if ordinal < 0 else value._replace(ordinal=ordinal)
    if type(value) is list:
        pairs = ((item, _moved(item, moves)) for item in value)
        return [new for old, new in pairs if new is not None or old is None]
    return {key: _moved(v, moves) for key, v in value.items()} if type(value) is dict else value
