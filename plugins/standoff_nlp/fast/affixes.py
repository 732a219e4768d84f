"""spaCy's rule-based tokenizer: https://spacy.io/usage/linguistic-features#how-tokenizer-works."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from operator import itemgetter
from string import ascii_letters
from typing import TypeAlias

import numpy as np

from standoff_nlp.chunks import TokenOffsets
from standoff_nlp.fast.cache import Export

Token: TypeAlias = tuple[str, str | None]
"""A word, and the norm that a special case gives it."""

WINDOW = re.compile(r".{0,100000}\S*", re.DOTALL)
"""The text that is split at once, which bounds the memory."""

NEVER = "(?!)"
REMEMBERED_CHUNKS = 20_000
LONGEST_SUFFIX = 32
"""Searching only this far back keeps a long run of punctuation from taking quadratic time."""


class AffixTokenizer:
    """Splits each distinct chunk of text between spaces once."""

    def __init__(self, rules: Export, chunk: str) -> None:
        patterns = {name: re.compile(text or NEVER) for name, text in rules["patterns"].items()}
        self._is_english = rules["is_english"]
        """English patterns allow short cuts: a prefix is anchored, and no other match starts in
        the ASCII letters that open a text."""
        prefix = patterns["prefix_search"]
        self._prefix = prefix.match if self._is_english else prefix.search
        self._suffix = patterns["suffix_search"].search
        self._infixes = patterns["infix_finditer"].finditer
        self._is_token = patterns["token_match"].match
        self._is_url = patterns["url_match"].match
        self._cases = rules["cases"]
        self._case_openings = {
            text[:end] for text in self._cases for end in range(1, len(text) + 1)
        }
        self._chunk = re.compile(chunk)
        self._tokens = lru_cache(REMEMBERED_CHUNKS)(self._split)

    def __call__(self, texts: Sequence[str]) -> Iterator[TokenOffsets]:
        """Find the tokens of each text, at the cost of one long text."""
        windows = WINDOW.finditer(" ".join(texts))
        found = [self._find(window[0], window.start()) for window in windows]
        starts, ends = (np.concatenate([part[side] for part in found]) for side in (0, 1))
        norms = list(chain.from_iterable(part.norms for part in found))
        origins = list(accumulate((len(text) + 1 for text in texts), initial=0))
        edges = pairwise(starts.searchsorted(origins).tolist())
        for origin, (low, high) in zip(origins, edges, strict=False):
            yield TokenOffsets(starts[low:high] - origin, ends[low:high] - origin, norms[low:high])

    def _find(self, text: str, origin: int) -> TokenOffsets:
        parts = self._chunk.split(text)
        edges = np.fromiter(map(len, parts), np.int64, len(parts)).cumsum()
        chunks = list(map(self._tokens, parts[1::2]))
        tokens = list(chain.from_iterable(chunks))
        lengths = np.fromiter(map(itemgetter(0), tokens), np.int64, len(tokens))
        counts = np.fromiter(map(len, chunks), np.int64, len(chunks))
        ends = lengths.cumsum()
        ends += np.repeat(origin + edges[1::2] - ends[counts.cumsum() - 1], counts)
        return TokenOffsets(ends - lengths, ends, list(map(itemgetter(1), tokens)))

    def _split(self, chunk: str) -> tuple[tuple[int, str | None], ...]:
        if self._is_plain(chunk) and chunk not in self._cases:
            return ((len(chunk), None),)
        tokens = self._peel(chunk, self._cases)
        if len(tokens) > 1:
            tokens = self._rejoin_cases(tokens)
        return tuple([(len(word), norm) for word, norm in tokens])

    def _is_plain(self, text: str) -> bool:
        return self._is_english and text.isalpha() and text.isascii()

    def _first_cut(self, text: str) -> int:
        """Return the first place at which a suffix or an infix could start."""
        return len(text) - len(text.lstrip(ascii_letters)) if self._is_english else 0

    def _peel(self, text: str, cases: Export) -> list[Token]:
        """Take off prefixes and suffixes until a special case or a bare word is left."""
        prefixes: list[Token] = []
        suffixes: list[Token] = []
        while text and text not in cases and not (self._is_plain(text) or self._is_token(text)):
            prefix = match[0] if (match := self._prefix(text)) else ""
            rest, suffix = text[len(prefix) :], ""
            if not (prefix and rest in cases):
                suffix = self._find_suffix(rest)
                if suffix and text[: -len(suffix)] in cases:
                    prefix = ""
            if not prefix and not suffix:
                break
            text = text[len(prefix) : len(text) - len(suffix)]
            prefixes += [(prefix, None)] if prefix else []
            suffixes += [(suffix, None)] if suffix else []
        return [*prefixes, *(cases.get(text) or self._split_infixes(text)), *reversed(suffixes)]

    def _find_suffix(self, text: str) -> str:
        match = self._suffix(text, max(self._first_cut(text), len(text) - LONGEST_SUFFIX))
        if match and len(match[0]) == LONGEST_SUFFIX:
            match = self._suffix(text)
        return match[0] if match else ""

    def _split_infixes(self, text: str) -> list[Token]:
        if self._is_plain(text):
            return [(text, None)]
        infixes = self._infixes(text, self._first_cut(text))
        cuts = [cut for infix in infixes if infix.start() for cut in infix.span()]
        if not cuts or self._is_token(text) or self._is_url(text):
            return [(text, None)] if text else []
        spans = zip([0, *cuts], [*cuts, len(text)], strict=True)
        return [(text[start:end], None) for start, end in spans if start < end]

    def _rejoin_cases(self, tokens: list[Token]) -> list[Token]:
        """Restore special cases that were split apart, the longest first."""
        words = [word for word, _ in tokens]
        taken: set[int] = set()
        chosen = []
        for first, end in sorted(self._split_cases(words), key=lambda span: span[0] - span[1]):
            if first not in taken and end - 1 not in taken:
                chosen.append((first, end))
            taken.update(range(first, end))
        for first, end in sorted(chosen, reverse=True):
            tokens[first:end] = self._cases["".join(words[first:end])]
        return tokens

    def _split_cases(self, words: Sequence[str]) -> list[tuple[int, int]]:
        """Find runs of words that are what the affix rules alone make of some special case."""
        spans = []
        for first, text in enumerate(words):
            end = first + 1
            while end < len(words) and (text := text + words[end]) in self._case_openings:
                end += 1
                if text in self._cases and words[first:end] == [w for w, _ in self._peel(text, {})]:
                    spans.append((first, end))
        return spans
