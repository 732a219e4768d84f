"""The shapes of parts and the steps that made them. Both are few and never change."""

from dataclasses import fields
from typing import Any

from sqlalchemy import Connection, Row, insert, select

from standoff.model.scope import Features, Scope
from standoff.store.provenance import Provenance
from standoff_storage import schema, views
from standoff_storage.codec import Shape


class Catalogue:
    """A copy in memory of both tables, by row number."""

    def __init__(self) -> None:
        self.shapes: dict[int, Shape] = {}
        self.steps: dict[int, Provenance] = {}
        self._shape_ids: dict[Shape, int] = {}
        self._step_ids: dict[tuple[str, str, str], int] = {}

    def refresh(self, connection: Connection) -> "Catalogue":
        """Read the rows that are new since the last call."""
        shapes, steps = schema.shapes, schema.steps
        newer = select(shapes).where(shapes.c.id > max(self.shapes, default=0))
        if found := {row.id: _shape(row) for row in connection.execute(newer)}:
            self.shapes = self.shapes | found  # a copy, since another thread may be iterating
            self._shape_ids |= {shape: id for id, shape in found.items()}
        newer = select(steps).where(steps.c.id > max(self.steps, default=0))
        if made := {row.id: _provenance(row) for row in connection.execute(newer)}:
            self.steps = self.steps | made
            self._step_ids |= {(step.key, step.home, step.step): id for id, step in made.items()}
        return self

    def shape_id(self, shape: Shape) -> int:
        """Return the number of a shape that is stored."""
        return self._shape_ids[shape]

    def step_id(self, step: Provenance) -> int:
        """Return the number of a step that is stored."""
        return self._step_ids[step.key, step.home, step.step]

    def lacks(self, shapes: set[Shape], steps: set[Provenance]) -> bool:
        """Tell whether any of these is still to be stored."""
        return bool(self._new_shapes(shapes) or self._new_steps(steps))

    def add(self, connection: Connection, shapes: set[Shape], steps: set[Provenance]) -> None:
        """Store those that are new, and bring the views of their layers up to date."""
        self.refresh(connection)
        for step in self._new_steps(steps):
            row = {each.name: getattr(step, each.name) for each in fields(step)}
            scope = row.pop("scope")
            row |= {"reads": _listed(scope.reads), "writes": _listed(scope.writes)}
            connection.execute(insert(schema.steps), row)
        new = self._new_shapes(shapes)
        for shape in new:
            row = shape._asdict() | {"view": views.name_for(connection, shape)}
            connection.execute(insert(schema.shapes), row)
        for layer, in_cluster in {(s.layer, s.in_cluster) for s in new if not s.packed}:
            views.rebuild(connection, layer, in_cluster)

    def _new_shapes(self, shapes: set[Shape]) -> list[Shape]:
        return sorted(shapes - self._shape_ids.keys())

    def _new_steps(self, steps: set[Provenance]) -> list[Provenance]:
        new = (step for step in steps if (step.key, step.home, step.step) not in self._step_ids)
        return sorted(
            {(step.key, step.step): step for step in new}.values(), key=lambda s: len(s.needs)
        )


def _shape(row: Row[Any]) -> Shape:
    return Shape(row.layer, row.kind, tuple(row.features), row.packed, row.in_cluster)


def _provenance(row: Row[Any]) -> Provenance:
    values = row._asdict()
    del values["id"]
    reads, writes = (
        {layer: frozenset(names) for layer, names in values.pop(key).items()}
        for key in ("reads", "writes")
    )
    return Provenance(**values, scope=Scope(reads, writes, {}))


def _listed(features: Features) -> dict[str, list[str]]:
    return {layer: sorted(names) for layer, names in features.items()}
