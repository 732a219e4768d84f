"""Syntax and sentences."""

from collections.abc import Sequence

import numpy as np

from standoff import Document
from standoff.model import Ints
from standoff_nlp.batch import TokenBatch
from standoff_nlp.model_step import ModelStep
from standoff_nlp.sentences.blocks import STRUCTURE

FEATURES = ("lemma", "pos", "tag", "dep", "morph")


def sentence_bounds(heads: Ints) -> Ints:
    """Return the first token of each tree, and lastly the number of tokens."""
    tokens = np.arange(len(heads))
    reach = np.maximum.accumulate(np.maximum(heads, tokens))
    back = np.minimum.accumulate(np.minimum(heads, tokens)[::-1])[::-1]
    is_bound = np.ones(len(heads) + 1, bool)
    is_bound[1:-1] = (reach[:-1] < tokens[1:]) & (back[1:] > tokens[:-1])  # no arc passes over
    return np.flatnonzero(is_bound)


class Parser(ModelStep):
    """Find lemmas, parts of speech, morphology, dependencies and sentences with a spaCy model."""

    job = "syntax"

    keep_sentences: bool = False
    """Parse the sentences of an existing Sentence layer instead of finding them."""

    @property
    def reads(self) -> tuple[str, ...]:
        """The tokens, the layout and any sentences to keep."""
        return ("Token", "Token.norm?", *STRUCTURE, *(["Sentence"] if self.keep_sentences else []))

    @property
    def writes(self) -> tuple[str, ...]:
        """Features of the tokens, and sentences unless they are given."""
        features = (f"Token.{feature}" for feature in (*FEATURES, "head"))
        return (*features, *([] if self.keep_sentences else ["Sentence"]))

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Parse the documents."""
        self._check_tokens(docs)
        batch = TokenBatch(docs)
        columns = self._annotate(batch.pieces(self.keep_sentences), (*FEATURES, "head"))
        for feature in FEATURES:
            batch.set_column(feature, columns[feature])
        heads = np.array(columns["head"], np.int64) + np.arange(len(batch.words))
        batch.set_links("head", heads)
        if not self.keep_sentences:
            bounds = sentence_bounds(heads)
            batch.add_spans("Sentence", bounds[:-1], bounds[1:])
