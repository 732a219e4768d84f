"""What a document is about, as a vector of unit length."""

import math
from collections import Counter
from collections.abc import Sequence

from standoff import Document
from standoff_summarize.background import general_idfs
from standoff_summarize.vectors import Vector, unit_vector
from standoff_summarize.vocabulary import WORD, terms

OPENING = 10_000
"""The characters that tell a document's subject."""

PRIOR = 50
"""The language at large counts as this many documents, so a few reports keep their shared terms."""

FIRST_USE = 0.6
"""The weight of a term's first use. Further uses add their logarithm."""


def words(doc: Document) -> list[str]:
    """Give the words of a document's title and opening, without numbers and single letters."""
    title, opening = str(doc.metadata.get("title") or ""), doc.text[:OPENING]
    found = WORD.findall(opening if title in opening else f"{title}\n{opening}")
    return [word for word in found if len(word) > 1 and not word.isdigit()]


def content_vectors(documents: Sequence[Document]) -> list[Vector]:
    """Weigh each document's terms by tf*idf."""
    counts = [_term_counts(doc) for doc in documents]
    held = Counter(term for each in counts for term in each)
    language = Counter(doc.language for doc in documents).most_common(1)[0][0]
    idfs = {
        term: math.log((len(documents) + PRIOR + 1) / (held[term] + PRIOR * math.exp(-general)))
        for term, general in zip(held, general_idfs(held, language), strict=True)
    }
    return [
        unit_vector({term: (FIRST_USE + math.log(n)) * idfs[term] for term, n in each.items()})
        for each in counts
    ]


def _term_counts(doc: Document) -> dict[str, int]:
    uses, counts = Counter(words(doc)), dict[str, int]()
    for term, n in zip(terms(uses, doc.language), uses.values(), strict=True):
        if term:
            counts[term] = counts.get(term, 0) + n
    return counts
