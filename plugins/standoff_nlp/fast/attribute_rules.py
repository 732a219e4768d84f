"""spaCy's attribute ruler. Every token of every pattern is a bit, and tests are masks of them."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import repeat
from typing import Any

from standoff_nlp.fast.cache import Export
from standoff_nlp.pieces import Columns, Pieces

REMEMBERED = 20_000


class AttributeRules:
    """Amends the columns by rules on words, tags and dependencies."""

    def __init__(self, rules: Sequence[Export]) -> None:
        self._tests: list[Export] = []
        self._effects: list[Export] = []
        self._phrases: list[tuple[int, int, int]] = []
        """The first bit, the length and the affected token of each longer pattern."""
        self._single = self._opening = 0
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

    def __call__(self, pieces: Pieces, columns: Columns) -> None:
        """Apply all rules. Their tests see the columns as they were before."""
        matches = self._matches(pieces, columns["tag"], columns["dep"])
        effects = list(map(self._combined, matches))
        for name in {name for bits in set(matches) for name in self._combined(bits)}:
            columns[name] = list(map(dict.get, effects, repeat(name), columns[name]))

    def _matches(self, pieces: Pieces, tags: Sequence[str], deps: Sequence[str]) -> list[int]:
        """Return, for each token, the bits of the rules that apply to it."""
        masks = map(self._word, pieces.words), map(self._tag, tags), map(self._dep, deps)
        passed = [word & tag & dep for word, tag, dep in zip(*masks, strict=True)]
        single, opening = self._single, self._opening
        applied = [bits & single for bits in passed]
        for first in [token for token, bits in enumerate(passed) if bits & opening]:
            room = pieces.bounds[pieces.bounds.searchsorted(first, "right")] - first
            for bit, length, index in self._phrases:
                if length <= room and all(passed[first + n] >> bit + n & 1 for n in range(length)):
                    applied[first + index] |= 1 << bit
        return applied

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
