"""Words and punctuation marks."""

from functools import cache
from typing import Any

from standoff import Document, Processor


@cache
def _blank(language: str) -> Any:
    import spacy

    try:
        return spacy.blank(language)
    except ImportError:
        return spacy.blank("xx")


class Tokenizer(Processor):
    """Split text into words and punctuation marks."""

    writes = ("Token.norm",)

    def process(self, doc: Document) -> None:
        """Add the tokens."""
        tokens = [token for token in _blank(doc.language).tokenizer(doc.text) if not token.is_space]
        doc.add_layer(
            "Token",
            [token.idx for token in tokens],
            [token.idx + len(token) for token in tokens],
            norm=[None if token.norm == token.lex.norm else token.norm_ for token in tokens],
        )
