"""Snippets as plain data, and their reading from a cluster's layers."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from standoff import Annotation, Cluster, Document
from standoff_concepts.trees import Tree, flat_tree, tree_of
from standoff_text import PARSE_READS, Parse, is_parsed, parses

READS = ("Sentence", "Token", *PARSE_READS)

MOST_WORDS = 200
"""A longer snippet is compared only with its exact copies, as aligning takes quadratic time."""


@dataclass(frozen=True)
class Snippet:
    """The smallest stretch of text that can be dropped. A word is known by its position."""

    words: tuple[str, ...]
    parse: Parse | None
    document: int = 0

    @cached_property
    def tree(self) -> Tree:
        """The content words and their roles."""
        return tree_of(self.parse) if self.parse else flat_tree(self.words)

    @cached_property
    def terms(self) -> list[str]:
        """The lemmas of the content words."""
        return [self.tree.lemmas[word] for word in self.tree.nodes]

    @property
    def alignable(self) -> bool:
        """Whether it can be compared word by word."""
        return self.parse is not None and 0 < len(self.words) <= MOST_WORDS


@dataclass(frozen=True, slots=True)
class Place:
    """Where a snippet stands: its annotation, and its rows in the `Token` layer."""

    annotation: Annotation
    tokens: slice

    def fragments(self, words: Collection[int]) -> list[tuple[int, int]]:
        """Return the offsets of some words, with neighbours joined."""
        tokens = self.annotation.document["Token"]
        pieces: list[tuple[int, int]] = []
        for word in sorted(words):
            token = tokens[self.tokens.start + word]
            pieces.append((pieces.pop()[0] if word - 1 in words else token.start, token.end))
        return pieces


def originals(snippets: Sequence[Snippet]) -> list[int]:
    """For each snippet, give the first of which it is an exact copy."""
    firsts: dict[tuple[tuple[str, ...], bool], int] = {}
    return [firsts.setdefault((s.words, s.parse is None), n) for n, s in enumerate(snippets)]


def read_snippets(cluster: Cluster) -> tuple[list[Snippet], list[Place]]:
    """Return the snippets of all documents, in order, and where each stands.

    Copies take the parse of their original, which the text around them could otherwise sway.
    """
    found = [pair for number, doc in enumerate(cluster) for pair in _read(doc, number)]
    read = [snippet for snippet, _ in found]
    pairs = zip(read, originals(read), strict=True)
    return [replace(s, parse=read[first].parse) for s, first in pairs], [p for _, p in found]


def _read(doc: Document, number: int) -> Iterator[tuple[Snippet, Place]]:
    tokens, sentences = doc["Token"], doc["Sentence"]
    if not len(sentences):
        return
    words, rows = tokens.texts(), tokens.slices(sentences)
    parsed = parses(sentences) if is_parsed(doc) else [None] * len(sentences)
    for sentence, own, parse in zip(sentences, rows, parsed, strict=True):
        yield Snippet(tuple(words[own]), parse, number), Place(sentence, own)
