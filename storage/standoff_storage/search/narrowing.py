"""The documents in which a pattern may match, as far as the index can tell."""

from collections.abc import Iterable
from typing import Any, TypeAlias

from sqlalchemy import Select, func, select

from standoff.patterns import tree
from standoff.patterns.conditions import TEXT, Condition
from standoff_storage.codec import index
from standoff_storage.reading.loading import Loader
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import parts, terms

Candidates: TypeAlias = set[int] | None
"""The numbers of some documents, or None for all."""

COMMON = 0.8
"""A term that more than this share of the documents have is not worth looking up."""


class Narrowing:
    """Looks up in the index what every match needs. `selected` counts the documents in question."""

    def __init__(self, loader: Loader, selected: int) -> None:
        self.loader, self.too_many = loader, int(COMMON * selected) + 1

    def candidates(self, node: tree.Node) -> Candidates:
        """Return the documents in which a piece of a pattern may match."""
        match node:
            case tree.Element():
                return self._holders(node)
            case tree.Repeat(least=0) | tree.Look(negated=True):
                return None
            case tree.Related(body, negated=True):
                return self.candidates(body)
            case tree.Choice(items):
                options = list(map(self.candidates, items))
                return None if None in options else set[int]().union(*filter(None, options))
        return _common(map(self.candidates, node.children))

    def _holders(self, element: tree.Element) -> Candidates:
        layer = element.layer
        searches = [
            _search(layer, test) for test in element.own_conditions if _is_indexed(layer, test)
        ]
        if searches:
            found = (select(terms.c.rowid).where(terms.c["_terms"].match(s)) for s in searches)
            return _common(map(self._owners, found))
        shapes = self.loader.catalogue.shapes
        own = [n for n in shapes if (shapes[n].layer, shapes[n].kind) == (layer, "annotations")]
        return self._owners(select(parts.c.id).where(among(parts.c.shape_id, own)))

    def _owners(self, found: Select[Any]) -> Candidates:
        """Return the documents that have some parts, unless there are too many of those."""
        connection = self.loader.connection
        counted = select(func.count()).select_from(found.limit(self.too_many).subquery())
        if connection.scalar(counted) == self.too_many:
            return None
        return set(connection.scalars(select(parts.c.document_id).where(parts.c.id.in_(found))))


def _is_indexed(layer: str, condition: Condition) -> bool:
    """Tell whether only values that the index holds can pass."""
    feature = condition.path[-1]
    if condition.operator != "=" or condition.negated or (layer, feature) in index.UNSELECTIVE:
        return False
    values = condition.values if feature == TEXT else condition.equals
    return all(type(value) is str and len(value) <= index.LONGEST for value in values)


def _search(layer: str, condition: Condition) -> str:
    terms = index.hashed(layer, condition.path[-1], list(map(str, condition.values)))
    return " OR ".join(terms.split())


def _common(each: Iterable[Candidates]) -> Candidates:
    known = [numbers for numbers in each if numbers is not None]
    return set.intersection(*known) if known else None
