"""The parses of a batch of documents, end to end, as NumPy columns.

`standoff_text.Parse` shows one sentence as lists. The resolver tests all tokens at once instead,
which is what makes it fast.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from standoff import Coded, Document
from standoff.model import Ints, frozen_ints
from standoff_nlp.coreference.labels import Labels, Mask
from standoff_text import DATELINE_SENTENCES, SUBJECTS, VERBS, skip_dateline

READS = (
    *(f"Token.{feature}" for feature in ("lemma", "tag", "dep", "head")),
    *("Sentence", "Entity.label", "Paragraph?"),
)
"""The layers and features that a document needs for `resolve` and `find_person`."""


@dataclass(frozen=True)
class Syntax:
    """Each column has a row for each token. Sentences and the like count on across documents."""

    text: list[str]
    word: Labels
    """The text in lower case."""
    lemma: Labels
    tag: Labels
    dep: Labels
    head: Ints
    sentence: Ints
    paragraph: Ints
    document: Ints
    entity_first: Ints
    entity_last: Ints
    """The ends of the entity that holds the token, or the token itself."""
    entity_label: Labels

    @classmethod
    def of(cls, docs: Sequence[Document]) -> "Syntax":
        """Read the layers in `READS`, with datelines cut loose. There must be a token."""
        layers = [doc["Token"] for doc in docs]
        sizes = list(map(len, layers))
        firsts = np.cumsum([0, *sizes[:-1]])
        text = [word for tokens in layers for word in tokens.texts()]

        def rows(name: str, side: str) -> Ints:
            """Find the first token at or after one side of each annotation."""
            found = [
                first + tokens.starts.searchsorted(getattr(doc[name], side))
                for doc, tokens, first in zip(docs, layers, firsts, strict=True)
                if name in doc
            ]
            return np.concatenate([firsts[:0], *found])

        def numbered(starts: Ints) -> Ints:
            begins = np.zeros(len(text) + 1, np.int64)
            begins[starts] = begins[firsts] = 1
            return frozen_ints(begins[:-1].cumsum() - 1)

        index = np.arange(len(text))
        starts, ends = np.append(rows("Entity", "starts"), 0), np.append(rows("Entity", "ends"), 0)
        entity = starts[:-1].searchsorted(index, "right") - 1
        inside = index < ends[entity]
        labels = [doc["Entity"].coded("label") for doc in docs if len(doc["Entity"])]
        document = np.repeat(np.arange(len(docs)), sizes)
        head = np.concatenate([tokens.links("head") for tokens in layers])
        syntax = cls(
            text,
            Labels.of(text).mapped(str.lower),
            Labels.joined(tokens.coded("lemma") for tokens in layers).mapped(str.lower),
            Labels.joined(tokens.coded("tag") for tokens in layers),
            Labels.joined(tokens.coded("dep") for tokens in layers),
            np.where(head < 0, index, head + firsts[document]),
            numbered(rows("Sentence", "starts")),
            numbered(rows("Paragraph", "starts")),
            document,
            np.where(inside, starts[entity], index),
            np.where(inside, ends[entity] - 1, index),
            Labels.joined([*labels, Coded([0], [""])])[np.where(inside, entity, -1)],
        )
        for doc, first in zip(docs, firsts.tolist(), strict=True):
            for start in doc["Sentence"].starts[:DATELINE_SENTENCES].tolist():
                if (end := skip_dateline(doc.text, start)) > start:
                    own = (first + doc["Token"].starts.searchsorted([start, end])).tolist()
                    syntax._detach(own[0], own[1], first + len(doc["Token"]))
        return syntax

    def _detach(self, first: int, end: int, stop: int) -> None:
        """Cut a dateline, the tokens from `first` to `end`, out of its sentence's tree, in place.

        The parser often takes it for the subject, and the true subject for an apposition to it.
        The words that hung from it take over its role. `stop` is where the document ends.
        """
        head, dep, inside = self.head, self.dep.codes, self.index[first:end]
        hanging = end + np.flatnonzero((first <= head[end:stop]) & (head[end:stop] < end))
        for word, mark in zip(hanging, self.dep[hanging].among("punct"), strict=True):
            top = head[word]
            for _ in inside:  # up to the dateline's highest word
                top = head[top] if first <= head[top] < end else top
            dep[word] = dep[word if mark else top]
            head[word] = word if first <= head[top] < end else head[top]
        head[inside] = np.clip(head[inside], first, end - 1)
        loose = inside[~self.dep[inside].among("compound")]
        unlabelled = self.dep.vocabulary.setdefault("dep", len(self.dep.vocabulary))
        head[loose], dep[loose] = loose, unlabelled

    @cached_property
    def index(self) -> Ints:
        """The number of each token."""
        return np.arange(len(self.text))

    @cached_property
    def capital(self) -> Mask:
        """Whether each token starts with a capital letter."""
        return np.array([word[:1].isupper() for word in self.text])

    @cached_property
    def subtree(self) -> tuple[Ints, Ints]:
        """The first and last token that each one governs, less punctuation at the edges."""
        words = ~self.dep.among("punct")
        return follow(self.outermost(words, np.minimum)), follow(self.outermost(words, np.maximum))

    @cached_property
    def clause(self) -> Ints:
        """The nearest verb at or above each token, or else the root."""
        return follow(np.where(self.tag.among(*VERBS), self.index, self.head))

    @cached_property
    def subject(self) -> Ints:
        """The subject of the nearest token, at or above each one, that has a subject; or -1."""
        own = self.child(self.dep.among(*SUBJECTS))
        return own[follow(np.where(own < 0, self.head, self.index))]

    @cached_property
    def quoted(self) -> Mask:
        """Whether each token stands in quotation marks."""
        return self._between(self.tag.among("``"), self.tag.among("''"), self.paragraph)

    @cached_property
    def bracketed(self) -> Mask:
        """Whether each token stands in brackets."""
        return self._between(self.word.among("(", "["), self.word.among(")", "]"), self.sentence)

    def child(self, wanted: Mask) -> Ints:
        """Give each token's last child among those wanted, or -1."""
        children = np.full(len(self.text), -1)
        np.maximum.at(children, self.head[wanted], self.index[wanted])
        return children

    def outermost(self, wanted: Mask, side: np.ufunc) -> Ints:
        """Of each token and its wanted children, give the first or last, as `side` picks."""
        furthest = self.index.copy()
        side.at(furthest, self.head[wanted], self.index[wanted])
        return furthest

    def beside(self, tokens: Ints, step: int) -> Ints:
        """Give the neighbour of each of some tokens, or the token itself where a sentence ends."""
        moved = np.minimum(np.maximum(tokens + step, 0), len(self.text) - 1)
        return np.where(self.sentence[moved] == self.sentence[tokens], moved, tokens)

    def _between(self, opens: Mask, closes: Mask, unit: Ints) -> Mask:
        mark = np.maximum.accumulate(np.where(opens | closes, self.index, 0))
        inside: Mask = opens[mark] & (unit[mark] == unit)
        return inside


def follow(pointers: Ints) -> Ints:
    """Follow each chain of pointers to its end, doubling the stride at every step."""
    for _ in range(len(pointers).bit_length()):
        further = pointers[pointers]
        if (further == pointers).all():
            break
        pointers = further
    return pointers
