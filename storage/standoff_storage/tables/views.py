"""A plain SQL view for each layer that is stored as JSON, so that any SQLite client can read it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice
from typing import Any

from sqlalchemy import Connection, Row, select, update

from standoff.model.part import FRAGMENTS
from standoff.model.scope import is_imported
from standoff_storage.tables.pieces import covered_sql
from standoff_storage.tables.schema import shapes

MOST_FEATURES = 1000
"""SQLite allows a view 2,000 columns, and an aggregate query fewer."""

FIXED = ("cluster", "pipeline", "document", "source", "ordinal", "start", "end", "text")

IS_TAKEN = "SELECT 1 FROM sqlite_master WHERE name = ? COLLATE NOCASE"

SOURCE = "(SELECT source FROM _documents WHERE id = r.document_id)"
NEWEST = """_documents d CROSS JOIN _parts p ON p.document_id = d.id, json_each(p.data) j
  WHERE p.shown AND"""
IN_CLUSTERS = """_parts p LEFT JOIN _documents d ON d.id = p.document_id, json_each(p.data) j
  WHERE p.shown AND"""
BY_PIPELINE = """_documents d CROSS JOIN _pointers o ON o.document_id = d.id,
  json_tree(coalesce(o.corrected, o.parts)) k CROSS JOIN _parts p ON p.id = k.atom,
  json_each(p.data) j WHERE o.cluster_id = 0 AND"""

CORRECTIONS = """SELECT c.id AS number, d.name AS document, d.source, c.layer, c.action,
    json_extract(c.details, '$.start') + c.shift AS start,
    json_extract(c.details, '$.end') + c.shift AS "end", json_extract(c.details, '$.text') AS text,
    json_extract(c.details, '$.features') AS features, c.author, c.created, c.undone,
    c.shift IS NOT NULL AS placed
FROM _corrections c JOIN _documents d ON d.id = c.document_id"""


def add_corrections_view(connection: Connection) -> None:
    """Add the view `corrections` if there is none. A layer's view that has the name keeps it."""
    found = "SELECT 1 FROM sqlite_master WHERE type = 'view' AND instr(sql, ' _corrections c ')"
    if not connection.exec_driver_sql(found).scalar():
        name = _new_name(connection, "corrections")
        connection.exec_driver_sql(f"CREATE VIEW {name} AS\n{CORRECTIONS}")


def rebuild(connection: Connection, layer: str, in_cluster: bool) -> None:
    """Define a layer's views over all the shapes that it now has."""
    own = shapes.c.layer == layer, shapes.c.in_cluster == in_cluster, ~shapes.c.packed
    known = connection.execute(select(shapes).where(*own).order_by(shapes.c.id)).all()
    if not known:
        return
    name, by_pipeline = known[0].view, known[0].pipeline_view
    drop(connection, name, by_pipeline)
    name = name or _new_name(connection, f"cluster_{layer}" if in_cluster else layer)
    if in_cluster:
        owner = "JOIN _clusters c ON c.id = r.owner", ["c.name AS cluster", "c.pipeline"]
    else:
        owner = "", []
    _create(connection, name, known, IN_CLUSTERS if in_cluster else NEWEST, "p.cluster_id", *owner)
    if not (in_cluster or is_imported(layer)):
        by_pipeline = by_pipeline or _new_name(connection, f"pipeline_{layer}")
        owner = "JOIN _pipelines c ON c.id = r.owner", ["c.name AS pipeline"]
        _create(connection, by_pipeline, known, BY_PIPELINE, "o.pipeline_id", *owner)
    connection.execute(update(shapes).where(*own).values(view=name, pipeline_view=by_pipeline))


def drop(connection: Connection, *names: str | None) -> None:
    """Drop views."""
    for name in filter(None, names):
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {_quoted(name)}")


def _new_name(connection: Connection, wanted: str) -> str:
    reserved = wanted.lower().startswith(("sqlite_", "_", "json_", "pragma_"))
    return _free(
        f"layer_{wanted}" if reserved else wanted,
        lambda name: bool(connection.exec_driver_sql(IS_TAKEN, (name,)).scalar()),
    )


def _create(
    connection: Connection,
    view: str,
    known: Sequence[Row[Any]],
    parts: str,
    owner: str,
    to_owner: str,
    owner_columns: list[str],
) -> None:
    """Create a view with a row for each annotation of a layer whose shapes are `known`.

    The other arguments are pieces of SQL. `parts` finds the parts, as `p`. `owner` is the column
    that tells clusters or pipelines apart, which `to_owner` joins to their `owner_columns`.

    An annotation's features may lie in several parts, which grouping by ordinal puts together. The
    document's name is among the groups' keys, so that SQLite applies a test of `document` before
    it reads any part.
    """
    cells = _cells(known)
    inner = [f"{owner} AS owner", "p.document_id", "d.name", "j.key AS ordinal"]
    outer = [*owner_columns, "r.name AS document", f"{SOURCE} AS source", "r.ordinal"]
    if spanned := [shape.id for shape in known if shape.kind == "annotations"]:
        inner += [f"{_picked({0: spanned})} AS start", f"{_picked({1: spanned})} AS length"]
        outer += ["r.start", 'r.start + r.length AS "end"', f"{_text(list(cells))} AS text"]
    taken = set(FIXED)
    for number, (feature, cell) in enumerate(cells.items()):
        name = _free(feature.removeprefix("@"), lambda name: name.lower() in taken)
        taken.add(name.lower())
        inner.append(f"{cell} AS f{number}")
        outer.append(f"r.f{number} AS {_quoted(name)}")
    connection.exec_driver_sql(
        f"CREATE VIEW {_quoted(view)} AS SELECT {', '.join(outer)}\n"
        f"FROM (SELECT {', '.join(inner)}\n"
        f"  FROM {parts} p.shape_id IN {_set(shape.id for shape in known)}\n"
        f"  GROUP BY {owner}, p.document_id, d.name, p.position, j.key) r {to_owner}"
    )


def _cells(known: Sequence[Row[Any]]) -> dict[str, str]:
    """Write the SQL for the value of each feature."""
    places: dict[str, dict[int, list[int]]] = {}
    for shape in known:
        for place, feature in enumerate(shape.features, 2 * (shape.kind == "annotations")):
            places.setdefault(feature, {}).setdefault(place, []).append(shape.id)
    return {feature: _picked(places[feature]) for feature in islice(places, MOST_FEATURES)}


def _picked(places: dict[int, list[int]]) -> str:
    """Take a value from whichever of a row's parts has it, at the place that its shape gives."""
    cases = (
        f"WHEN p.shape_id IN {_set(ids)} THEN json_extract(j.value, '$[{place}]')"
        for place, ids in places.items()
    )
    return f"max(CASE {' '.join(cases)} END)"


def _text(features: list[str]) -> str:
    """Write the SQL for an annotation's text. The pieces of a split one are joined by spaces."""
    whole = covered_sql("r.document_id", "r.start", "r.length")
    if FRAGMENTS not in features:
        return whole
    start, end = "json_extract(f.value, '$[0]')", "json_extract(f.value, '$[1]')"
    each = covered_sql("r.document_id", start, f"{end} - {start}")
    fragments = f"json_each(r.f{features.index(FRAGMENTS)}) f"
    return f"coalesce((SELECT group_concat({each}, ' ') FROM {fragments}), {whole})"


def _free(name: str, is_taken: Callable[[str], bool]) -> str:
    """Add a number to a name that is taken. SQL does not tell upper case from lower."""
    name = name.replace("\0", " ")
    options = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(option for option in options if not is_taken(option))


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _set(numbers: Iterable[int]) -> str:
    return f"({', '.join(map(str, numbers))})"
