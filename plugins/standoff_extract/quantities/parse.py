"""What a document's parse says of the words that a grammar sees. Without one, it says nothing."""

from standoff import Annotation, Layer
from standoff_extract.grammar.words import Words

PLURALS = frozenset({"people", "men", "women", "children", "staff"})
SINGULAR_ENDINGS = ("ss", "us", "is", "series")


class Parse:
    """The tags and dependencies of tokens, looked up by the index of a word."""

    def __init__(self, words: Words, tokens: Layer) -> None:
        self.words, self.tokens = words, tokens

    def tag(self, index: int) -> str:
        """Return the Penn Treebank tag of a word, or an empty string."""
        token = self._token(index)
        return "" if token is None else str(token.get("tag", ""))

    def dep(self, index: int) -> str:
        """Return the relation of a word to its head, or an empty string."""
        token = self._token(index)
        return "" if token is None else str(token.get("dep", ""))

    def modified_tag(self, index: int) -> str:
        """Return the tag of the later noun that a number modifies: NNS in `5 red cars`."""
        token = self._token(index)
        if token is None or token.get("dep") != "nummod":
            return ""
        head = int(self.tokens.links("head")[token.ordinal])
        return str(self.tokens[head].get("tag", "")) if head > token.ordinal else ""

    def is_plural(self, index: int) -> bool:
        """Tell whether a word is a plural common noun, by its ending if it has no tag."""
        word = self.words[index]
        ends_so = len(word) > 3 and word.endswith("s") and not word.endswith(SINGULAR_ENDINGS)
        return word.islower() and (word in PLURALS or (ends_so and self.tag(index) != "VBZ"))

    def _token(self, index: int) -> Annotation | None:
        if not self.words[index]:
            return None
        start, _ = self.words.span(index, index + 1)
        row = int(self.tokens.starts.searchsorted(start, "right")) - 1
        return self.tokens[row] if row >= 0 else None
