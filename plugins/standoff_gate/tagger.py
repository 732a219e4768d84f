"""The `gate-tagger` processor."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from standoff import Document, Processor
from standoff_nlp import Parser

PENN_TAGS = {
    "HYPH": ":",
    "NFP": ":",
    "-LRB-": "(",
    "-RRB-": ")",
    "``": "''",
    "AFX": "JJ",
    "ADD": "NN",
    "XX": "NN",
}
"""What GATE's tagger has for those of OntoNotes' tags that it lacks."""


class GateTagger(Processor):
    """Give each token its part of speech as `category`, in the Penn Treebank tags of GATE's tagger.

    The tags come from a spaCy model, so they are not always those that GATE would choose.
    """

    reads = ("Token",)
    writes = ("Token.category",)
    languages = ("en",)

    model: str = "en_core_web_sm"
    """The name of an English spaCy model."""

    def fingerprint(self) -> Any:
        """Give the versions of spaCy and the model."""
        return self._parser.fingerprint()

    def setup(self) -> None:
        """Load the model."""
        self._parser.setup()

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Tag the tokens."""
        copies = [Document(doc.text, metadata={"language": doc.language}) for doc in docs]
        for doc, copy in zip(docs, copies, strict=True):
            copy.add_layer("Token", doc["Token"].starts, doc["Token"].ends)
        self._parser.process_batch(copies)
        for doc, copy in zip(docs, copies, strict=True):
            tagged = zip(copy["Token"].texts(), copy["Token"].column("tag"), strict=True)
            doc["Token"].set_column("category", [_category(*token) for token in tagged])

    @cached_property
    def _parser(self) -> Parser:
        return Parser(model=self.model)


def _category(word: str, tag: str | None) -> str | None:
    return "TO" if word.lower() == "to" else PENN_TAGS.get(tag or "", tag)
