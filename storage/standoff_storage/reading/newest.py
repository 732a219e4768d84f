"""What a layer's name means where several pipelines have given a document that layer.

A *source* is the parts that one pipeline points at. Of each layer, the rows come from the newest
source that has the features asked for. Any source with the very same rows adds its features.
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


class Source:
    """Some parts by layer, each layer's rows before its added features."""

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


Choice: TypeAlias = list[tuple[StoredPart, Source]]
"""The parts of one layer: its rows first, and then added features from newest to oldest."""


def choose(sources: Sequence[Source], wanted: Features, first_wins: bool) -> dict[str, Choice]:
    """Choose each layer's parts. With `first_wins`, the first source has the rows of its layers."""
    chosen = {}
    for layer in dict.fromkeys(name for source in reversed(sources) for name in source.layers):
        rivals = _rivals(sources, layer)
        options = [each for rows, each in rivals.items() if rows is not None] or [rivals[None]]
        asked = wanted.get(layer, NOTHING) - {ANY}
        if len(options) > 1 and asked and not (first_wins and sources[0].rows_of(layer)):
            options.sort(key=lambda choice: -len(asked & _features(choice)))
        chosen[layer] = options[0]
    return chosen


def shown_parts(sources: Sequence[Source]) -> Iterator[int]:
    """Yield the parts that the SQL views show, in which no feature may come twice."""
    for choice in choose(sources, {}, False).values():
        taken: set[str] = set()
        for part, _ in choice:
            if taken.isdisjoint(part.shape.features):
                taken.update(part.shape.features)
                yield part.number


def for_search(
    sources: Sequence[Source], wanted: Features, first_wins: bool
) -> dict[str, list[StoredPart]]:
    """Choose parts for a pattern. References lead into the rows that they were made from."""
    chosen = choose(sources, wanted, first_wins)
    fixed = set(sources[0].layers) if first_wins else set()
    while stray := next(_strays(chosen, wanted), None):
        part, source, target = stray
        if target in fixed:  # two results need different rows of it, so one is left out
            choice = chosen[part.shape.layer]
            if part is choice[0][0]:
                del chosen[part.shape.layer]
            else:
                choice.remove((part, source))
        else:
            chosen[target] = _rivals(sources, target)[source.rows_of(target)]
            fixed.add(target)
    return {layer: _oldest_first(choice) for layer, choice in chosen.items()}


def for_document(
    sources: Sequence[Source], wanted: Features, first_wins: bool, parts: Mapping[int, Part]
) -> list[Part]:
    """Choose among `parts`. Older rows that references lead into come too, as `Token@NAME`."""
    chosen = choose(sources, wanted, first_wins)
    queue = [(layer, pair) for layer, c in chosen.items() for pair in (c[0], *c[:0:-1])]
    aliases: dict[int | None, str] = {}
    decoded = []
    for name, (stored, source) in queue:
        part, names = parts[stored.number], {}
        for target in _targets(part) & others if (others := _other_rows(chosen, source)) else ():
            if (rows := source.rows_of(target)) not in aliases:
                alias = f"{target}@{source.name}"
                aliases[rows] = alias + "'" * sum(a.startswith(alias) for a in aliases.values())
                queue += [(aliases[rows], (each, source)) for each in source.layers[target]]
            names[target] = aliases[rows]
        decoded.append(_renamed(part, name, names))
    return decoded


def _rivals(sources: Sequence[Source], layer: str) -> dict[int | None, Choice]:
    """Gather a layer's parts by the rows that they belong to, newest first."""
    rivals: dict[int | None, Choice] = {}
    for source in sources:
        if parts := source.layers.get(layer):
            if (choice := rivals.get(rows := source.rows_of(layer))) is None:
                rivals[rows] = [(part, source) for part in parts]
            else:
                have = _features(choice)
                choice += [(p, source) for p in parts if not have.issuperset(p.shape.features)]
    return rivals


def _features(choice: Choice) -> set[str]:
    return {name for part, _ in choice for name in part.shape.features}


def _oldest_first(choice: Choice) -> list[StoredPart]:
    return [part for part, _ in (choice[0], *choice[:0:-1])]


def _other_rows(chosen: dict[str, Choice], source: Source) -> set[str]:
    """Name the layers of which a source has rows that were not chosen."""
    return {
        layer
        for layer in source.layers
        if layer in chosen and source.rows_of(layer) not in (None, chosen[layer][0][0].number)
    }


def _strays(
    chosen: dict[str, Choice], wanted: Features
) -> Iterator[tuple[StoredPart, Source, str]]:
    """Yield each chosen part that refers to rows that were not chosen, with their layer."""
    for part, source in (pair for choice in chosen.values() for pair in choice):
        may_refer = wanted[part.shape.layer] and (part.shape.packed or REF_KEY in part.data)
        if may_refer and (others := _other_rows(chosen, source)):
            for target in sorted(_targets(decode(*part[:3], wanted[part.shape.layer])) & others):
                yield part, source, target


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
    def renamed(ref: Ref) -> Ref:
        return ref._replace(layer=targets.get(ref.layer, ref.layer))

    part = part.redirected(renamed) if targets else part
    return part if name == part.layer else replace(part, layer=name)
