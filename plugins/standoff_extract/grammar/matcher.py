"""Find the phrases of a grammar in a text.

The grammar becomes a deterministic automaton, built only as far as texts lead into it. After the
first few documents, a word costs one or two look-ups, however many rules there are.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress, count
from pathlib import Path
from typing import NamedTuple, TypeAlias

from standoff_extract.grammar.rule_file import (
    END,
    START,
    TOUCH,
    FieldChecks,
    Rule,
    check_all_used,
    read_rules,
)
from standoff_extract.grammar.words import Words

CACHED_WORDS = 1 << 16
MAX_STATES = 50_000
"""The size, about 100 MB at most, at which the automaton is dropped and built anew."""

LONGEST_NUMERAL = 30
"""A longer run of digits is a code, and matches no rule."""

Symbols: TypeAlias = tuple[str, ...]


class Field(NamedTuple):
    """A value that a rule set, with the index of the rule's last word."""

    name: str
    value: str
    word: int


class Match(NamedTuple):
    """The words from `first` up to `stop`, and the fields that their rules set, in text order."""

    first: int
    stop: int
    fields: list[Field]

    def split(self, name: str) -> list["Match"]:
        """Cut the match in two at the word that set a field, such as the `to` of a range."""
        for index, field in enumerate(self.fields):
            if field.name == name:
                return [
                    Match(self.first, field.word, self.fields[:index]),
                    Match(field.word + 1, self.stop, self.fields[index + 1 :]),
                ]
        return [self]


class Node:
    """A place in the rules of a term. Rules that begin alike share their first nodes."""

    __slots__ = ("children", "fields")

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.children: dict[str, Node] = {}
        self.fields: tuple[tuple[str, str], ...] | None = None
        """Those of the rule that ends here, if one does."""
        for rule in rules:
            node = self
            for symbol in rule.symbols:
                node = node.children.get(symbol) or node.children.setdefault(symbol, Node())
            if node.fields is None:
                node.fields = rule.fields


Stack: TypeAlias = tuple[Node, ...]
"""The place reached in each of the rules in progress, the outermost first."""

Parses: TypeAlias = dict[Stack, tuple[Field, ...]]


class State:
    """Every way to parse some words, with the fields set so far. A finished one has no stack."""

    __slots__ = ("complete", "following", "length", "pending")

    def __init__(self, parses: Parses, length: int) -> None:
        self.complete = parses.pop((), None)
        self.pending = parses
        self.length = length
        self.following: dict[tuple[Symbols, bool], State | None] = {}


class Grammar:
    """The rules of a user's files and of built-in ones. On equal spans, the earlier rule wins."""

    def __init__(
        self, top: str, own: Sequence[Path], built_in: Sequence[Path], checks: FieldChecks
    ) -> None:
        terms = read_rules([*own, *built_in], {"ignore": "", **checks})
        check_all_used(terms, top, own)
        self._top = top
        self._terms = {name: Node(rules) for name, rules in terms.items()}
        symbols = {symbol for rules in terms.values() for rule in rules for symbol in rule.symbols}
        self._words = symbols - terms.keys()
        self._numerals = [
            (s, re.compile(s[1:-1])) for s in sorted(symbols) if s[1:] and s[0] == "/"
        ]
        self._terminals = lru_cache(CACHED_WORDS)(self._find_terminals)
        self._may_start = lru_cache(CACHED_WORDS)(self._find_may_start)
        self._first = cache(self._find_first)
        self._steps = cache(self._find_steps)
        self._restart()

    def matches(self, words: Words) -> Iterator[Match]:
        """Yield the leftmost and longest phrases that do not overlap, less those to `ignore`."""
        if self._states > MAX_STATES:
            self._restart()
        found, resume = [], 0
        for index in compress(count(), map(self._may_start, words.texts)):
            if index >= resume and (match := self._longest(words, index)):
                found.append(match)
                if match.first == index:  # else it began with context, and may yet be outdone
                    resume = match.stop
        resume = 0
        for match in sorted(found, key=lambda match: (match.first, -match.stop)):
            if match.first >= resume:
                resume = match.stop
                if all(field.name != "ignore" for field in match.fields):
                    yield match

    def _restart(self) -> None:
        self._start, self._states = State({(self._terms[self._top],): ()}, 0), 0

    def _longest(self, words: Words, first: int) -> Match | None:
        texts, gaps, terminals = words.texts, words.gaps, self._terminals
        state, best = self._start, None
        for index in range(first, len(texts)):
            gap = gaps[index]
            if gap != " " and gap and index > first and words.is_cut_off(index):
                break
            key = terminals(texts[index]), not gap
            try:
                following = state.following[key]
            except KeyError:
                following = state.following[key] = self._advance(state, *key)
            if following is None:
                break
            state = following
            if state.complete is not None and not words.is_inside_code(index + 1):
                best = state
        if best is None or words.is_inside_code(first):
            return None
        start, stop, fields = first, first + best.length, []
        for name, value, offset in best.complete or ():
            index = first + offset
            if name == START:
                start = index
            elif name == END:
                stop = index
            else:
                fields.append(Field(name, texts[index] if value == "$" else value, index))
        return Match(start, stop, fields) if start < stop else None

    def _advance(self, state: State, terminals: Symbols, touches: bool) -> State | None:
        parses: Parses = {}
        offset = state.length

        def read(outer: Stack, node: Node, fields: tuple[Field, ...]) -> None:
            for symbol, child in self._steps(node, terminals):
                if symbol in self._terms:
                    read((*outer, child), self._terms[symbol], fields)
                elif symbol in (START, END):
                    read(outer, child, (*fields, Field(symbol, "", offset)))
                elif symbol != TOUCH:
                    finish((*outer, child), fields)
                elif touches:
                    read(outer, child, fields)

        def finish(stack: Stack, fields: tuple[Field, ...]) -> None:
            if not stack or stack[-1].children:
                parses.setdefault(stack, fields)
            if stack and (own := stack[-1].fields) is not None:
                finish(stack[:-1], (*fields, *(Field(*each, offset) for each in own)))

        for stack, fields in state.pending.items() if terminals else ():
            read(stack[:-1], stack[-1], fields)
        self._states += bool(parses)
        return State(parses, offset + 1) if parses else None

    def _find_steps(self, node: Node, terminals: Symbols) -> list[tuple[str, Node]]:
        """Give the children of a node that could take a word."""
        return [
            (symbol, child)
            for symbol, child in node.children.items()
            if symbol in terminals
            or (symbol in self._terms and not self._first(symbol).isdisjoint(terminals))
            or (symbol in (TOUCH, START, END) and self._steps(child, terminals))
        ]

    def _find_first(self, symbol: str) -> frozenset[str]:
        """Give the words and regular expressions with which a term can begin."""
        firsts = self._terms[symbol].children.keys()
        return frozenset(firsts).union(*map(self._first, firsts & self._terms.keys()))

    def _find_terminals(self, word: str) -> Symbols:
        """Give the symbols that a word matches. A capital in a rule, or a lone letter, is exact."""
        is_exact = len(word) == 1 or (word[0].islower() and word in self._words)  # "mM" is no "mm"
        spellings: Symbols = (word,) if is_exact else (word, word.lower())
        if word[2:] and word.isupper():
            spellings += (word.title(),)
        found = [spelling for spelling in dict.fromkeys(spellings) if spelling in self._words]
        if word[-1].isdigit() and len(word) <= LONGEST_NUMERAL:
            found += [symbol for symbol, regex in self._numerals if regex.fullmatch(word)]
        return tuple(found)

    def _find_may_start(self, word: str) -> bool:
        return not self._first(self._top).isdisjoint(self._terminals(word))
