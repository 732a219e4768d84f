"""A plain SQL view for each sparse layer, so that any SQLite client can read it."""

from collections.abc import Iterable, Sequence
from itertools import count
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, select

from standoff.model.part import FRAGMENTS
from standoff_storage.schema import shapes

if TYPE_CHECKING:
    from standoff_storage.codec import Shape

MOST_FEATURES = 1000
"""SQLite allows a view 2,000 columns, and an aggregate query fewer."""

FIXED = ("cluster", "pipeline", "document", "source", "ordinal", "start", "end", "text")


def name_for(connection: Connection, shape: "Shape") -> str | None:
    """Return the name of a layer's view, which is the layer's own unless that is taken."""
    if shape.packed:
        return None
    if earlier := _shapes(connection, shape.layer, shape.in_cluster):
        return str(earlier[0].view)
    taken = [*connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars()]
    taken += filter(None, connection.scalars(select(shapes.c.view)))
    wanted = f"cluster_{shape.layer}" if shape.in_cluster else shape.layer
    reserved = wanted.lower().startswith(("sqlite_", "_", "json_", "pragma_"))
    return _free(f"layer_{wanted}" if reserved else wanted, taken)


def rebuild(connection: Connection, layer: str, in_cluster: bool) -> None:
    """Define a layer's view over all the shapes that it now has."""
    known = _shapes(connection, layer, in_cluster)
    features = list(dict.fromkeys(name for shape in known for name in shape.features))
    cells = {name: _cell(known, name) for name in features[:MOST_FEATURES]}
    inner = ["p.cluster_id", "p.document_id", "j.key AS ordinal"]
    outer = ["c.name AS cluster", "c.pipeline"] * in_cluster
    outer += ["d.name AS document", "d.source", "r.ordinal"]
    if spanned := [shape.id for shape in known if shape.kind == "annotations"]:
        inner += [f"{_picked({0: spanned})} AS start", f"{_picked({1: spanned})} AS length"]
        outer += ["r.start", 'r.start + r.length AS "end"', f"{_text(list(cells))} AS text"]
    names = list(FIXED)
    for number, (feature, cell) in enumerate(cells.items()):
        names.append(_free(feature.removeprefix("@"), names))
        inner.append(f"{cell} AS f{number}")
        outer.append(f"r.f{number} AS {_quoted(names[-1])}")
    view = _quoted(known[0].view)
    connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view}")
    connection.exec_driver_sql(
        f"CREATE VIEW {view} AS SELECT {', '.join(outer)}\n"
        f"FROM (SELECT {', '.join(inner)}\n"
        f"  FROM _parts p, json_each(p.data) j WHERE p.shape_id IN {_set(s.id for s in known)}\n"
        "  GROUP BY p.cluster_id, p.document_id, j.key) r\n"
        "LEFT JOIN _documents d ON d.id = r.document_id"
        + " JOIN _clusters c ON c.id = r.cluster_id"
        * in_cluster
    )


def _shapes(connection: Connection, layer: str, in_cluster: bool) -> Sequence[Row[Any]]:
    query = select(shapes).filter_by(layer=layer, in_cluster=in_cluster).order_by(shapes.c.id)
    return connection.execute(query).all()


def _cell(known: Sequence[Row[Any]], feature: str) -> str:
    places: dict[int, list[int]] = {}
    for shape in known:
        if feature in shape.features:
            place = shape.features.index(feature) + 2 * (shape.kind == "annotations")
            places.setdefault(place, []).append(shape.id)
    return _picked(places)


def _picked(places: dict[int, list[int]]) -> str:
    """Take a value from whichever of a row's parts has it, at the place that its shape gives."""
    cases = (
        f"WHEN p.shape_id IN {_set(ids)} THEN json_extract(j.value, '$[{place}]')"
        for place, ids in places.items()
    )
    return f"max(CASE {' '.join(cases)} END)"


def _text(features: list[str]) -> str:
    whole = "substr(d.text, r.start + 1, r.length)"
    if FRAGMENTS not in features:
        return whole
    start, end = "json_extract(value, '$[0]')", "json_extract(value, '$[1]')"
    pieces = f"group_concat(substr(d.text, {start} + 1, {end} - {start}), ' ')"
    return f"coalesce((SELECT {pieces} FROM json_each(r.f{features.index(FRAGMENTS)})), {whole})"


def _free(name: str, taken: Iterable[str]) -> str:
    """Add a number to a name that is taken. SQL does not tell upper case from lower."""
    name, used = name.replace("\0", " "), {each.lower() for each in taken}
    options = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(option for option in options if option.lower() not in used)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _set(numbers: Iterable[int]) -> str:
    return f"({', '.join(map(str, numbers))})"
