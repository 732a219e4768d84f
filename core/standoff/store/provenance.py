"""What made a result."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from standoff.model.scope import Scope


@dataclass(frozen=True, eq=False)
class Provenance:
    """A step as it was configured when it ran."""

    key: str
    """A digest of its code, parameters and files, and of the keys of the steps that fed it."""
    needs: Sequence[str]
    """The keys of the steps that fed it."""
    pipeline: str
    home: str
    """The pipeline's built-in name or file, which tells two of one name apart."""
    step: str
    processor: str
    version: str
    parameters: dict[str, Any]
    scope: Scope
    expensive: bool


def with_dependants(stale: Iterable[Provenance], held: Sequence[Provenance]) -> list[Provenance]:
    """Add to some results all those that were derived from them."""
    found = list(stale)
    for result in found:
        found += [other for other in held if result.key in other.needs and other not in found]
    return found
