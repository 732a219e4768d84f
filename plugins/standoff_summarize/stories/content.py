"""What a document is about, as a vector of unit length."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from standoff import Document
from standoff_text import Vector, general_idfs, split_words, terms, unit_vector

NUMBER = re.compile(r"[\d.,:/]+")

OPENING = 10_000
"""Only this many characters at the start of a document are read to find its subject."""

MOST_TERMS = 200
"""The terms that a document's vector keeps. With all of them, any two long documents would be
alike, because both have "case", "follow" and a hundred other common words."""

PRIOR_DOCUMENTS = 50
"""IDF is smoothed with this many documents of general language, or else the terms that all of a
few reports share would get no weight."""

FIRST_USE = 0.6
"""A term that occurs n times has the term frequency FIRST_USE + log(n)."""

NAME_WEIGHT = 0.75
"""The factor for a term that always has a capital. Each report has rare names of its own, which
would otherwise outweigh what it shares with the others."""


def words(doc: Document) -> list[str]:
    """Give the words of a document's title and opening, without numbers and single letters."""
    title, opening = str(doc.metadata.get("title") or ""), doc.text[:OPENING]
    found = split_words(opening if title in opening else f"{title}\n{opening}", doc.language)
    return [
        word for word in found if len(word) > 1 and (word.isalpha() or not NUMBER.fullmatch(word))
    ]


def content_vectors(documents: Sequence[Document]) -> list[Vector]:
    """Weigh each document's terms by tf*idf."""
    weights = [_term_weights(doc) for doc in documents]
    frequencies = Counter(term for each in weights for term in each)
    language = Counter(doc.language for doc in documents).most_common(1)[0][0]
    idfs = {
        term: math.log(
            (len(documents) + PRIOR_DOCUMENTS + 1)
            / (frequencies[term] + PRIOR_DOCUMENTS * math.exp(-general))
        )
        for term, general in zip(frequencies, general_idfs(frequencies, language), strict=True)
    }
    return [_strongest({term: tf * idfs[term] for term, tf in each.items()}) for each in weights]


def _strongest(vector: Vector) -> Vector:
    """Keep the `MOST_TERMS` highest weights of a vector, and scale it to a length of 1."""
    if len(vector) > MOST_TERMS:
        least = sorted(vector.values())[-MOST_TERMS]
        vector = {term: weight for term, weight in vector.items() if weight >= least}
    return unit_vector(vector)


def _term_weights(doc: Document) -> dict[str, float]:
    uses, counts, common = Counter(words(doc)), dict[str, int](), set()
    for term, (word, n) in zip(terms(uses, doc.language), uses.items(), strict=True):
        if term:
            counts[term] = counts.get(term, 0) + n
            if word[0].islower():
                common.add(term)
    return {
        term: (FIRST_USE + math.log(n)) * (1 if term in common else NAME_WEIGHT)
        for term, n in counts.items()
    }
