"""Words and punctuation marks."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from standoff import Document
from standoff_nlp.model_step import Model, SpacyStep


class Tokenizer(SpacyStep):
    """Split text into words and punctuation marks, by spaCy's rules for its language."""

    writes = ("Token.norm",)

    model: Model | None = None
    """A spaCy model whose own tokenizer to use instead."""

    def setup(self) -> None:
        """Fetch the model, if there is one."""
        self._saved  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the tokens."""
        from standoff_nlp import engines

        for language, group in groupby(docs, attrgetter("language")):
            alike = list(group)
            with engines.exclusively():
                found = engines.tokens(self._saved or language, alike)
            for doc, tokens in zip(alike, found, strict=True):
                doc.add_layer("Token", tokens.starts, tokens.ends, norm=tokens.norms)
