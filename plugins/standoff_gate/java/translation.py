"""A block of Java as an action, if all that it does is a plain idiom."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from operator import itemgetter
from typing import Any, TypeAlias

from lark import Lark, UnexpectedInput

from standoff import StandoffError
from standoff.patterns import Pattern
from standoff_gate.java.expressions import Expressions, Frame, Value, kind_of
from standoff_gate.java.expressions import UntranslatableError as UntranslatableError
from standoff_rules import Action, RuleMatch

Statement: TypeAlias = Callable[[Frame], bool]
"""A translated statement. It returns True if Java's `return` was reached."""

NOTHING = re.compile(r"\{(?:[\s;]|//[^\n]*+|(?>/\*.*?\*/))*+\}", re.DOTALL)
GENERAL = {"type": "string", "start": "int"}
"""The wider kind that a variable gets if it is assigned again, and so may change its value."""


def is_empty(java: str) -> bool:
    """Tell whether a block has only comments."""
    return bool(NOTHING.fullmatch(java))


class JavaBlock:
    """The translation of a block, or else `UntranslatableError`.

    With a `label`, as in `:who { ... }`, it runs only if that matched, and has `whoAnnots`.
    """

    def __init__(self, java: str, label: str | None, pattern: Pattern, place: str) -> None:
        self._expressions = expressions = Expressions(pattern)
        self.only_removes: list[str] | None = []
        """The labels whose annotations it removes, if that is all that it does."""
        if label is not None:
            expressions.variables[f"{label}Annots"] = expressions.bound(label)
        try:
            tree: Any = _parser().parse(java).children[0]
            self._reassigned = {str(one.children[0]) for one in tree.find_data("assignment")}
            body = self._statement(tree)
        except UnexpectedInput as error:
            line = java.split("\n")[max(error.line, 1) - 1].strip()[:60]
            raise UntranslatableError(f"`{line}`", max(error.line, 1)) from None
        except RecursionError:
            raise UntranslatableError("it nests too deep", 1) from None

        def run(match: RuleMatch) -> None:
            try:
                if label is None or match[label]:
                    body({"": match})
            except (StandoffError, ValueError, TypeError, LookupError, AttributeError) as error:
                text = match.text((match.start, match.end))[:40]
                raise StandoffError(f'{place}: the Java would fail on "{text}": {error}') from None

        if label is not None and set(self.only_removes or ()) != {label}:
            self.only_removes = None
        self.added = expressions.added
        changed = sorted(set[str]().union(*expressions.changed))
        self.action = Action(run, [*expressions.reads], [*dict.fromkeys([*self.added, *changed])])

    def _statement(self, tree: Any) -> Statement:
        if tree.data not in ("block", "declaration", "evaluation"):
            self.only_removes = None
        statement: Statement = getattr(self, f"_{tree.data}")(*tree.children)
        return statement

    def _block(self, *trees: Any) -> Statement:
        outer = self._expressions.variables
        self._expressions.variables = outer.new_child()
        statements = list(map(self._statement, trees))
        self._expressions.variables = outer

        def block(frame: Frame) -> bool:
            for statement in statements:  # noqa: SIM110  (a generator would cost a third more)
                if statement(frame):
                    return True
            return False

        return block

    _body = _block

    def _declaration(self, java_type: Any, name: Any, first: Any) -> Statement:
        value = Value("null", lambda _: None) if first is None else self._expressions.value(first)
        kind = value.kind
        if kind == "null" or kind_of(java_type) == "object":
            kind = kind_of(java_type) or ""
        is_converted = java_type.split()[-1] in ("double", "float", "char")
        if is_converted or not kind or not (value.kind in (kind, "null") or value.fits("value")):
            raise UntranslatableError(f"the type {java_type}", java_type)
        variable = replace(value, kind=kind, of=itemgetter(str(name)))
        if name in self._reassigned:
            variable = Value(GENERAL.get(kind, kind), variable.of, {*value.layers})
        if not (value.kind == "set" and value.text):
            self.only_removes = None
        self._expressions.variables[str(name)] = variable
        return _assigning(str(name), value)

    def _assignment(self, name: Any, sign: Any, tree: Any) -> Statement:
        variable, value = self._expressions.variables.get(name), self._expressions.value(tree)
        if variable is not None and sign == "+=":
            value = self._expressions.operation(variable, sign, value)
        is_variable = variable is not None and variable.kind not in ("all", "doc", "bindings")
        if variable is None or not is_variable or variable.text:
            raise UntranslatableError(f"an assignment to `{name}`", name)
        wanted = "value" if variable.kind == "object" else variable.kind
        if value.kind != "null" and not value.fits(wanted):
            raise UntranslatableError(f"a value of another type for `{name}`", name)
        variable.layers.update(value.layers)
        return _assigning(str(name), value)

    def _evaluation(self, tree: Any) -> Statement:
        evaluate = self._expressions.value(tree).of
        if self.only_removes is not None:
            is_removal = tree.data == "call" and tree.children[1] == "removeAll"
            label = is_removal and self._expressions.value(tree.children[2].children[0]).text
            self.only_removes = [*self.only_removes, label] if label else None

        def evaluation(frame: Frame) -> bool:
            evaluate(frame)
            return False

        return evaluation

    def _branch(self, condition: Any, yes: Any, no: Any) -> Statement:
        test, then = self._expressions.value(condition, "bool").of, self._statement(yes)
        otherwise = self._block() if no is None else self._statement(no)
        return lambda frame: then(frame) if test(frame) else otherwise(frame)

    def _each(self, _: Any, name: Any, collection: Any, tree: Any) -> Statement:
        annotations = self._expressions.value(collection, "many")
        outer, key = self._expressions.variables, str(name)
        item = Value("annotation", itemgetter(key), annotations.layers)
        self._expressions.variables = outer.new_child({key: item})
        body = self._statement(tree)
        self._expressions.variables = outer
        return lambda frame: any(body(frame) for frame[key] in [*annotations.of(frame)])

    def _loop(self, condition: Any, tree: Any) -> Statement:
        """Translate a `while` over an iterator. One that does not advance it is stopped."""
        calls = [call for call in condition.find_data("call") if call.children[1] == "hasNext"]
        if not calls:
            raise UntranslatableError("a `while` that is not over an iterator", condition)
        remaining = self._expressions.value(calls[0].children[0], "iterator").of
        test, body = self._expressions.value(condition, "bool").of, self._statement(tree)

        def loop(frame: Frame) -> bool:
            for _ in range(len(remaining(frame)) + 1):
                if not test(frame):
                    return False
                if body(frame):
                    return True
            raise ValueError("a `while` goes round more often than its iterator has items")

        return loop

    def _attempt(self, tree: Any, *_: Any) -> Statement:
        return self._statement(tree)

    def _leave(self) -> Statement:
        return lambda _: True


def _assigning(name: str, value: Value) -> Statement:
    evaluate = value.of

    def assignment(frame: Frame) -> bool:
        frame[name] = evaluate(frame)
        return False

    return assignment


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        __package__, "grammar.lark", parser="lalr", propagate_positions=True
    )
