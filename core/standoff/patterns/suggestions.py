"""What a pattern that found nothing may have meant."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any, TypeAlias

from standoff.errors import suggest
from standoff.model.values import REF_KEY
from standoff.patterns import tree
from standoff.patterns.conditions import TEXT, Condition
from standoff.patterns.hits import Hits
from standoff.patterns.parsed import ParsedPattern

Find: TypeAlias = Callable[[tree.Node], Hits]

SAMPLE = 5000
"""The annotations of a layer that are read to learn what its values look like."""

FEW_VALUES = 100
"""A feature with no more values is a set of labels, so the nearest one is worth offering."""

MAX_CHECKED = 10
"""The most values that are looked up, since each takes a search of its own."""

WILDCARDS = re.compile(r"\w\.?[*|]|\w\.\+|^[\^*]\w|^/.+/$")


def mistyped_values(pattern: ParsedPattern, find: Find) -> Iterator[str]:
    """Yield a sentence for each value that is tested with `=`, is absent, and looks like a slip."""
    nodes = pattern.tree.walk()
    roles = {role for node in nodes if isinstance(node, tree.Dependency) for role in node.labels}
    sample = cache(lambda layer: _sample(find(tree.Element(layer, ()))))

    def first(layer: str, feature: str, *values: str) -> Any:
        """Return the first of some values that an annotation has, or None."""
        hits = find(tree.Element(layer, (Condition((feature,), "=", values),)))
        return next(hits.rows([f"features.{feature}"]), [None])[0]

    for layer, feature, value in islice(dict.fromkeys(_tested(pattern)), MAX_CHECKED):
        if first(layer, feature, value) is not None:
            continue
        other_case = first(layer, feature, value.lower(), value.upper(), value.title())
        if type(other_case) is str:
            hint = f' Did you mean "{other_case}"?'
        elif feature == "dep" and value in roles:
            hint = suggest(value, sample(layer)[feature])
            hint += f' A preposition goes in quotes: with "{value}".'
        else:
            hint = _hint(layer, feature, value, sample(layer))
        if hint:
            yield f'No {layer} has {feature}="{value}".{hint}'


def _hint(layer: str, feature: str, value: str, sample: Mapping[str, set[str]]) -> str:
    if REF_KEY in sample[feature]:
        return f" It is a reference; follow it with a dot, as in {feature}.text={value}."
    if WILDCARDS.search(value):
        return f' A regular expression follows ~, as in {feature}~"^(re|un)".'
    if layer.endswith("Token") and len(words := value.split()) > 1:
        tokens = " ".join(f'{layer}[{feature}="{word}"]' for word in words)
        return f" Each word is a token: {tokens}."
    if other := next((name for name, values in sample.items() if value in values), None):
        return f' Did you mean {other}="{value}"?'
    return suggest(value, sample[feature]) if len(sample[feature]) <= FEW_VALUES else ""


def _sample(hits: Hits) -> Mapping[str, set[str]]:
    """Gather the strings that each feature has in the first hits. `REF_KEY` marks a reference."""
    values = defaultdict[str, set[str]](set)
    for hit in islice(hits, SAMPLE):
        for name, value in {TEXT: hit.text, **hit.features}.items():
            if type(value) is str:
                values[name].add(value)
            elif type(value) is dict and REF_KEY in value:
                values[name].add(REF_KEY)
    return values


def _tested(pattern: ParsedPattern) -> Iterator[tuple[str, str, str]]:
    """Yield the layer, feature and value of each test with `=`, a dependency label's too."""
    for node in pattern.tree.walk():
        if isinstance(node, tree.Dependency):
            yield from ((node.token_layer, "dep", label) for label in node.labels)
        elif isinstance(node, tree.Element):
            for test in node.own_conditions:
                if test.operator == "=" and not test.negated:
                    yield from ((node.layer, test.path[-1], one) for one in test.values if one)
