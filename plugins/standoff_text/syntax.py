"""The dependency parse of one sentence, as plain lists, and spaCy's English labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from standoff import Document, Layer

PARSE_READS = (
    *(f"Token.{feature}?" for feature in ("lemma", "pos", "tag", "dep", "head")),
    "Entity.label?",
)
"""What a processor declares, besides `Token` and its sentences, to call `parses`."""

SUBJECTS = ("nsubj", "nsubjpass")
"""The dependency labels of a noun or pronoun that is a subject."""
ALL_SUBJECTS = (*SUBJECTS, "csubj", "csubjpass", "expl")
"""The dependency labels of any subject, which may also be a clause or the "there" of "there is"."""

VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ")
"""The Penn Treebank tags of verbs, without modals."""
FINITE = ("VBD", "VBP", "VBZ", "MD")
"""The tags of a verb that has a tense, and of a modal."""
PROPER_NOUNS = ("NNP", "NNPS")
"""The Penn Treebank tags of proper nouns."""
RELATIVE_PRONOUNS = ("WDT", "WP", "WP$")
"""The Penn Treebank tags of which, who and whose."""


@dataclass(frozen=True)
class Parse:
    """A sentence with a list for each feature. A word is known by its position, from 0."""

    words: Sequence[str]
    lemmas: Sequence[str]
    """Both are in lower case."""
    pos: Sequence[str]
    tags: Sequence[str]
    deps: Sequence[str]
    heads: Sequence[int]
    """A root, and a word whose head lies outside the sentence, is its own head."""
    entities: Sequence[str] = ()
    """The label of the entity that holds each word, or an empty string."""
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    """Offsets into the document."""

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def parents(self) -> list[int]:
        """The same as `heads`, but -1 for a root, so that a walk upwards ends."""
        return [-1 if head == word else head for word, head in enumerate(self.heads)]

    @cached_property
    def children(self) -> list[list[int]]:
        """The dependants of each word."""
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != word:
                children[head].append(word)
        return children

    @cached_property
    def roots(self) -> list[int]:
        """The words that depend on no other."""
        return [word for word, head in enumerate(self.heads) if head == word]

    def under(self, word: int, *deps: str) -> list[int]:
        """List a word's dependants that have one of some labels: `under(verb, *SUBJECTS)`."""
        return [child for child in self.children[word] if self.deps[child] in deps]

    def phrase(self, word: int) -> range:
        """Give the positions from the first to the last of a word and its descendants."""
        found = [word]
        for parent in found:
            found += self.children[parent]
        return range(min(found), max(found) + 1)


def is_parsed(doc: Document) -> bool:
    """Tell whether a document's tokens have a dependency parse."""
    tokens = doc["Token"]
    return len(tokens) > 0 and not tokens.lacks("dep") and tokens[0]["dep"] is not None


def parses(sentences: Layer, entities: bool = True) -> Iterator[Parse]:
    """Yield the parse of each annotation in a layer, such as `doc["Sentence"]`.

    The document must be parsed. With `entities` off, its `Entity` layer is not read.
    """
    doc, tokens = sentences.owner, sentences.owner["Token"]
    if not len(sentences):
        return
    words = [word.lower() for word in tokens.texts()]
    lemmas = [lemma.lower() for lemma in tokens.column("lemma")]
    pos, tags, deps = (list(tokens.column(feature)) for feature in ("pos", "tag", "dep"))
    heads, labels = tokens.links("head").tolist(), [""] * len(tokens)
    if entities and "Entity" in doc and len(named := doc["Entity"]):
        for rows, label in zip(_token_rows(named), named.column("label"), strict=True):
            labels[rows] = [label] * (rows.stop - rows.start)
    starts, ends = tokens.starts.tolist(), tokens.ends.tolist()
    for rows in _token_rows(sentences):
        inside = [
            (head if rows.start <= head < rows.stop else row) - rows.start
            for row, head in enumerate(heads[rows], rows.start)
        ]
        yield Parse(
            words[rows],
            lemmas[rows],
            pos[rows],
            tags[rows],
            deps[rows],
            inside,
            labels[rows],
            starts[rows],
            ends[rows],
        )


def _token_rows(layer: Layer) -> list[slice]:
    """Give the rows of the tokens that start inside each annotation."""
    offsets = np.column_stack([layer.starts, layer.ends])
    return [slice(*ends) for ends in layer.owner["Token"].starts.searchsorted(offsets).tolist()]
