"""Java expressions as Python functions, with their kinds checked as they are translated."""

import operator
import re
from collections import ChainMap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from standoff.patterns import Pattern
from standoff_gate.jape.syntax import WORDS, as_text, line_of, unescaped
from standoff_gate.java.library import CALLS, WIDER, Call

Frame: TypeAlias = dict[str, Any]
"""The variables of one firing, and the `RuleMatch` under the empty name."""

COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS |= {"==": operator.eq, "!=": operator.ne}
TYPES = {
    "AnnotationSet": "set",
    "Annotation": "annotation",
    "FeatureMap": "map",
    "Iterator": "iterator",
    "String": "string",
    "Object": "object",
    **dict.fromkeys(["List", "ArrayList"], "list"),
    **dict.fromkeys(["int", "long", "Integer", "Long", "Node"], "int"),
    **dict.fromkeys(["boolean", "Boolean"], "bool"),
}
"""The kind that each Java type stands for."""


class UntranslatableError(Exception):
    """Java that is no plain idiom, at a line of its block."""

    def __init__(self, obstacle: str, at: Any) -> None:
        super().__init__(obstacle)
        self.line = at if isinstance(at, int) else line_of(at)


@dataclass(frozen=True)
class Value:
    """A translated expression. `library` explains the kinds."""

    kind: str
    of: Callable[[Frame], Any]
    layers: set[str] = field(default_factory=set)
    """The layers that its annotations may belong to."""
    text: str = ""
    """The value of a string literal, or the label of a `bindings.get(label)`."""

    def fits(self, parameter: str) -> bool:
        """Tell whether it may be given to a parameter of some kind."""
        return parameter == self.kind or parameter in WIDER.get(self.kind, ())


GIVEN = {
    "inputAS": Value("all", operator.itemgetter("")),
    "outputAS": Value("all", operator.itemgetter("")),
    "annotations": Value("all", operator.itemgetter("")),
    "doc": Value("doc", lambda frame: frame[""].document_text),
    "bindings": Value("bindings", operator.itemgetter("")),
}


def kind_of(java_type: str) -> str | None:
    """Return the kind for a type as it is declared or cast, such as `List<Annotation>`."""
    return TYPES.get(re.findall(r"\w+", java_type.partition("<")[0])[-1])


class Expressions:
    """Translates the expressions of one block, and notes the layers that they touch."""

    def __init__(self, pattern: Pattern) -> None:
        self._pattern = pattern
        self.variables = ChainMap[str, Value]({}, GIVEN)
        self.reads: dict[str, None] = {}
        self.added: dict[str, None] = {}
        self.changed: list[set[str]] = []

    def value(self, tree: Any, wanted: str | None = None) -> Value:
        """Translate an expression, which may have to be of some kind."""
        value: Value = getattr(self, f"_{tree.data}")(*tree.children)
        if wanted and not value.fits(wanted):
            raise UntranslatableError("a value of this type cannot be used here", tree)
        return value

    def bound(self, label: str) -> Value:
        """Translate `bindings.get(label)`, which is null for a label that matched nothing."""
        if label not in self._pattern.parts:
            return Value("set", lambda _: None)
        layers = set(self._pattern.layers_of(label))
        return Value("set", lambda frame: frame[""][label] or None, layers, label)

    def _name(self, name: Any) -> Value:
        if name in WORDS:
            word = WORDS[name]
            return Value("null" if word is None else "bool", lambda _: word)
        if name not in self.variables:
            raise UntranslatableError(f"`{name}`", name)
        return self.variables[name]

    def _field(self, owner: Any, name: Any) -> Value:
        raise UntranslatableError(f"`{self._class(owner) or ''}.{name}`", name)

    def _string(self, quoted: Any) -> Value:
        text = unescaped(quoted)
        return Value("type", lambda _: text, text=text)

    def _number(self, digits: Any) -> Value:
        number = float(digits) if "." in digits else int(digits.rstrip("lL"))
        return Value("object" if "." in digits else "int", lambda _: number)

    def _cast(self, java_type: Any, operand: Any) -> Value:
        value, kind = self.value(operand), kind_of(java_type)
        if value.kind == "object" and kind in ("string", "int", "bool"):
            return replace(value, kind=kind)
        if kind and (value.fits(kind) or (kind, value.kind) == ("map", "features")):
            return value
        raise UntranslatableError(f"the cast {java_type}", java_type)

    def _negation(self, operand: Any) -> Value:
        test = self.value(operand, "bool").of
        return Value("bool", lambda frame: not test(frame))

    def _conditional(self, condition: Any, *options: Any) -> Value:
        test = self.value(condition, "bool").of
        yes, no = (self.value(option, "value") for option in options)
        kind = next((k for k in ("string", "int", "bool") if yes.fits(k) and no.fits(k)), "object")
        return Value(kind, lambda frame: (yes if test(frame) else no).of(frame))

    def _binary(self, left: Any, sign: Any, right: Any) -> Value:
        return self.operation(self.value(left), sign, self.value(right))

    def operation(self, left: Value, sign: Any, right: Value) -> Value:
        """Translate an operator. `==` on strings is refused, since Java compares addresses."""
        one, other, both = left.of, right.of, (left, right)
        if all(side.fits("bool") for side in both) and sign in ("&&", "||"):
            if sign == "&&":
                return Value("bool", lambda frame: one(frame) and other(frame))
            return Value("bool", lambda frame: one(frame) or other(frame))
        is_numeric = all(side.fits("int") for side in both)
        is_identity = "null" in (left.kind, right.kind) or left.kind == right.kind == "bool"
        if (is_numeric and sign in COMPARISONS) or (is_identity and sign in ("==", "!=")):
            compare = COMPARISONS[sign]
            return Value("bool", lambda frame: compare(one(frame), other(frame)))
        if is_numeric and sign in ("+", "+=", "-"):
            combine = operator.sub if sign == "-" else operator.add
            return Value("int", lambda frame: combine(one(frame), other(frame)))
        is_text = any(side.fits("string") for side in both)
        if is_text and sign in ("+", "+=") and all(side.fits("value") for side in both):
            return Value("string", lambda frame: as_text(one(frame)) + as_text(other(frame)))
        raise UntranslatableError(f"`{sign}` on values of these types", sign)

    def _function(self, name: Any, arguments: Any) -> Value:
        return self._applied(f"Utils.{name}", arguments.children, name)

    def _new(self, java_type: Any, arguments: Any) -> Value:
        name = java_type.partition("<")[0].strip().rpartition(".")[2]
        return self._applied(f"new.{name}", arguments.children, java_type)

    def _call(self, receiver: Any, name: Any, arguments: Any) -> Value:
        if owner := self._class(receiver):
            return self._applied(f"{owner}.{name}", arguments.children, name)
        return self._applied(f".{name}", [receiver, *arguments.children], name)

    def _class(self, tree: Any) -> str | None:
        """Return the last word of a dotted name that is no variable, as in `gate.Utils`."""
        if tree.data == "field":
            return str(tree.children[1]) if self._class(tree.children[0]) else None
        is_class = tree.data == "name" and tree.children[0] not in self.variables
        return str(tree.children[0]) if is_class else None

    def _applied(self, name: str, arguments: Sequence[Any], at: Any) -> Value:
        if name not in CALLS:
            raise UntranslatableError(f"`{name.replace('new.', 'new ')}()`", at)
        values = [self.value(argument) for argument in arguments]
        if (name, [value.kind for value in values]) == (".get", ["bindings", "type"]):
            return self.bound(values[1].text)
        for call in CALLS[name]:
            if len(call.parameters) == len(values) and all(
                map(Value.fits, values, call.parameters)
            ):
                function = _calling(call.function, values, name)
                return Value(call.result, function, self._note_effect(call, values))
        raise UntranslatableError(f"`{name.replace('new.', 'new ')}()` with these arguments", at)

    def _note_effect(self, call: Call, values: Sequence[Value]) -> set[str]:
        """Note what a call does to layers, and return those that its result may hold."""
        given = next((value.layers for value in values if value.layers), set())
        named = [v.text for v, kind in zip(values, call.parameters, strict=True) if kind == "type"]
        if call.effect == "changes":
            self.changed.append(values[1 if values[0].kind == "all" else 0].layers)
        elif call.effect in ("adds", "reads"):
            (self.added if call.effect == "adds" else self.reads)[named[0]] = None
        return {named[0]} if call.effect in ("reads", "selects") else given


def _calling(
    function: Callable[..., Any], values: Sequence[Value], name: str
) -> Callable[[Frame], Any]:
    arguments = [value.of for value in values]
    if not name.startswith("."):
        return lambda frame: function(*[argument(frame) for argument in arguments])
    first, *rest = arguments

    def method(frame: Frame) -> Any:
        if (receiver := first(frame)) is None:
            raise ValueError(f"`{name}()` is called on null")
        return function(receiver, *[argument(frame) for argument in rest])

    return method
