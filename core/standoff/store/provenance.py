"""What made a result, and the results that one pipeline has of one document."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from standoff.model.scope import Scope

LAYOUT = "Layout"
"""The set of layers that a reader derives from a file's form, such as pages and table cells."""

Applied: TypeAlias = Mapping[str, Sequence[int]]
"""For each corrected layer, the numbers of the corrections that steps saw."""


@dataclass(frozen=True, eq=False)
class Provenance:
    """A step as it was configured when it ran."""

    key: str
    """A digest of its code, parameters and files, and of the keys of the steps that fed it."""
    needs: Sequence[str]
    """The keys of the steps that fed it."""
    pipeline: str
    home: str
    """The path of the pipeline's file, or its name if it is installed."""
    step: str
    processor: str
    version: str
    parameters: dict[str, Any]
    scope: Scope
    expensive: bool


@dataclass(slots=True)
class Results:
    """The stored results that one pipeline points at, for one document."""

    steps: tuple[Provenance, ...]
    parts: Sequence[Sequence[int]]
    """The numbers of each step's stored parts. Equal parts of a document have one number."""
    applied: Applied
    pipeline: str = ""
    home: str = ""
    in_cluster: bool = False
    """Whether these are the results that a cluster was made from, rather than the latest."""

    def by_key(self) -> dict[str, Sequence[int]]:
        """Return each step's parts, by its key."""
        return {step.key: parts for step, parts in zip(self.steps, self.parts, strict=True)}

    def without_readers_of(self, layers: Collection[str]) -> "Results":
        """Leave out the results that were made from some layers, directly or not."""
        stale = readers_of(layers, self.steps)
        kept = [place for place, step in enumerate(self.steps) if step not in stale]
        steps, parts = tuple(self.steps[at] for at in kept), [self.parts[at] for at in kept]
        return replace(self, steps=steps, parts=parts)


def readers_of(layers: Collection[str], steps: Sequence[Provenance]) -> list[Provenance]:
    """List the steps that read some layers, and all that were derived from those."""
    direct = (step for step in steps if any(layer in step.scope.reads for layer in layers))
    return with_dependants(direct, steps)


def with_dependants(stale: Iterable[Provenance], steps: Sequence[Provenance]) -> list[Provenance]:
    """Add to some steps all those that were derived from them."""
    found = list(stale)
    for step in found:
        found += [other for other in steps if step.key in other.needs and other not in found]
    return found


def differing_layers(first: Applied, second: Applied) -> set[str]:
    """Name the layers that do not have the same corrections in both."""
    return {layer for layer in {*first, *second} if first.get(layer) != second.get(layer)}


def annotation_set(layer: str) -> str | None:
    """Name the set of imported annotations that a layer is in: `Key` for `Key/Person`.

    Such layers are someone's work, so no run deletes them. `Layout/` layers and those in no set
    give None, since a reader or a step can make them again.
    """
    name, slash, _ = layer.partition("/")
    return name if slash and name != LAYOUT else None
