"""The corpus statistics module of Saggion and Gaizauskas (2004, section 2.1)."""

from collections import Counter
from collections.abc import Sequence

from standoff import Document, Processor
from standoff_text import stem


class TokenStatistics(Processor):
    """Count how often each token, and its lemma or else its stem, occurs in its document."""

    reads = ("Token", "Token.lemma?")
    writes = ("Token.frequency", "Token.lemma_frequency")

    def process(self, doc: Document) -> None:
        """Add the two counts to every token."""
        tokens = doc["Token"]
        words = [word.lower() for word in tokens.texts()]
        lemmas = () if tokens.lacks("lemma") else tokens.column("lemma")
        roots = [lemma.lower() for lemma in lemmas] if lemmas and all(lemmas) else None
        tokens.set_column("frequency", frequencies(words))
        tokens.set_column(
            "lemma_frequency", frequencies(roots or [stem(word, doc.language) for word in words])
        )


def frequencies(words: Sequence[str]) -> list[int]:
    """Give each word the number of times that it occurs."""
    counts = Counter(words)
    return [counts[word] for word in words]
