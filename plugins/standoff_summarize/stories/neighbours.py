"""The nearest sparse vectors, found through a pruned index in about linear time."""

from collections.abc import Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from standoff_text import Vector

Rows: TypeAlias = NDArray[np.intp]
Floats: TypeAlias = NDArray[np.float64]
Matrix: TypeAlias = "csr_array[np.float64, tuple[int, int]]"

KEY_TERMS = 40
"""Only this many of a vector's highest-weighted terms are indexed and looked up."""

POSTINGS = 24
"""The most vectors that the inverted index keeps for one term: those that weigh it highest."""

NEAREST = 5
"""How many neighbours each vector gets."""


def as_matrix(vectors: Sequence[Vector]) -> Matrix:
    """Give each vector a row and each term a column."""
    columns = {term: n for n, term in enumerate(sorted(set(chain.from_iterable(vectors))))}
    weights = np.fromiter(chain.from_iterable(vector.values() for vector in vectors), float)
    places = np.fromiter(map(columns.__getitem__, chain.from_iterable(vectors)), int)
    edges = np.cumsum([0, *map(len, vectors)])
    return csr_array((weights, places, edges), shape=(len(vectors), len(columns) or 1))


def candidates(rows: Matrix, targets: Matrix) -> tuple[Rows, Rows]:
    """Pair each row with the few targets that share most of its heaviest terms."""
    keys = _heaviest(targets, KEY_TERMS)
    index = _heaviest(csr_array(keys.T), POSTINGS)
    looked_up = keys if rows is targets else _heaviest(rows, KEY_TERMS)
    pairs = _heaviest(looked_up @ index, NEAREST + 1).tocoo()  # a row may find itself
    return pairs.row.astype(np.intp), pairs.col.astype(np.intp)


def dots(left: Matrix, i: Rows, right: Matrix, j: Rows) -> Floats:
    """Give the dot product of each `left[i]` with its `right[j]`. Put the shorter vectors left."""
    cells = left[i].tocoo()
    if not cells.nnz:
        return np.zeros(len(i))
    right.sum_duplicates()  # this sorts each row, so that it can be searched by bisection
    products = cells.data * right[j[cells.row], cells.col]
    return np.bincount(cells.row, products, len(i)).astype(float)


def _heaviest(matrix: Matrix, count: int) -> Matrix:
    """Keep the largest values of each row. All values lie between 0 and 1."""
    cells = matrix.tocoo()
    order = np.argsort(2.0 * cells.row - cells.data, kind="stable")
    kept = order[np.arange(cells.nnz) - matrix.indptr[cells.row] < count]
    return csr_array((cells.data[kept], (cells.row[kept], cells.col[kept])), shape=matrix.shape)
