"""Read grammar files. A file defines terms, each by rules that give a pattern and its fields.

    month:
        january | Jan[.]  => month=1
    date:
        <month> <day> [[,] <year>]

docs/reference/extraction.md describes the notation.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from standoff import StandoffError, suggest
from standoff.io import decode
from standoff_extract.grammar.words import SAME_SIGN, WORD

TOUCH, START, END = "<no space>", "<span start>", "<span end>"
"""Symbols that match no word."""

MAX_PHRASES = 10_000
"""The most phrases that the brackets of one rule may stand for."""

MAX_NESTING = 20
HEADING = re.compile(r"([a-z][a-z0-9-]*):")
TERM = re.compile(r"<[a-z][a-z0-9-]*>")
SYNTAX = re.compile(r"\\.|[][(){}|]|[^][(){}|\\]+")
SYMBOL = re.compile(rf"(\s*)(?:({TERM.pattern})|([{{}}])|\\(.)|{WORD.pattern})", re.VERBOSE)
CLOSERS = {"(": ")", "[": "]", "{": "}"}

FieldChecks: TypeAlias = Mapping[str, str]
"""Each field that rules may set, with a regular expression for its values."""


class Rule(NamedTuple):
    """One phrase of a term. A symbol is a word, a `<term>` or a `/regular expression/`."""

    symbols: tuple[str, ...]
    fields: tuple[tuple[str, str], ...]
    place: str


def read_rules(paths: Sequence[Path], checks: FieldChecks) -> dict[str, list[Rule]]:
    """Return the rules of each `<term>`, in the order of the files and their lines."""
    terms: dict[str, list[Rule]] = {}
    for path in paths:
        rules = None
        for number, line in enumerate(_text(path).splitlines(), 1):
            line, place = line.strip(), f"{path}:{number}"
            try:
                if heading := HEADING.fullmatch(line):
                    rules = terms.setdefault(f"<{heading[1]}>", [])
                elif line and not line.startswith("#"):
                    if rules is None:
                        raise StandoffError("a rule must stand under a term's name, as in `unit:`")
                    rules += _rules(line, checks, place)
            except StandoffError as error:
                raise StandoffError(f"{place}: {error}") from None
    _check_terms(terms)
    return terms


def check_all_used(terms: Mapping[str, Sequence[Rule]], top: str, paths: Collection[Path]) -> None:
    """Refuse a term of these files that no rule uses, which is most often a misspelt name."""
    used = {top}.union(*(rule.symbols for rules in terms.values() for rule in rules))
    for name in sorted(terms.keys() - used):
        for rule in terms[name]:
            if Path(rule.place.rpartition(":")[0]) in paths:
                hint = suggest(name, used & terms.keys())
                raise StandoffError(f"{rule.place}: no rule uses the term {name}.{hint}")


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise StandoffError(f"{path}: {error.strerror}") from None
    except StandoffError as error:
        raise StandoffError(f"{path}: {error}") from None


def _rules(line: str, checks: FieldChecks, place: str) -> list[Rule]:
    pattern, _, settings = (part.strip() for part in line.partition("=>"))
    is_regex = len(pattern) > 2 and pattern[0] == pattern[-1] == "/" and " " not in pattern
    fields = tuple(_field(setting, checks) for setting in settings.split())
    if is_regex:
        try:
            re.compile(pattern[1:-1])
        except re.error as error:
            raise StandoffError(f"the regular expression is wrong: {error}") from None
        return [Rule((pattern,), fields, place)]
    phrases = _phrases(iter(SYNTAX.findall(pattern.translate(SAME_SIGN))), "", 0)
    rules = [Rule(symbols, fields, place) for symbols in dict.fromkeys(map(_symbols, phrases))]
    for name in (name for name, value in fields if value == "$"):
        for rule in rules:
            _field(f"{name}={rule.symbols[-1]}", checks)
    return rules


def _field(setting: str, checks: FieldChecks) -> tuple[str, str]:
    name, _, value = setting.partition("=")
    if name not in checks:
        raise StandoffError(f'there is no field "{name}".{suggest(name, checks)}')
    if value != "$" and not re.fullmatch(checks[name], value):
        expected = f"match {checks[name]}" if checks[name] else "be left out"
        raise StandoffError(f'"{name}" cannot be "{value}". Its value must {expected}')
    return name, value


def _phrases(pieces: Iterator[str], closer: str, depth: int) -> list[str]:
    """Spell out the choices up to `closer`: `a (b|c)[s]` gives `a b`, `a bs`, `a c` and `a cs`."""
    if depth > MAX_NESTING:
        raise StandoffError(f"brackets may nest at most {MAX_NESTING} deep")
    finished: list[str] = []
    current = [""]
    for piece in pieces:
        if piece == closer:
            return [phrase.strip() for phrase in finished + current]
        if piece in CLOSERS.values():
            raise StandoffError(f'"{piece}" closes nothing. For the sign itself, write \\{piece}')
        if piece == "|":
            finished, current = finished + current, [""]
            continue
        choices = [piece]
        if piece in CLOSERS:
            choices = _phrases(pieces, CLOSERS[piece], depth + 1) + [""] * (piece == "[")
        if piece == "{":
            choices = [f"{{{choice}}}" for choice in choices]
        if len(finished) + len(current) * len(choices) > MAX_PHRASES:
            raise StandoffError(f"it stands for over {MAX_PHRASES:,} phrases. Make a part a term")
        current = [start + choice for start in current for choice in choices]
    if closer:
        raise StandoffError(f'a "{closer}" is missing')
    return finished + current


def _symbols(phrase: str) -> tuple[str, ...]:
    symbols: list[str] = []
    spaced = True
    for space, term, brace, escaped, word in SYMBOL.findall(phrase):
        spaced = spaced or bool(space)
        if brace == "{" and symbols:
            symbols.append(END)
        elif brace == "}" and END not in symbols:
            symbols.append(START)
        elif not brace:
            symbols += [term or escaped or word] if spaced else [TOUCH, term or escaped or word]
            spaced = False
    if not symbols or symbols[0] in (START, END) or symbols[-1] in (START, END):
        raise StandoffError("a pattern needs a word that is neither optional nor context")
    return tuple(symbols)


def _check_terms(terms: Mapping[str, Sequence[Rule]]) -> None:
    uses: dict[str, dict[str, str]] = {name: {} for name in terms}
    for name, rules in terms.items():
        for rule in rules:
            for symbol in rule.symbols:
                if symbol in terms:
                    uses[name].setdefault(symbol, rule.place)
                elif TERM.fullmatch(symbol):
                    hint = suggest(symbol, terms)
                    raise StandoffError(f"{rule.place}: there is no term {symbol}.{hint}")
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        inner, outer = error.args[1][:2]
        raise StandoffError(f"{uses[outer][inner]}: the term {inner} contains itself") from None
