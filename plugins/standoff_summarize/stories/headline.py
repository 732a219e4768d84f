"""A headline for a story."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from standoff import Document
from standoff_summarize.stories.content import words
from standoff_text import Vector, cosines, mean_vector, terms

KEY_WORDS = 6
"""The most terms in a headline that is made of key words."""


def headline(documents: Sequence[Document], vectors: Sequence[Vector]) -> str:
    """Give the title of the most typical document that has one, or else the story's key words."""
    centroid = mean_vector(vectors)
    closeness = cosines(vectors, centroid)
    typical = [documents[n] for n in sorted(range(len(vectors)), key=lambda n: -closeness[n])]
    for doc in typical:
        if title := " ".join(str(doc.metadata.get("title") or "").split()):
            return title
    own = vectors[closeness.index(max(closeness))]
    keys = heapq.nlargest(KEY_WORDS, own, key=centroid.__getitem__)
    return ", ".join(_phrases(keys, typical[0])) or typical[0].id


def _phrases(keys: Sequence[str], doc: Document) -> Iterator[str]:
    """Spell terms as a document does, each with the key word that it mostly stands beside."""
    written = words(doc)
    uses, pairs = Counter(written), Counter(pairwise(written))
    spellings: dict[str | None, str] = {}
    for word, term in zip(uses, terms(uses, doc.language), strict=True):
        if uses[word] > uses[spellings.get(term, "")]:
            spellings[term] = word
    left = [spellings[term] for term in keys]
    while left:
        word = left.pop(0)
        near = [pair for other in left for pair in ((word, other), (other, word))]
        pair = max(near, key=pairs.__getitem__, default=(word, word))
        if near and 2 * pairs[pair] > uses[word]:
            left = [other for other in left if other not in pair]
            word = " ".join(pair)
        yield word
