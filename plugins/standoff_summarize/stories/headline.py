"""A headline for a story."""

import heapq
from collections import Counter
from collections.abc import Sequence

from standoff import Document
from standoff_summarize.stories.content import words
from standoff_summarize.vectors import Vector, cosines, mean_vector
from standoff_summarize.vocabulary import terms

KEY_WORDS = 5


def headline(documents: Sequence[Document], vectors: Sequence[Vector]) -> str:
    """Give the title of the most typical document that has one, or else the story's key words."""
    centroid = mean_vector(vectors)
    likeness = cosines(vectors, centroid)
    typical = [documents[n] for n in sorted(range(len(vectors)), key=lambda n: -likeness[n])]
    for doc in typical:
        if title := " ".join(str(doc.metadata.get("title") or "").split()):
            return title
    own = vectors[likeness.index(max(likeness))]
    keys = heapq.nlargest(KEY_WORDS, own, key=centroid.__getitem__)
    uses = [word for word, _ in Counter(words(typical[0])).most_common()]
    spellings = dict(reversed(list(zip(terms(uses, typical[0].language), uses, strict=True))))
    return ", ".join(spellings[term] for term in keys) or typical[0].id
