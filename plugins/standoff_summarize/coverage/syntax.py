"""A parsed sentence as plain lists, for the rules that read English grammar."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from standoff import Document, Layer
from standoff_summarize.coverage.cues import cues

READS = ("Token.lemma?", "Token.tag?", "Token.dep?", "Token.head?", "Entity.label?")
FINITE = ("VBD", "VBP", "VBZ", "MD")
RELATIVES = ("WDT", "WP", "WP$", "WRB")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")

SHORT, LONG = 6, 24
"""Below and above these numbers of tokens, the parser often misses a main verb that is there."""


@dataclass(frozen=True)
class Tree:
    """The words of a sentence in lower case, and what the parser says of each."""

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    deps: list[str]
    heads: list[int]
    """A word whose head lies outside the sentence is its own head."""
    entities: list[str]
    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def children(self) -> list[list[int]]:
        """The dependants of each word."""
        children: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(self.heads):
            if head != word:
                children[head].append(word)
        return children

    @cached_property
    def roots(self) -> list[int]:
        """The words that depend on no other."""
        return [word for word, head in enumerate(self.heads) if head == word]

    def under(self, word: int, *deps: str) -> list[int]:
        """Find a word's dependants of some kinds."""
        return [child for child in self.children[word] if self.deps[child] in deps]

    def phrase(self, word: int) -> range:
        """Return the stretch from the first to the last of a word's descendants."""
        found = [word]
        for parent in found:
            found += self.children[parent]
        return range(min(found), max(found) + 1)

    def is_clause(self) -> bool:
        """Tell whether a sentence has a main clause, with a subject and a finite verb."""
        if not self.tags or self.tags[-1] in ("CC", "DT", "TO", "PRP$"):
            return False
        if len(self) > LONG:
            subordinate = self.deps.count("mark") + sum(tag in RELATIVES for tag in self.tags)
            finite = sum(tag in FINITE for tag in self.tags)
            if finite > subordinate or any(self.tags[root] == "VBN" for root in self.roots):
                return True
        for verb, tag in enumerate(self.tags):
            tensed = tag in FINITE or (len(self) <= SHORT and tag.startswith("VB"))
            clause = self.heads[verb] if self.deps[verb] in ("aux", "auxpass") else verb
            embedded = self.deps[clause] in ("relcl", "advcl") or self.under(clause, "mark")
            subjects = self.under(clause, *SUBJECTS) or self.under(verb, *SUBJECTS)
            if tensed and subjects and not embedded:
                return True
        return False

    def main_verb(self) -> str | None:
        """Return the lemma of what happened, looking past "police said". Light verbs give None."""
        for root in self.roots:
            reported = self.under(root, "ccomp") if self.lemmas[root] in cues("reporting") else []
            verb = (reported or [root])[0]
            if self.tags[verb].startswith("VB") and self.lemmas[verb] not in cues("light"):
                return self.lemmas[verb]
        return None


def is_parsed(doc: Document) -> bool:
    """Tell whether the English rules apply to a document."""
    return doc.language == "en" and not doc["Token"].lacks("dep")


def entity_labels(doc: Document) -> list[str]:
    """Give each token the label of its entity, or an empty string."""
    tokens = doc["Token"]
    labels = [""] * len(tokens)
    if "Entity" in doc and len(entities := doc["Entity"]):
        for (first, last), label in zip(
            token_rows(entities), entities.column("label"), strict=True
        ):
            labels[first:last] = [label] * (last - first)
    return labels


def token_rows(layer: Layer) -> list[list[int]]:
    """Give the first token of each annotation, and the one after its last."""
    offsets = np.column_stack([layer.starts, layer.ends])
    rows: list[list[int]] = np.searchsorted(layer.owner["Token"].starts, offsets).tolist()
    return rows


def trees(layer: Layer) -> Iterator[Tree]:
    """Yield the tree of each annotation in a layer of sentences."""
    tokens = layer.owner["Token"]
    words = [word.lower() for word in tokens.texts()]
    lemmas = [lemma.lower() for lemma in tokens.column("lemma")]
    tags, deps = list(tokens.column("tag")), list(tokens.column("dep"))
    heads, entities = tokens.links("head").tolist(), entity_labels(layer.owner)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    for first, last in token_rows(layer):
        rows = slice(first, last)
        inside = [
            (head if first <= head < last else row) - first
            for row, head in enumerate(heads[rows], first)
        ]
        yield Tree(
            words[rows],
            lemmas[rows],
            tags[rows],
            deps[rows],
            inside,
            entities[rows],
            starts[rows],
            ends[rows],
        )
