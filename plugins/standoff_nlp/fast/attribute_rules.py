"""spaCy's attribute ruler, which amends tags, lemmas and morphology where patterns match.

Each token of each pattern has a bit. A word, a tag and a dependency each give a mask of the bits
whose tests they pass, so one `&` of the three tries all rules on a token.
"""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from standoff import Coded
from standoff.model import Ints
from standoff_nlp.distinct import mapped
from standoff_nlp.fast.cache import Export

REMEMBERED = 20_000


class AttributeRules:
    """Amends the columns by rules on words, tags and dependencies."""

    def __init__(self, rules: Sequence[Export]) -> None:
        self._tests: list[Export] = []
        self._effects: list[Export] = []
        self._phrases: list[tuple[int, int, int]] = []
        """The first bit, the length and the affected token of each longer pattern."""
        self._single = self._opening = 0
        """The bits of the patterns of one token, and of the first tokens of the others."""
        for rule in rules:
            for pattern in rule["patterns"]:
                bit = len(self._tests)
                self._tests += pattern
                self._effects += [rule["effects"]] * len(pattern)
                if len(pattern) == 1:
                    self._single |= 1 << bit
                else:
                    self._opening |= 1 << bit
                    self._phrases.append((bit, len(pattern), rule["index"] % len(pattern)))
        lower, not_space = self._masks("LOWER"), self._masks("IS_SPACE")(False)
        self._word = lru_cache(REMEMBERED)(lambda word: lower(word.lower()) & not_space)
        self._tag, self._dep = lru_cache(self._masks("TAG")), lru_cache(self._masks("DEP"))
        self._combined = lru_cache(REMEMBERED)(self._combine)

    def __call__(self, words: Coded, columns: dict[str, Coded], bounds: Ints) -> dict[str, Coded]:
        """Apply all rules, within pieces. Their tests see the columns as they were before."""
        passed = mapped(self._passed, mapped(self._word, words), columns["tag"], columns["dep"])
        applied = self._applied(passed, bounds)
        names = {name for rules in applied.vocabulary for name in self._combined(rules)}
        changed = {n: mapped(partial(self._value, n), applied, columns[n]) for n in names}
        return columns | changed

    def _passed(self, by_word: int, tag: str | None, dep: str) -> int:
        return by_word & self._tag(tag) & self._dep(dep)

    def _value(self, name: str, rules: int, old: Any) -> Any:
        return self._combined(rules).get(name, old)

    def _applied(self, passed: Coded, bounds: Ints) -> Coded:
        """Given the tests that each token passes, return the bits of the rules that apply to it."""
        masks, codes = passed.vocabulary, passed.codes.copy()
        applied = [bits & self._single for bits in masks]
        may_open = np.array([bool(bits & self._opening) for bits in masks])
        for first in np.flatnonzero(may_open[codes]).tolist():
            ahead = passed.codes[first : bounds[bounds.searchsorted(first, "right")]]
            for bit, length, index in self._phrases:
                tests = (masks[ahead[n]] >> bit + n & 1 for n in range(length))
                if length <= len(ahead) and all(tests):
                    applied.append(applied[codes[first + index]] | 1 << bit)
                    codes[first + index] = len(applied) - 1
        return Coded(codes, applied)

    def _combine(self, bits: int) -> Export:
        """Combine the effects of some rules. The later one wins."""
        combined: Export = {}
        while bits:
            combined |= self._effects[(bits & -bits).bit_length() - 1]
            bits &= bits - 1
        return combined

    def _masks(self, attribute: str) -> Callable[[Any], int]:
        """Return a function that gives the bits whose test of one attribute a value passes."""
        untested, listed, others = 0, dict[Any, int](), []
        for bit, tests in enumerate(self._tests):
            test = tests.get(attribute)
            if test is None:
                untested |= 1 << bit
            elif not isinstance(test, dict) or list(test) == ["IN"]:
                for value in test["IN"] if isinstance(test, dict) else [test]:
                    listed[value] = listed.get(value, 0) | 1 << bit
            else:
                others.append((1 << bit, test, re.compile(test.get("REGEX", "")).search))

        def mask(value: Any) -> int:
            value = "" if value is None else value
            bits = untested | listed.get(value, 0)
            for bit, test, search in others:
                if search(value) and value in test.get("IN", [value]):
                    bits |= 0 if value in test.get("NOT_IN", []) else bit
            return bits

        return mask
