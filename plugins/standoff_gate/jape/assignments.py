"""Right-hand sides such as `:who.Person = {rule = Name, gender = :who.Lookup.minorType}`."""

from collections.abc import Callable
from typing import Any, TypeAlias

from lark import Token

from standoff import suggest
from standoff.patterns import WHOLE, Named, Pattern
from standoff_gate.jape.comparisons import META_PROPERTIES
from standoff_gate.jape.left_side import check_meta_property
from standoff_gate.jape.syntax import JapeError, name_of
from standoff_gate.jape.templates import Templates
from standoff_rules import Action, MatchedAnnotation, RuleMatch, Write

Features: TypeAlias = Callable[[RuleMatch], dict[str, Any]]
"""One item between the braces, as the features that it sets for a match."""


def label_of(token: Token, pattern: Pattern, at: Token | None = None) -> str:
    """Read a label that the pattern must have. `at` is where to point, if it is in another file."""
    if (label := name_of(token)) not in pattern.parts:
        raise JapeError(
            f'its pattern has no label "{label}".{suggest(label, pattern.parts)}', at or token
        )
    return label


def constant_write(assignment: Any, pattern: Pattern, templates: Templates) -> Write | None:
    """Translate an assignment whose features are all constants, which needs no function."""
    label, layer, *items = assignment.children
    if any(item.data != "constant" for item in items):
        return None
    constants = {name_of(item.children[0]): templates.value(item.children[1]) for item in items}
    part, node = label_of(label, pattern), pattern.tree
    while isinstance(node, Named) and node.name != part:
        node = node.body
    return Write(name_of(layer), [WHOLE if isinstance(node, Named) else part], constants)


def assigning_action(assignment: Any, pattern: Pattern, templates: Templates) -> Action:
    """Translate any assignment. Its features are set from left to right."""
    label, kind, *items = assignment.children
    part, layer = label_of(label, pattern), name_of(kind)
    sources = [_features(item, pattern, templates) for item in items]

    def assign(match: RuleMatch) -> None:
        features: dict[str, Any] = {}
        for source in sources:
            features |= source(match)
        match.add_sharing(layer, part, features)

    return Action(assign, writes=[layer])


def _features(item: Any, pattern: Pattern, templates: Templates) -> Features:
    if item.data == "constant":
        constant = {name_of(item.children[0]): templates.value(item.children[1])}
        return lambda _: constant
    if item.data == "copy_all":
        bound = _bound(*item.children, pattern=pattern)
        return lambda match: next((one.features for one in bound(match)), {})
    target, label, kind, source = item.children
    name, feature, bound = name_of(target), name_of(source), _bound(label, kind, pattern=pattern)
    if item.data == "copy":
        return lambda match: next(
            ({name: one[feature]} for one in bound(match) if one[feature] is not None), {}
        )
    check_meta_property(source)

    def meta_property(match: RuleMatch) -> dict[str, Any]:
        found = bound(match)[: 1 if kind else None]
        return {name: META_PROPERTIES[feature](match.text(found))} if found else {}

    return meta_property


def _bound(
    label: Token, kind: Token | None, *, pattern: Pattern
) -> Callable[[RuleMatch], list[MatchedAnnotation]]:
    """Return what gives the annotations of a label, or those of them that have one type."""
    part, layer = label_of(label, pattern), None if kind is None else name_of(kind)
    return lambda match: [one for one in match[part] if layer in (None, one.layer)]
