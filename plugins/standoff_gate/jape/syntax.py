"""From the text of a JAPE file to its parse tree, and from its literals to values."""

import re
from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from standoff import StandoffError

Literal: TypeAlias = str | int | float | bool | None

WORDS: dict[str, Literal] = {"true": True, "false": False, "null": None}
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", '"': '"', "'": "'", "\\": "\\"}
EXPECTED = {  # the first that the parser would accept describes the place best
    "OPERATOR": "a comparison such as == or =~",
    "_ARROW": '"-->" or more of the pattern',
    "_CLOSE": '")" or more of the pattern',
    "_OPEN": "a pattern, such as {Token}",
    "JAVA": "an action, such as :label.Type = {} or a Java block with balanced braces",
    "_RULE": "a section such as Phase:, Input:, Options:, Macro: or Rule:",
    "_CLOSE_BRACE": '"," or "}" (put a value with punctuation in quotes)',
    "_CLOSE_BRACKET": '"]"',
    "_EQUALS": '"="',
    "_OPEN_BRACE": '"{"',
    "_OPEN_BRACKET": "a value (put punctuation in quotes)",
    "NUMBER": "a number",
    "NAME": "a name",
    "PATH": "the file of a phase, without .jape",
    "_DOT": '"."',
}
AFTER_SECTION = {
    ",": "The items of Input: and Options: have only spaces between them",
    ":": "Several actions have commas between them",
    ".": "An action starts with a colon, as in :label.Type = {}",
}
"""Advice for a sign that stands where the next section should start."""

SECTION = re.compile(r"(?i)\b(phase|input|options|macro|rule|priority)\s*$")


class JapeError(StandoffError):
    """A fault at a line of the file that is being read."""

    def __init__(self, cause: str, at: Any) -> None:
        """Take the line as a number, or from a token or a tree."""
        super().__init__(cause)
        self.line = at if isinstance(at, int) else line_of(at)


def line_of(piece: Any) -> int:
    """Return the line on which a token or a tree starts."""
    return int((piece.line if isinstance(piece, Token) else piece.meta.line) or 1)


def sections(text: str) -> list[Any]:
    """Parse a file into its sections: phases, options, macros, rules and so on."""
    parser: Any = _parser().parse_interactive(text)
    try:
        return list(parser.resume_parse().children)
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        position = len(text.rstrip()) if at_end else error.pos_in_stream or 0
        raise _unexpected(text, position, parser.accepts()) from None


def unescaped(quoted: str) -> str:
    r"""Read a string in quotes. An unknown escape such as `\d` stays, for a regular expression."""
    text = re.sub(
        r"\\(u[0-9a-fA-F]{4}|.)",
        lambda one: chr(int(one[1][1:], 16)) if len(one[1]) > 1 else ESCAPES.get(one[1], one[0]),
        quoted[1:-1],
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def name_of(token: Token) -> str:
    """Read the name of a type, a feature or a label."""
    return unescaped(token) if token.type == "STRING" else token.removeprefix(":").strip()


def literal(token: Token) -> Literal:
    """Read a value. A bare word is a string, except `true`, `false` and `null`."""
    if token.type != "NUMBER":
        return unescaped(token) if token.type == "STRING" else WORDS.get(token, str(token))
    if not re.fullmatch(r"[+-]?[0-9]+", token):
        return float(token.rstrip("fFdD"))
    if len(token) > len(str(-(2**63))) or not -(2**63) <= int(token) < 2**63:
        raise JapeError("a whole number must fit in 64 bits", token)
    return int(token)


def as_text(value: Any) -> str:
    """Write a value as Java would."""
    return "null" if value is None else str(value).lower() if type(value) is bool else str(value)


@cache
def _parser() -> Lark:
    return Lark.open_from_package(
        __package__, "grammar.lark", parser="lalr", regex=True, propagate_positions=True
    )


def _unexpected(text: str, position: int, accepted: set[str]) -> JapeError:
    wanted = next((words for name, words in EXPECTED.items() if name in accepted), "something else")
    found = text[position:].partition("\n")[0].strip()[:30]
    if not found:
        cause = f"the file ends too soon: expected {wanted}"
    elif found[0] in "“”‘’'":
        cause = f'a string needs straight double quotes, as in "of", and this is {found}'
    elif found.startswith("/*"):
        cause = "this comment is never closed"
    elif found[0] == '"' and '"' not in text[position + 1 :]:
        cause = "this quotation mark is never closed"
    else:
        cause = f"expected {wanted}, and found `{found}`"
        if found[0] == ":" and SECTION.search(text, max(0, position - 20), position):
            cause += ". The name of a section starts with a capital letter, as in Rule:"
        elif "_RULE" in accepted and found[0] in AFTER_SECTION:
            cause += f". {AFTER_SECTION[found[0]]}"
    return JapeError(cause, text.count("\n", 0, position) + 1)
