"""The small tables, which are kept in memory: shapes of parts, steps and pipelines."""

from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from secrets import randbits
from typing import Any, NamedTuple

import orjson
from sqlalchemy import Connection, Row, delete, exists, insert, select, update

from standoff import StandoffError, suggest
from standoff.model.scope import Features, Scope
from standoff.store.provenance import Provenance
from standoff_storage.codec.encoding import Shape
from standoff_storage.tables import schema, views
from standoff_storage.tables.database import json_text


class PipelineRow(NamedTuple):
    """A pipeline's name and its home."""

    name: str
    home: str


class Catalogue:
    """A copy in memory of the three tables at one moment, by row number."""

    def __init__(self, connection: Connection, version: int) -> None:
        self.version, rows = version, connection.execute
        self.shapes = {row.id: _shape(row) for row in rows(select(schema.shapes))}
        self.steps = {row.id: _provenance(row) for row in rows(select(schema.steps))}
        self.pipelines = {row.id: PipelineRow(*row[1:]) for row in rows(select(schema.pipelines))}
        self.shape_ids = {shape: id for id, shape in self.shapes.items()}
        self.pipeline_ids = {pipeline.home: id for id, pipeline in self.pipelines.items()}
        self._step_ids: dict[tuple[str, str, str], int] = {
            _name(step): id for id, step in self.steps.items()
        }
        self._lists: dict[tuple[Provenance, ...], str] = {}
        self._listed: dict[str, tuple[Provenance, ...]] = {}

    def step_id(self, step: Provenance) -> int:
        """Return the number of a step that is stored."""
        return self._step_ids[_name(step)]

    def has_step(self, step: Provenance) -> bool:
        """Tell whether a step is stored."""
        return _name(step) in self._step_ids

    def step_list(self, steps: tuple[Provenance, ...]) -> str:
        """List the numbers of some steps as JSON, for a pointer."""
        if steps not in self._lists:
            self._lists[steps] = json_text(list(map(self.step_id, steps)))
        return self._lists[steps]

    def listed_steps(self, numbers: str) -> tuple[Provenance, ...]:
        """Return the steps that a pointer lists."""
        if numbers not in self._listed:
            self._listed[numbers] = tuple(self.steps[number] for number in orjson.loads(numbers))
        return self._listed[numbers]

    def pipelines_named(self, name: str) -> set[int]:
        """Find the pipelines that have a name or file, or say what the choices are."""
        if found := {id for id, pipeline in self.pipelines.items() if name in pipeline}:
            return found
        hint = suggest(Path(name).stem, {pipeline.name for pipeline in self.pipelines.values()})
        raise StandoffError(f'the store has no results of the pipeline "{name}".{hint}')


class Catalogues:
    """Keeps the catalogue between transactions, and reads it again when it has changed."""

    def __init__(self) -> None:
        self._last: Catalogue | None = None

    def current(self, connection: Connection) -> Catalogue:
        """Return the catalogue as a transaction sees it."""
        version = connection.exec_driver_sql("SELECT catalogue FROM _upkeep").scalar_one()
        if (last := self._last) is None or last.version != version:
            last = self._last = Catalogue(connection, version)
        return last

    def extended(
        self,
        connection: Connection,
        shapes: Collection[Shape],
        steps: Collection[Provenance] = (),
        pipeline: PipelineRow | None = None,
    ) -> Catalogue:
        """Add the shapes, steps and pipeline that are new, with their views. Return the result."""
        known = self.current(connection)
        new_steps = {_name(step): step for step in steps if not known.has_step(step)}
        new_shapes = sorted(set(shapes) - known.shape_ids.keys())
        is_new = pipeline is not None and pipeline.home not in known.pipeline_ids
        if not (new_steps or new_shapes or is_new):
            return known
        if pipeline and is_new:
            connection.execute(insert(schema.pipelines), pipeline._asdict())
        for step in new_steps.values():
            row = {each.name: getattr(step, each.name) for each in fields(step)}
            scope = row.pop("scope")
            row |= {"reads": _listed(scope.reads), "writes": _listed(scope.writes)}
            connection.execute(insert(schema.steps), row)
        for shape in new_shapes:
            connection.execute(insert(schema.shapes), shape._asdict())
        for layer, in_cluster in sorted({(shape.layer, shape.in_cluster) for shape in new_shapes}):
            views.rebuild(connection, layer, in_cluster)
        note_change(connection)
        return self.current(connection)


def note_change(connection: Connection) -> None:
    """Tell every process to read the catalogue again.

    The version is random, since a counter would repeat a value after a rollback.
    """
    connection.execute(update(schema.upkeep).values(catalogue=randbits(62)))


def forget_unused(connection: Connection) -> None:
    """Delete the steps and shapes that are no longer used, so that no name in them is left."""
    shapes, steps = schema.shapes, schema.steps
    lists = connection.scalars(select(schema.pointers.c.steps).distinct())
    used = {number for each in lists for number in orjson.loads(each)}
    for table in (schema.cluster_results, schema.paid):
        used.update(connection.scalars(select(table.c.step_id).distinct()))
    if unused := set(connection.scalars(select(steps.c.id))) - used:
        holding = select(schema.parts.c.step_id).where(schema.parts.c.step_id.in_(unused))
        unused -= set(connection.scalars(holding.distinct()))
        connection.execute(delete(steps).where(steps.c.id.in_(unused)))
    is_unused = ~exists().where(schema.parts.c.shape_id == shapes.c.id)
    empty = connection.execute(select(shapes).where(is_unused)).all()
    for shape in empty:
        views.drop(connection, shape.view, shape.pipeline_view)
        connection.execute(delete(shapes).filter_by(id=shape.id))
    for layer, in_cluster in {(shape.layer, shape.in_cluster) for shape in empty}:
        views.rebuild(connection, layer, in_cluster)
    if unused or empty:
        note_change(connection)


def _name(step: Provenance) -> tuple[str, str, str]:
    return step.key, step.home, step.step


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
