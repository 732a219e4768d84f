"""From the text of a pattern to its tree, with errors that point at their place."""

import re
from collections.abc import Mapping
from difflib import get_close_matches
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive, v_args

from standoff.errors import StandoffError, suggest
from standoff.patterns import tree
from standoff.patterns.conditions import Condition
from standoff.patterns.hints import syntax_hint

MAX_SIZE = 500
"""The most elements in a pattern, with its macros and counted repetitions written out."""

MAX_LOOP = 100
"""The most elements under one `*` or `+`, written out likewise.

The matcher may have to run a loop in plain Python, at a cost for each element and each token.
"""

MAX_DEPTH = 50
REPEATS = {"?": (0, 1), "*": (0, None), "+": (1, None)}
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", '"': '"', "'": "'"}
EXCERPT = 60


class PatternError(StandoffError):
    """A pattern that cannot be read. The message shows the place."""

    def __init__(self, reason: str, text: str = "", position: int | None = None) -> None:
        self.reason, self.position = reason, position
        if position is not None:
            before = text[max(0, position - EXCERPT) : position]
            line = re.sub(r"\s", " ", before + text[position : position + EXCERPT])
            reason += f"\n  {line}\n  {' ' * len(before)}^"
        super().__init__(reason)


def parse(text: str, macros: Mapping[str, tree.Node]) -> tree.Node:
    """Read a pattern, in which `$NAME` stands for a macro."""
    parser: Any = _parser().parse_interactive(text)
    try:
        parsed = parser.resume_parse()
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(text.rstrip()) if at_end else error.pos_in_stream or 0
        raise PatternError(syntax_hint(text, position, parser.accepts()), text, position) from None
    try:
        return _Builder(text, macros).transform(parsed)
    except VisitError as error:
        raise error.orig_exc from None


def place_of(name: str, text: str) -> int | None:
    """Find where a valid pattern first names a layer or feature, unless a macro hides it."""
    tokens = _parser().parse_interactive(text).iter_parse()
    names = (token for token in tokens if token.type != "WORD")
    return next((token.start_pos for token in names if _unquoted(token) == name), None)


@cache
def _parser() -> Lark:
    return Lark.open_from_package(__package__, "grammar.lark", parser="lalr")


def _unquoted(token: Token) -> str:
    if token.type != "QUOTED":
        return str(token)
    return re.sub(r"\\(.)", lambda escape: ESCAPES.get(escape[1], escape[0]), token[1:-1])


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, tree.Node]):
    """A method for each rule of the grammar."""

    def __init__(self, text: str, macros: Mapping[str, tree.Node]) -> None:
        super().__init__(visit_tokens=False)
        self.text, self.macros = text, macros

    def related(self, body: tree.Node, no: Token | None, word: Any, other: tree.Node) -> tree.Node:
        if no:
            self._refuse_names(other, no)
        return _bounded(tree.Related(body, word.value, bool(no), other))

    def dependency(
        self, body: tree.Node, word: Token, optional: Token | None, roles: Any, other: tree.Node
    ) -> tree.Node:
        if negated := word == "without":
            self._refuse_names(other, word)
        names = tuple(str(role) for role in roles if role.type == "ROLE")
        prepositions = tuple(_unquoted(role).lower() for role in roles if role.type == "QUOTED")
        other = tree.Repeat(other, 0, 1) if optional else other
        node = tree.Dependency(body, "with", negated, other, names, prepositions)
        if negated and node.required is not other:
            raise self._error('what follows "without" cannot be optional', word)
        if not tree.covered(other):
            raise self._error("this only looks around; add an element for it to match", word)
        for label in node.labels:
            if meant := get_close_matches(label, (*tree.ARGUMENT_ROLES, *tree.TREE_ROLES), 1, 0.75):
                reason = f'there is no role "{label}". Did you mean "{meant[0]}"?'
                raise self._error(reason, roles[roles.index(label)])
        return _bounded(node)

    def roles(self, *roles: Token) -> tuple[Token, ...]:
        return roles

    def choice(self, *items: tree.Node) -> tree.Node:
        return _bounded(tree.Choice(items))

    def chain(self, *items: tree.Node) -> tree.Node:
        return _bounded(tree.Chain(items))

    def together(
        self, body: tree.Node, sign: Token, no: Token | None, other: tree.Node
    ) -> tree.Node:
        if not (body.single and other.single):
            raise self._error("each side of & must be one annotation, and no sequence", sign)
        if no:
            self._refuse_names(other, no)
        return _bounded(tree.Together(body, "&", bool(no), other))

    def named(self, label: Token, body: tree.Node) -> tree.Node:
        return _bounded(tree.Named(body, label[:-1]))

    def look(self, opening: Token, body: tree.Node) -> tree.Node:
        self._refuse_names(body, opening)
        return _bounded(tree.Look(body, behind="<" in opening, negated="!" in opening))

    def repeat(self, body: tree.Node, sign: Token) -> tree.Node:
        if sign in REPEATS:
            return self._repeated(body, *REPEATS[sign], sign)
        counts = sign[1:-1].replace(" ", "").split(",")
        least, most = int(counts[0] or 0), int(counts[-1]) if counts[-1] else None
        if most is not None and most < max(least, 1):
            raise self._error(f"the upper count must be at least {max(least, 1)}", sign)
        return self._repeated(body, least, most, sign)

    def macro(self, use: Token) -> tree.Node:
        if (name := use[1:]) not in self.macros:
            hint = suggest(name, self.macros) or " Define it under `macros:`, before its first use."
            raise self._error(f'there is no macro "{name}".{hint}', use)
        return self.macros[name]

    def element(self, layer: Token, *conditions: Condition) -> tree.Node:
        return tree.Element(_unquoted(layer), conditions)

    def path(self, *features: Token) -> tuple[str, ...]:
        return tuple(map(_unquoted, features))

    def condition(self, path: tuple[str, ...], sign: Token, *words: Token) -> Condition:
        operator = sign.removeprefix("!").replace("==", "=")
        values: list[str | None]
        if operator == "~":  # the backslashes are the regular expression's own
            values = [word[1:-1] if word.type == "QUOTED" else str(word) for word in words]
        else:
            values = [
                None if (word, operator) == ("null", "=") else _unquoted(word) for word in words
            ]
        condition = Condition(path, operator, tuple(values), negated=sign.startswith("!"))
        try:
            condition.passes(None)
        except StandoffError as error:
            raise self._error(str(error), words[0]) from None
        return condition

    def _repeated(self, body: tree.Node, least: int, most: int | None, sign: Token) -> tree.Node:
        if most is None and isinstance(body, tree.Repeat) and body.least <= 1:
            least *= body.least  # (A{0,240})+ is A*, and (A{1,9})+ is A+
            body = body.body
        if most is None and tree.steps(body) > MAX_LOOP:
            raise self._error(
                f"what is repeated without limit may have at most {MAX_LOOP} elements, with "
                "counted repetitions written out. Write * or + for a large count inside it.",
                sign,
            )
        return _bounded(tree.Repeat(body, least, most))

    def _refuse_names(self, node: tree.Node, token: Token) -> None:
        for name in tree.parts(node):
            raise self._error(f'what follows is only a test, so it has no part "{name}"', token)

    def _error(self, reason: str, token: Token) -> PatternError:
        return PatternError(reason, self.text, token.start_pos)


def _bounded(node: tree.Node) -> tree.Node:
    if node.depth > MAX_DEPTH:
        raise PatternError(f"a pattern may nest at most {MAX_DEPTH} deep")
    if node.size > MAX_SIZE:
        raise PatternError(
            f"a pattern may have at most {MAX_SIZE} elements, with counted repetitions written "
            "out. Use * or + for a long run, and lemma=a|b|c or a gazetteer for many words."
        )
    return node
