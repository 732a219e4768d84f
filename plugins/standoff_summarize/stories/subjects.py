"""A coarse clustering into subjects, which separates only documents that are unrelated."""

from collections.abc import Sequence

import numpy as np

from standoff_text import Vector

RELATED = 0.04
"""The mean cosine from which two groups of documents share a subject."""

MOST_GROUPS = 40
"""The most groups that are compared, each with every other."""


def subjects(vectors: Sequence[Vector], sizes: Sequence[int]) -> list[int]:
    """Join groups, given their mean vectors, by average linkage. Return the sizes that result."""
    columns: dict[str, int] = {}
    places = [[columns.setdefault(term, len(columns)) for term in vector] for vector in vectors]
    matrix = np.zeros((len(vectors), len(columns)))
    for row, vector in enumerate(vectors):
        matrix[row, places[row]] = list(vector.values())
    links, size = matrix @ matrix.T, np.array(sizes)
    np.fill_diagonal(links, -np.inf)
    while links.max() >= RELATED:
        a, b = divmod(int(links.argmax()), len(size))
        links[a] = links[:, a] = (size[a] * links[a] + size[b] * links[b]) / (size[a] + size[b])
        links[b] = links[:, b] = -np.inf
        size[a], size[b] = size[a] + size[b], 0
    return sorted(size[size > 0].tolist(), reverse=True)
