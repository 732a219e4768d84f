"""The pairs of snippets that are worth aligning, found through an inverted index."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

PARTNERS = 8
"""How many others each snippet chooses to be aligned with."""

BLOCK = 200
"""A term's postings are cut into blocks of this many snippets, and it links only those in one
block. So a very common term does not make the work quadratic."""

ROWS_AT_ONCE = 500
"""How many snippets are scored in one sparse product, which bounds the memory."""


def neighbours(terms: Sequence[Sequence[str]], most: int) -> Iterator[list[int]]:
    """For each snippet, yield the others that share most of its terms, rare ones counting more."""
    from scipy.sparse import csr_array

    keys = [dict.fromkeys([*own, *map(" ".join, pairwise(own))]) for own in terms]
    frequency = Counter(key for own in keys for key in own)
    seen = Counter[str]()
    postings: dict[tuple[str, int], int] = defaultdict(lambda: len(postings))
    cells = []
    for row, own in enumerate(keys):
        for key in own:
            weight = np.log1p(len(keys) / frequency[key]) * (0.5 if " " in key else 1)
            cells.append((row, postings[key, seen[key] // BLOCK], weight))
            seen[key] += 1
    table = np.array(cells).reshape(-1, 3)
    rows, columns, weights = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
    weights /= np.sqrt(np.bincount(rows, weights**2, len(keys)))[rows]
    index = csr_array((weights, (rows, columns)), shape=(len(keys), len(postings)))
    inverted = index.T.tocsr()
    for first in range(0, len(keys), ROWS_AT_ONCE):
        scores = index[first : first + ROWS_AT_ONCE] @ inverted
        for row, (start, end) in enumerate(pairwise(scores.indptr), first):
            found = scores.indices[start:end]
            best = found[np.lexsort((found, -scores.data[start:end]))[: most + 1]]
            yield [other for other in best.tolist() if other != row][:most]


def pairs_of(partners: Iterable[Iterable[int]]) -> list[tuple[int, int]]:
    """Turn each snippet's partners into pairs, each once and the earlier snippet first."""
    return sorted({(min(i, j), max(i, j)) for i, found in enumerate(partners) for j in found})
