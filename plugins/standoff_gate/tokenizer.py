"""The `gate-tokenizer` processor."""

from standoff import Document, Processor


class GateTokenizer(Processor):
    """Split text into GATE's `Token` and `SpaceToken`, with the features that JAPE grammars test.

    `$3.50` is four tokens and `1980s` two, while `well-known` is one.
    """

    writes = (
        *("Token.string", "Token.length", "Token.kind", "Token.orth", "Token.type"),
        *("Token.subkind", "Token.symbolkind", "Token.position"),
        *("SpaceToken.string", "SpaceToken.length", "SpaceToken.kind"),
    )

    english: bool = True
    """Whether to make one token of `'s`, `n't` and `3rd`, as ANNIE's English tokeniser does."""

    split_hyphens: bool = False
    """Whether a hyphen always stands alone, as with GATE's alternate rules."""

    def process(self, doc: Document) -> None:
        """Add the tokens."""
        from standoff_gate.tokens import tokens

        for name, found in tokens(doc.text, self.english, self.split_hyphens).items():
            doc.add_layer(name, found.starts, found.ends, **found.columns)
