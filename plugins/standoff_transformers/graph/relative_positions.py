"""The terms that MPNet and DeBERTa add to attention, by the distance between two word pieces.

Both look distances up in buckets. Here each table is unfolded once, to a row for every distance
from `1 - longest` to `longest - 1`, so that the graph needs only a subtraction.
"""

from typing import Any

import numpy as np

from standoff_transformers.arrays import Floats, Ints
from standoff_transformers.graph.families import epsilon_of
from standoff_transformers.graph.weights import Weights
from standoff_transformers.graph.writer import GraphWriter


def mpnet_table(weights: Weights, longest: int) -> Floats:
    """Return the bias of each head for each distance, query less key (Song et al. 2020).

    As in T5, each direction has 16 buckets: 8 exact, and 8 that widen up to a distance of 128.
    """
    distances = np.arange(1 - longest, longest)
    far = np.log(np.maximum(abs(distances), 8).astype(np.float32) / 8) / np.float32(np.log(16)) * 8
    buckets = np.where(abs(distances) < 8, abs(distances), np.minimum(8 + far.astype(int), 15))
    table = weights["encoder.relative_attention_bias.weight"]
    biases: Floats = table[buckets + 16 * (distances < 0)]
    return biases.T


def mpnet_bias(op: GraphWriter, table: str, length: str, longest: int) -> str:
    """Add the operators that give a window's bias, of shape (1, heads, length, length)."""
    rows = op("Add", _distances(op, length), longest - 1)
    return op("Unsqueeze", op("Gather", table, rows, axis=1), [0])


def deberta_vectors(weights: Weights, config: dict[str, Any], longest: int) -> Floats:
    """Return the vector of each distance, query less key (He et al. 2021)."""
    table = weights["encoder.rel_embeddings.weight"]
    gain, bias = weights.of_layer("encoder.LayerNorm")
    spread = np.sqrt(table.var(axis=1, keepdims=True) + epsilon_of(config))
    vectors: Floats = (table - table.mean(axis=1, keepdims=True)) / spread * gain + bias
    return vectors[_deberta_buckets(config, longest)]


def deberta_bias(
    op: GraphWriter, query: str, key: str, tables: tuple[Floats, Floats], length: str
) -> str:
    """Add the content-to-position and position-to-content terms of a window.

    `tables` are the distances' vectors as queries and as keys: (heads, head width, distances).
    """
    heads, width, distances = tables[0].shape
    middle = distances // 2
    bounds = op("Sub", [middle + 1], length), op("Add", [middle], length)
    columns = op("Add", _distances(op, length), op("Sub", length, 1))
    row_starts = op("Mul", _positions(op, length), op("Sub", op("Add", length, length), 1))
    terms = []
    for content, table, axis in ((query, tables[1], 1), (key, tables[0], 0)):
        by_head = op("Transpose", op("Reshape", content, [-1, heads, width]), perm=[1, 0, 2])
        scores = op("MatMul", by_head, op("Slice", table, *bounds, [2]))
        cells = op("Add", columns, op("Unsqueeze", row_starts, [axis]))
        terms.append(op("Gather", op("Reshape", scores, [1, heads, -1]), cells, axis=2))
    return op("Add", *terms)


def _deberta_buckets(config: dict[str, Any], longest: int) -> Ints:
    """Near distances have a bucket each, and the far ones share buckets on a logarithmic scale."""
    span, reach = config["position_buckets"], config.get("max_relative_positions", -1)
    reach, exact = reach if reach > 0 else longest, span // 2
    distances = np.arange(1 - longest, longest)
    ratio = np.maximum(abs(distances), exact).astype(np.float32) / exact
    far = np.ceil(np.log(ratio) / np.log(np.float32((reach - 1) / exact)) * (exact - 1)) + exact
    buckets = np.where(abs(distances) <= exact, distances, far * np.sign(distances))
    return np.asarray(np.clip(buckets + span, 0, 2 * span - 1), dtype=np.int64)


def _positions(op: GraphWriter, length: str) -> str:
    return op("Range", 0, op("Squeeze", length), 1)


def _distances(op: GraphWriter, length: str) -> str:
    positions = _positions(op, length)
    return op("Sub", op("Unsqueeze", positions, [1]), positions)
