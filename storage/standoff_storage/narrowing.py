"""The documents in which a pattern may match, as far as the index can tell."""

from collections.abc import Iterable
from typing import TypeAlias

from sqlalchemy import ColumnElement, select

from standoff.patterns import tree
from standoff.patterns.conditions import TEXT, Condition
from standoff_storage import index
from standoff_storage.filters import among
from standoff_storage.loading import Loader
from standoff_storage.schema import parts, terms

Candidates: TypeAlias = set[int] | None
"""The numbers of some documents, or None for all."""


def candidates(node: tree.Node, loader: Loader) -> Candidates:
    """Leave out documents that lack something which every match needs."""
    match node:
        case tree.Element():
            return _holders(node, loader)
        case tree.Repeat(least=0) | tree.Look(negated=True):
            return None
        case tree.Related(body, negated=True):
            return candidates(body, loader)
        case tree.Choice(items):
            options = [candidates(item, loader) for item in items]
            return None if None in options else set[int]().union(*filter(None, options))
    return _common(candidates(child, loader) for child in node.children)


def _holders(element: tree.Element, loader: Loader) -> Candidates:
    searches = [_search(element.layer, test) for test in element.conditions if _is_indexed(test)]
    found = (select(terms.c.rowid).where(terms.c["_terms"].match(search)) for search in searches)
    if searches:
        return _common(_documents(loader, parts.c.id.in_(rows)) for rows in found)
    shapes = loader.catalogue.shapes
    own = [id for id, shape in shapes.items() if shape.layer == element.layer and not shape.packed]
    if not own or element.layer == "Sentence":  # like tokens, these are in nearly every document
        return None
    return _documents(loader, among(parts.c.shape_id, own), parts.c.size > 0)


def _is_indexed(condition: Condition) -> bool:
    """Tell whether only short strings can pass, since the index holds nothing else."""
    values = condition.values if condition.path[-1] == TEXT else condition.equals
    short = all(type(value) is str and len(value) <= index.LONGEST for value in values)
    return condition.operator == "=" and not condition.negated and short


def _search(layer: str, condition: Condition) -> str:
    return " OR ".join(index.hashed(layer, condition.path[-1], map(str, condition.values)))


def _documents(loader: Loader, *tests: ColumnElement[bool]) -> set[int]:
    return set(loader.connection.scalars(select(parts.c.document_id).where(*tests)).all())


def _common(each: Iterable[Candidates]) -> Candidates:
    known = [numbers for numbers in each if numbers is not None]
    return set.intersection(*known) if known else None
