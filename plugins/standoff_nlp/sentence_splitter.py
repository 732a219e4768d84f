"""Sentences, from layout and punctuation."""

from collections.abc import Sequence
from typing import Any

from standoff import Document, Processor
from standoff_nlp.batch import TokenBatch
from standoff_nlp.models import spacy_version
from standoff_nlp.sentences.blocks import STRUCTURE
from standoff_nlp.sentences.splitting import Lines


class SentenceSplitter(Processor):
    """Find sentences from punctuation and layout, in any language and with nothing to download."""

    reads = ("Token", *STRUCTURE)
    writes = ("Sentence",)

    abbreviations: tuple[str, ...] = ()
    """Further abbreviations, such as `Abt.`. Only a word like `The` starts a sentence next."""

    lines: Lines = "guess"
    """`guess` tells wrapped lines from lists, `break` ends a sentence at every line break, and
    `sentence` makes each line exactly one."""

    def fingerprint(self) -> Any:
        """Give the version of spaCy, whose abbreviations and stop words are used."""
        return {"spacy": spacy_version()}

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the sentences."""
        batch = TokenBatch(docs)
        bounds = batch.sentences(self.abbreviations, self.lines)
        batch.add_spans("Sentence", bounds[:-1], bounds[1:])
