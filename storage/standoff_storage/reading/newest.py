"""What a layer's name means where several pipelines have given a document that layer.

The rows come from the newest pipeline that has the features asked for. Any other pipeline with the
very same rows adds its features. Say that A gave `Token` the feature `pos`, and then B ran, with no
`pos`. If both have the same tokens, `Token` has all their features. If they do not, `Token` means
B's tokens, and `Token.pos` means A's.

The functions take `results`, each pipeline's parts, newest first. With `in_cluster`, the first are
those that a cluster was made from. Its results go by their ordinals, so those rows always win.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from standoff.model.columns import Coded, Links, Plain
from standoff.model.part import Part
from standoff.model.scope import ANY, Features
from standoff.model.values import REF_KEY, Ref, map_refs
from standoff_storage.codec.encoding import Shape, decode

NOTHING = frozenset[str]()


class StoredPart(NamedTuple):
    """A part as its row holds it."""

    shape: Shape
    size: int
    data: Any
    number: int


class PipelineParts:
    """The parts that one pipeline points at, by layer: the rows first, and then added features."""

    __slots__ = ("layers", "name")

    def __init__(self, name: str, parts: Sequence[StoredPart]) -> None:
        self.name = name
        self.layers: dict[str, list[StoredPart]] = {}
        for part in parts:
            self.layers.setdefault(part.shape.layer, []).append(part)

    def rows_of(self, layer: str) -> int | None:
        """Return the number of the part that has a layer's rows."""
        parts = self.layers.get(layer)
        return parts[0].number if parts and parts[0].shape.kind != "features" else None


Choice: TypeAlias = list[tuple[StoredPart, PipelineParts]]
"""The parts of one layer: its rows first, and then added features from newest to oldest."""


def choose(
    results: Sequence[PipelineParts], wanted: Features, in_cluster: bool
) -> dict[str, Choice]:
    """Choose each layer's parts."""
    chosen = {}
    for layer in dict.fromkeys(name for origin in reversed(results) for name in origin.layers):
        rivals = _rivals(results, layer)
        options = [each for rows, each in rivals.items() if rows is not None] or [rivals[None]]
        asked = wanted.get(layer, NOTHING) - {ANY}
        if len(options) > 1 and asked and not (in_cluster and results[0].rows_of(layer)):
            options.sort(key=lambda choice: -len(asked & _features(choice)))
        chosen[layer] = options[0]
    return chosen


def shown_parts(results: Sequence[PipelineParts]) -> Iterator[int]:
    """Yield the parts that the SQL views show, in which no feature may come twice."""
    for choice in choose(results, {}, False).values():
        taken: set[str] = set()
        for part, _ in choice:
            if taken.isdisjoint(part.shape.features):
                taken.update(part.shape.features)
                yield part.number


def for_search(
    results: Sequence[PipelineParts], wanted: Features, in_cluster: bool
) -> dict[str, list[StoredPart]]:
    """Choose parts for a pattern.

    A reference is an ordinal, so it only makes sense among the rows that it was made from. If a
    chosen part refers to a layer, its own pipeline's rows of that layer are taken, not the newest.
    """
    chosen = choose(results, wanted, in_cluster)
    fixed = set(results[0].layers) if in_cluster else set()
    while dangling := next(_dangling(chosen, wanted), None):
        part, origin, target = dangling
        if target in fixed:  # two results need different rows of it, so one is left out
            choice = chosen[part.shape.layer]
            if part is choice[0][0]:
                del chosen[part.shape.layer]
            else:
                choice.remove((part, origin))
        else:
            chosen[target] = _rivals(results, target)[origin.rows_of(target)]
            fixed.add(target)
    return {layer: _oldest_first(choice) for layer, choice in chosen.items()}


def for_document(
    results: Sequence[PipelineParts], wanted: Features, in_cluster: bool, parts: Mapping[int, Part]
) -> list[Part]:
    """Choose among some decoded `parts`, for a document that is loaded.

    If a chosen part refers to rows that were not chosen, those come too, as a layer with a name
    such as `Token@annotate`, and the references are pointed there.
    """
    chosen = choose(results, wanted, in_cluster)
    queue = [(layer, pair) for layer, c in chosen.items() for pair in (c[0], *c[:0:-1])]
    aliases: dict[int | None, str] = {}
    decoded = []
    for name, (stored, origin) in queue:
        part, names = parts[stored.number], {}
        for target in _targets(part) & others if (others := _other_rows(chosen, origin)) else ():
            if (rows := origin.rows_of(target)) not in aliases:
                alias = f"{target}@{origin.name}"
                aliases[rows] = alias + "'" * sum(a.startswith(alias) for a in aliases.values())
                queue += [(aliases[rows], (each, origin)) for each in origin.layers[target]]
            names[target] = aliases[rows]
        decoded.append(_renamed(part, name, names))
    return decoded


def _rivals(results: Sequence[PipelineParts], layer: str) -> dict[int | None, Choice]:
    """Gather a layer's parts by the rows that they belong to, newest first."""
    rivals: dict[int | None, Choice] = {}
    for origin in results:
        if parts := origin.layers.get(layer):
            if (choice := rivals.get(rows := origin.rows_of(layer))) is None:
                rivals[rows] = [(part, origin) for part in parts]
            else:
                have = _features(choice)
                choice += [(p, origin) for p in parts if not have.issuperset(p.shape.features)]
    return rivals


def _features(choice: Choice) -> set[str]:
    return {name for part, _ in choice for name in part.shape.features}


def _oldest_first(choice: Choice) -> list[StoredPart]:
    return [part for part, _ in (choice[0], *choice[:0:-1])]


def _other_rows(chosen: dict[str, Choice], origin: PipelineParts) -> set[str]:
    """Name the layers of which a pipeline has rows that were not chosen."""
    return {
        layer
        for layer in origin.layers
        if layer in chosen and origin.rows_of(layer) not in (None, chosen[layer][0][0].number)
    }


def _dangling(
    chosen: dict[str, Choice], wanted: Features
) -> Iterator[tuple[StoredPart, PipelineParts, str]]:
    """Yield each chosen part that refers to rows that were not chosen, with their layer."""
    for part, origin in (pair for choice in chosen.values() for pair in choice):
        may_refer = wanted[part.shape.layer] and (part.shape.packed or REF_KEY in part.data)
        if may_refer and (others := _other_rows(chosen, origin)):
            for target in sorted(_targets(decode(*part[:3], wanted[part.shape.layer])) & others):
                yield part, origin, target


def _targets(part: Part) -> set[str]:
    """Name the layers that a part refers to."""
    found: set[str] = set()
    for column in part.columns.values():
        if isinstance(column, Links):
            found.add(column.layer)
        elif isinstance(column, Coded | Plain):
            values = column.vocabulary if isinstance(column, Coded) else column.values
            map_refs(list(values), lambda ref: found.add(ref.layer))
    return found


def _renamed(part: Part, name: str, targets: dict[str, str]) -> Part:
    """Give a part's layer another name, and also the layers that it refers to."""

    def renamed(ref: Ref) -> Ref:
        return ref._replace(layer=targets.get(ref.layer, ref.layer))

    part = part.redirected(renamed) if targets else part
    return part if name == part.layer else replace(part, layer=name)
