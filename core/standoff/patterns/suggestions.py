"""What a pattern that found nothing may have meant."""

from collections.abc import Callable, Iterator

from standoff.errors import suggest
from standoff.patterns import tree
from standoff.patterns.conditions import TEXT
from standoff.patterns.hits import Hits
from standoff.patterns.parsed import ParsedPattern

FEW_VALUES = 100
"""A feature with no more values is a set of labels, so a value that is missing is likely a slip.

With more, as for lemmas, only a difference of case is pointed out.
"""


def mistyped_values(pattern: ParsedPattern, search: Callable[[str], Hits]) -> Iterator[str]:
    """Yield a sentence for each value that is tested with `=` and that no annotation has."""
    nodes = pattern.tree.walk()
    roles = {role for node in nodes if isinstance(node, tree.Dependency) for role in node.labels}
    for (layer, feature), values in _tested(pattern).items():
        quoted = layer.replace("\\", "\\\\").replace('"', '\\"')
        counts = search(f'"{quoted}"').count_by(f"features.{feature}")
        present = {value for value in counts if type(value) is str and not value.startswith("[")}
        for value in sorted(values - present):
            similar = {other for other in present if other.casefold() == value.casefold()}
            hint = suggest(value, present if len(present) <= FEW_VALUES else similar)
            if feature == "dep" and value in roles:
                hint += f' A preposition goes in quotes: with "{value}".'
            if hint:
                yield f'No {layer} has {feature}="{value}".{hint}'


def _tested(pattern: ParsedPattern) -> dict[tuple[str, str], set[str]]:
    tested: dict[tuple[str, str], set[str]] = {}
    for node in pattern.tree.walk():
        if isinstance(node, tree.Dependency) and node.labels:
            tested.setdefault((node.token_layer, "dep"), set()).update(node.labels)
        elif isinstance(node, tree.Element):
            for test in node.own_conditions:
                if test.operator == "=" and not test.negated and test.path[-1] != TEXT:
                    values = filter(None, test.values)
                    tested.setdefault((node.layer, test.path[-1]), set()).update(values)
    return tested
