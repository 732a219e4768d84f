"""What documents and clusters share: an identity, metadata and named tables."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date
from functools import partial
from typing import Any

import numpy as np

from standoff.errors import StandoffError, suggest
from standoff.model.columns import Ints
from standoff.model.part import Part
from standoff.model.scope import Scope
from standoff.model.table import Record, Records, Table
from standoff.model.values import Ref, checked, map_refs, refuse, valid_text


class Owner(ABC):
    """The base of `Document` and `Cluster`, which own tables: layers and records, by name.

    A step is given a *view* of one: a cheap copy whose `scope` admits only what the step declares.
    """

    position: int | None = None
    """A document's index in its cluster, or `CLUSTER` for the cluster itself; see `Ref.owner`."""

    def __init__(self, id: str, source: str, metadata: Mapping[str, Any] | None) -> None:
        for name, value in (("id", id), ("source", source)):
            if not isinstance(value, str):
                raise StandoffError(f"the {name} must be a string, not {value!r}. Use str().")
        self.id = valid_text(id)
        self.source = valid_text(source)
        if metadata is not None and not isinstance(metadata, Mapping):
            raise StandoffError(f"the metadata must be a dict, not a {type(metadata).__name__}")
        try:
            self.metadata: Mapping[str, Any] = checked(metadata, _dated) if metadata else {}
        except StandoffError as error:
            raise StandoffError(f"metadata: {error}") from None
        self.tables: dict[str, Table[Any]] = {}
        self.scope: Scope | None = None

    def __contains__(self, name: str) -> bool:
        return (self.scope.names.get(name, name) if self.scope else name) in self.tables

    def records(self, name: str) -> Records:
        """Return the records of this name."""
        table = self._table(name, Records)
        if isinstance(table, Records):
            return table
        if len(table):
            raise StandoffError(f'"{name}" is a layer of annotations, not records')
        return Records(self, table.name, Part(table.name, "records", 0, {}))

    def add_record(self, name: str, /, **features: Any) -> Record:
        """Add a record, which has features but no span, to the table of this name."""
        self._table(name, Records, create=True)
        return self.records(name).add(**features)

    def add_records(self, name: str, /, **columns: Iterable[Any]) -> Records:
        """Add a whole table of records at once, with a column of one length for each feature."""
        self._table(name, Records, create=True)
        records = self.records(name)
        records.fill(**columns)
        return records

    def attach(self, parts: Iterable[Part]) -> None:
        """Add finished parts. The part that creates a layer must precede those that add to it."""
        for part in parts:
            if part.kind != "features":
                self.tables[part.layer] = self._table_of(part)
            elif part.layer in self.tables:  # a step may add features to a layer that is optional
                self.tables[part.layer].columns.update(part.columns)

    def address(self, record: Record) -> Ref:
        """Return the reference by which a feature held here points to `record`."""
        owner, name = record.table.owner, record.table.name
        if owner is self:
            return Ref(name, record.ordinal)
        if owner.position is None or self._neighbour(owner.position) is not owner:
            raise StandoffError("only a cluster step may refer to another document of its cluster")
        return Ref(name, record.ordinal, owner.position)

    def resolve(self, ref: Ref) -> Any:
        """Return the annotation or record that a reference held here points to."""
        owner = self if ref.owner is None else self._neighbour(ref.owner)
        if owner is None or ref.layer not in owner.tables:
            remedy = "add that to its `reads`" if self.scope else "it is not loaded"
            raise StandoffError(f'a feature refers to "{ref.layer}"; {remedy}')
        table = owner.tables[ref.layer]
        return table.row(table, ref.ordinal)

    @abstractmethod
    def _neighbour(self, position: int) -> "Owner | None":
        """Return the cluster or member that a `Ref.owner` names."""

    def _table_of(self, part: Part) -> Table[Any]:
        return Records(self, part.layer, part)

    def _table(self, name: str, kind: Callable[..., Table[Any]], create: bool = False) -> Any:
        """Return a table by the name that a step declares, which its pipeline may have changed."""
        stored = self.scope.names.get(name, name) if self.scope else name
        if (table := self.tables.get(stored)) is not None:
            return table
        if self.scope.creates(stored) if self.scope else create:
            return self.tables.setdefault(stored, kind(self, stored))
        if self.scope is None:
            raise StandoffError(f'there is no layer "{name}".{suggest(name, self.tables)}')
        if stored in self.scope.reads:  # optional, or its writer had nothing to say here
            return kind(self, stored, Part(stored, "records", 0, {}))
        verb = "writes" if create else "reads"
        raise StandoffError(f'it {verb} "{name}"; add that to its `{verb}`')

    def _become_view_of(self, original: "Owner", scope: Scope | None) -> None:
        """Share what `original` holds and `scope` allows, without checking it again."""
        self.id, self.source, self.scope = original.id, original.source, scope
        self.metadata = dict(original.metadata)
        if self.metadata and scope:  # so that a step's change to a list or object in it is seen
            self.metadata = map_refs(self.metadata, refuse)
        self.tables = {
            name: table.view(self)
            for name, table in original.tables.items()
            if scope is None or name in scope.reads
        }


def in_text_order(parts: Mapping[int | None, Sequence[Part]]) -> dict[int | None, list[Part]]:
    """Sort each layer by start and then longest first, and renumber the references into it.

    The parts are keyed by their owner's `position`, or by None for a document alone.
    """
    moves: dict[tuple[int | None, str], Ints] = {}
    ordered: dict[int | None, list[Part]] = {position: [] for position in parts}
    for position, owned in parts.items():
        for part in owned:
            order = part.spans.text_order() if part.spans else None
            ordered[position].append(part if order is None else part.reordered(order))
            if order is not None:
                moves[position, part.layer] = np.argsort(order)
    if not moves:
        return ordered

    def moved(holder: int | None, ref: Ref) -> Ref:
        move = moves.get((holder if ref.owner is None else ref.owner, ref.layer))
        return ref if move is None else ref._replace(ordinal=int(move[ref.ordinal]))

    return {
        position: [part.redirected(partial(moved, position)) for part in owned]
        for position, owned in ordered.items()
    }


def _dated(value: object) -> Any:
    return value.isoformat() if isinstance(value, date) else refuse(value)
