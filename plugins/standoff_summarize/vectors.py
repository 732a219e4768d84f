"""The vector space model (Salton 1988). A vector gives each of its terms a weight."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

Vector: TypeAlias = Mapping[str, float]

DIGITS = 4
"""The decimals that a stored weight keeps."""


def tfidf_vector(terms: Iterable[str | None], idfs: Vector, log: bool = False) -> Vector:
    """Weigh each term by its frequency, or 1 + its logarithm, times its inverse document one."""
    counts: Vector = Counter(filter(None, terms))
    if log:
        counts = {term: 1 + math.log(count) for term, count in counts.items()}
    return {term: round(count * idfs[term], DIGITS) for term, count in counts.items()}


def unit_vector(vector: Vector) -> Vector:
    """Scale a vector to a length of 1, unless it has none."""
    length = math.hypot(*vector.values()) or 1
    return {term: weight / length for term, weight in vector.items()}


def mean_vector(vectors: Sequence[Vector]) -> Vector:
    """Average the weights of each term."""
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
