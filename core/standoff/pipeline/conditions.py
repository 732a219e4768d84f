"""The `when` of a step."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.language import checked_language
from standoff.model.values import spelling


@dataclass(frozen=True, slots=True)
class Condition:
    """A metadata key must have one of some values, or none of them. None stands for unset."""

    key: str
    values: frozenset[str | None]
    negated: bool = False

    @classmethod
    def of(cls, key: str, wanted: Any) -> "Condition":
        """Read a value, a list of values, or either under `not`."""
        negated = isinstance(wanted, dict)
        listed = wanted["not"] if negated else wanted
        values = listed if isinstance(listed, list) else [listed]
        if key == "language" and wanted != "supported":
            values = [value if value is None else checked_language(value) for value in values]
        return cls(key, frozenset(map(spelling, values)), negated)

    def __str__(self) -> str:
        values = " or ".join(sorted("unset" if value is None else value for value in self.values))
        return f"{self.key} is {'not ' * self.negated}{values}"

    def holds(self, subject: Document | Cluster, cluster: Cluster | None = None) -> bool:
        """Test a subject's metadata, or else that of the cluster that it is in."""
        value = subject.language if self.key == "language" else subject.metadata.get(self.key)
        if value is None and cluster is not None:
            value = cluster.metadata.get(self.key)
        return (spelling(value) in self.values) != self.negated

    def excludes(self, other: "Condition") -> bool:
        """Tell whether the two can never both hold."""
        if self.key != other.key or (self.negated and other.negated):
            return False
        if self.negated == other.negated:
            return self.values.isdisjoint(other.values)
        return other.values <= self.values if self.negated else self.values <= other.values


SUPPORTED = Condition("language", frozenset({"supported"}))
"""`when: {language: supported}`, which `Step` replaces by the languages that it declares."""


def exclusive(first: Iterable[Condition], second: Iterable[Condition]) -> bool:
    """Tell whether two steps can never both apply."""
    return any(one.excludes(other) for one in first for other in second)
