"""The vector space model (Salton and Buckley 1988). A vector gives each of its terms a weight."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

Vector: TypeAlias = Mapping[str, float]
"""A sparse vector: the weight of each term."""

DIGITS = 4
"""The decimals that a weight keeps, so that stored vectors stay small."""


def idf(documents: int, frequency: int) -> float:
    """Give the inverse document frequency of a term that `frequency` of the `documents` hold.

    It is log((documents + 1) / (frequency + 0.5)), which is never 0 or infinite.
    """
    return math.log((max(documents, frequency) + 1) / (frequency + 0.5))


def document_frequencies(documents: Iterable[Iterable[str | None]]) -> tuple[int, Counter[str]]:
    """Count some documents, each given as its terms, and the documents that hold each term."""
    frequencies, size = Counter[str](), 0
    for held in documents:
        frequencies.update(filter(None, dict.fromkeys(held)))
        size += 1
    return size, frequencies


def tfidf_vector(terms: Iterable[str | None], idfs: Vector, log: bool = False) -> Vector:
    """Weigh each term by its count, or with `log` by 1 + log(count), times its entry in `idfs`."""
    counts: Vector = Counter(filter(None, terms))
    if log:
        counts = {term: 1 + math.log(count) for term, count in counts.items()}
    return {term: round(count * idfs[term], DIGITS) for term, count in counts.items()}


def tfidf_vectors(documents: Sequence[Sequence[str | None]], log: bool = False) -> list[Vector]:
    """Give a vector for each list of terms, with the IDF counted in those lists themselves."""
    size, frequencies = document_frequencies(documents)
    idfs = {term: idf(size, frequency) for term, frequency in frequencies.items()}
    return [tfidf_vector(terms, idfs, log) for terms in documents]


def unit_vector(vector: Vector) -> Vector:
    """Scale a vector to a length of 1. An empty one stays empty."""
    length = math.hypot(*vector.values()) or 1
    return {term: weight / length for term, weight in vector.items()}


def mean_vector(vectors: Sequence[Vector]) -> Vector:
    """Give the centroid of some vectors: the mean weight of each term."""
    sums: dict[str, float] = {}
    for vector in vectors:
        for term, weight in vector.items():
            sums[term] = sums.get(term, 0.0) + weight
    return {term: total / len(vectors) for term, total in sums.items()}


def cosines(vectors: Iterable[Vector], target: Vector) -> list[float]:
    """Give the cosine of each vector with one target; 0 where either is empty."""
    length = math.hypot(*target.values())
    found = []
    for vector in vectors:
        product = sum(weight * target[term] for term, weight in vector.items() if term in target)
        found.append(product / (length * math.hypot(*vector.values())) if product else 0.0)
    return found
