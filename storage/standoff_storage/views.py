"""A plain SQL view for each sparse layer, so that any SQLite client can read it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice
from typing import TYPE_CHECKING, Any

from sqlalchemy import Connection, Row, select

from standoff.model.part import FRAGMENTS
from standoff_storage.pieces import covered_sql
from standoff_storage.schema import shapes

if TYPE_CHECKING:
    from standoff_storage.codec import Shape

MOST_FEATURES = 1000
"""SQLite allows a view 2,000 columns, and an aggregate query fewer."""

FIXED = ("cluster", "pipeline", "document", "source", "ordinal", "start", "end", "text")

IS_TAKEN = """SELECT 1 FROM (SELECT name FROM sqlite_master UNION ALL SELECT "view" FROM _shapes)
    WHERE name = ? COLLATE NOCASE"""


def name_for(connection: Connection, shape: "Shape") -> str | None:
    """Return the name of a layer's view, which is the layer's own unless that is taken."""
    if shape.packed:
        return None
    earlier = select(shapes.c.view).filter_by(layer=shape.layer, in_cluster=shape.in_cluster)
    if name := connection.scalar(earlier.filter_by(packed=False).limit(1)):
        return str(name)
    wanted = f"cluster_{shape.layer}" if shape.in_cluster else shape.layer
    reserved = wanted.lower().startswith(("sqlite_", "_", "json_", "pragma_"))
    return _free(
        f"layer_{wanted}" if reserved else wanted,
        lambda name: bool(connection.exec_driver_sql(IS_TAKEN, (name,)).scalar()),
    )


def rebuild(connection: Connection, layer: str, in_cluster: bool) -> None:
    """Define a layer's view over all the shapes that it now has."""
    query = select(shapes).filter_by(layer=layer, in_cluster=in_cluster, packed=False)
    known = connection.execute(query.order_by(shapes.c.id)).all()
    cells = _cells(known)
    inner = ["p.cluster_id", "p.document_id", "j.key AS ordinal"]
    outer = ["c.name AS cluster", "c.pipeline"] * in_cluster
    outer += ["d.name AS document", "d.source", "r.ordinal"]
    if spanned := [shape.id for shape in known if shape.kind == "annotations"]:
        inner += [f"{_picked({0: spanned})} AS start", f"{_picked({1: spanned})} AS length"]
        outer += ["r.start", 'r.start + r.length AS "end"', f"{_text(list(cells))} AS text"]
    taken = set(FIXED)
    for number, (feature, cell) in enumerate(cells.items()):
        name = _free(feature.removeprefix("@"), lambda name: name.lower() in taken)
        taken.add(name.lower())
        inner.append(f"{cell} AS f{number}")
        outer.append(f"r.f{number} AS {_quoted(name)}")
    to_cluster = " JOIN _clusters c ON c.id = r.cluster_id" * in_cluster
    view = _quoted(known[0].view)
    connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view}")
    connection.exec_driver_sql(
        f"CREATE VIEW {view} AS SELECT {', '.join(outer)}\n"
        f"FROM (SELECT {', '.join(inner)}\n"
        f"  FROM _parts p, json_each(p.data) j WHERE p.shape_id IN {_set(s.id for s in known)}\n"
        "  GROUP BY p.cluster_id, p.document_id, p.position, j.key) r\n"
        f"LEFT JOIN _documents d ON d.id = r.document_id{to_cluster}"
    )


def _cells(known: Sequence[Row[Any]]) -> dict[str, str]:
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
