"""The left-hand side of a rule, as a pattern of the matcher."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from lark import Token

from standoff import StandoffError, suggest
from standoff.patterns import Chain, Choice, Element, Named, Node, Related, Repeat, Together
from standoff_gate.jape.comparisons import META_PROPERTIES, Comparison
from standoff_gate.jape.syntax import JapeError, name_of
from standoff_gate.jape.templates import Templates

MAX_SIZE, MAX_DEPTH = 5000, 100
"""The most constraints in a rule, with its macros and ranges written out, and its most levels."""

REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
CONTEXTS: dict[str, tuple[Any, bool]] = {
    "contains": ("containing", False),
    "notContains": ("containing", True),
    "within": ("within", False),
    "notWithin": ("within", True),
}
NEVER = Comparison(("",), "=", ())
"""A test that no annotation passes."""


@dataclass(frozen=True)
class Macro:
    """The parse tree of a macro, with the macros that were defined before it."""

    body: Any
    earlier: Mapping[str, "Macro"]
    templates: Templates
    file: str

    @property
    def is_pattern(self) -> bool:
        """Whether it stands for a pattern, and not for an action."""
        return bool(self.body.data == "choice")


def macro_named(name: Token, macros: Mapping[str, Macro], is_pattern: bool) -> Macro:
    """Find a macro for one side of a rule."""
    if name not in macros:
        raise JapeError(f'there is no macro "{name}".{suggest(name, macros)}', name)
    if macros[name].is_pattern != is_pattern:
        raise JapeError(f'macro "{name}" is no {"pattern" if is_pattern else "action"}', name)
    return macros[name]


class LeftSides:
    """Translates the patterns of one phase. What a constraint means depends on its `Input`."""

    def __init__(self, visible: Sequence[str], groups_negations: bool = True) -> None:
        self._visible, self._groups_negations = visible, groups_negations
        self._expanded: dict[int, Node] = {}
        self.unseen: list[str] = []

    def pattern(self, written: Any, macros: Mapping[str, Macro], templates: Templates) -> Node:
        """Translate the parse tree of alternatives."""
        chains = [
            _group(Chain, [self._item(item, macros, templates) for item in chain.children])
            for chain in written.children
        ]
        return _bounded(_group(Choice, _merged(chains)), written)

    def _item(self, item: Any, macros: Mapping[str, Macro], templates: Templates) -> Node:
        atom, repeat, label = item.children
        if not isinstance(atom, Token):
            is_group = atom.data == "choice"
            node = (
                self.pattern(atom, macros, templates) if is_group else self._place(atom, templates)
            )
        elif atom.type == "STRING":
            word = Comparison.of("string", False, "==", name_of(atom))
            node = Element("Token", (word if self._sees("Token") else NEVER,))
        else:
            macro = macro_named(atom, macros, is_pattern=True)
            if id(macro) not in self._expanded:
                self._expanded[id(macro)] = self.pattern(macro.body, macro.earlier, macro.templates)
            node = self._expanded[id(macro)]
        if repeat is not None:
            node = Repeat(node, *REPEATS[repeat] if isinstance(repeat, Token) else _range(repeat))
        return _bounded(node if label is None else Named(node, name_of(label)), item)

    def _place(self, place: Any, templates: Templates) -> Node:
        """Translate `{A, B.f == 1, !C}`. The constraints on one type are on one annotation."""
        groups: dict[tuple[str, bool, int], list[Any]] = {}
        for number, constraint in enumerate(place.children):
            no, name, test = constraint.children
            apart = number if no and not self._groups_negations else 0
            groups.setdefault((name_of(name), bool(no), apart), []).append(test)
        wanted, barred = list[Node](), list[Node]()
        for (layer, negated, _), tests in groups.items():
            node = _annotation(layer, tests, templates)
            if self._sees(layer):
                (barred if negated else wanted).append(node)
            elif not negated:
                wanted.append(Element(layer, (NEVER,)))
        wanted = wanted or [_group(Choice, [Element(layer, ()) for layer in self._visible])]
        node = reduce(lambda body, other: Together(body, "&", False, other), wanted)
        return reduce(lambda body, other: Together(body, "&", True, other), barred, node)

    def _sees(self, layer: str) -> bool:
        """Tell whether the phase sees a type, and note it in `unseen` if not."""
        if layer not in self._visible:
            self.unseen.append(layer)
        return layer in self._visible


def _annotation(layer: str, tests: list[Any], templates: Templates, inner: bool = False) -> Node:
    """Translate the tests of one annotation. An `inner` one is the right side of an operator."""
    comparisons, contexts = [], []
    for test in filter(None, tests):
        if test.data != "context_test":
            comparisons.append(_comparison(test, templates))
            continue
        word, other = test.children
        if word not in CONTEXTS:
            raise JapeError(f'there is no operator "{word}".{suggest(word, CONTEXTS)}', word)
        constraints = other.children if other.data == "place" else [other]
        types = {name_of(constraint.children[1]) for constraint in constraints}
        if len(types) > 1 or any(constraint.children[0] for constraint in constraints):
            raise JapeError(f'what follows "{word}" must be one type, without "!"', word)
        (kind,), (relation, negated) = types, CONTEXTS[word]
        context = _annotation(kind, [one.children[2] for one in constraints], templates, True)
        if not inner or kind == layer:
            contexts.append((relation, negated, context))
        elif not negated:  # GATE gives a nested operator only annotations of this type to search
            comparisons.append(NEVER)
    element: Node = Element(layer, tuple(comparisons))
    return reduce(lambda body, context: Related(body, *context), contexts, element)


def _comparison(test: Any, templates: Templates) -> Comparison:
    name, sign, value = test.children
    is_meta = test.data == "meta_test"
    if is_meta:
        check_meta_property(name)
    value = templates.value(value)
    try:
        return Comparison.of(name_of(name), is_meta, str(sign), value)
    except StandoffError as error:
        raise JapeError(str(error), sign) from None


def check_meta_property(name: Token) -> None:
    """Refuse what follows `@`, unless it is one of GATE's own."""
    if name not in META_PROPERTIES:
        hint = suggest(name, META_PROPERTIES)
        raise JapeError(f'there is no meta-property "{name}".{hint}', name)


def _range(written: Any) -> tuple[int, int]:
    least, most = written.children[0], written.children[-1]
    if not all(count.isdecimal() and len(count) < 10 for count in (least, most)):
        raise JapeError("write a range as [3] or [1,3]", written)
    if int(most) < max(int(least), 1):
        raise JapeError(f"the upper count must be at least {max(int(least), 1)}", written)
    return int(least), int(most)


def _group(kind: type[Chain | Choice], items: Sequence[Node]) -> Node:
    return items[0] if len(items) == 1 else kind(tuple(items))


def _merged(options: Sequence[Node]) -> list[Node]:
    """Turn adjacent choices of one feature's value into one test, which is faster.

    An example is `{Token.string == "a"} | {Token.string == "b"}`.
    """
    merged: list[Node] = []
    for option in options:
        match merged[-1:], option:
            case [Element(layer, (Comparison(path, "=", values, False) as test,))], Element(
                next_layer, (Comparison(next_path, "=", more, False),)
            ) if (layer, path) == (next_layer, next_path) and {*values}.isdisjoint(more):
                merged[-1] = Element(layer, (replace(test, values=values + more),))
            case _:
                merged.append(option)
    return merged


def _bounded(node: Node, at: Any) -> Node:
    if node.depth > MAX_DEPTH:
        raise JapeError(f"a pattern may nest at most {MAX_DEPTH} deep", at)
    if node.size > MAX_SIZE:
        raise JapeError(
            f"a pattern may have at most {MAX_SIZE:,} constraints, with its macros and ranges "
            "written out. Use * or + for a long run.",
            at,
        )
    return node
