"""Linear layers, which are nearly all of a transformer's work, in full precision or in int8."""

from math import gcd

import numpy as np

from standoff_transformers.arrays import Floats
from standoff_transformers.graph.writer import FUSED, GraphWriter

ZERO_POINT = np.uint8(128)
TINY = np.float32(1e-12)
"""The least scale, so that a row of zeros is not divided by zero."""

ROTATED_TOGETHER = 64
"""How many dimensions share one outlier. With BERT, 64 cuts the error of int8 to under a third,
for a few per cent more time."""


def linear(op: GraphWriter, rows: str, weight: Floats, bias: Floats) -> str:
    """Multiply each row by a weight of shape (outputs, inputs), and add the bias."""
    return op("Add", op("MatMul", rows, weight.T), bias)


def int8_linear(op: GraphWriter, rows: str, weight: Floats, bias: Floats) -> str:
    """Do the same in 8 bits, with one scale for each row and one for each output.

    ONNX Runtime's own dynamic quantisation has a single scale for the whole batch, so that a
    text's result depends on the texts beside it. A scale for each word piece avoids that.
    """
    rows, weight = _rotated(op, rows, weight)
    weight_scales = np.maximum(np.abs(weight).max(axis=1) / np.float32(127), TINY)
    small_weight = np.rint(weight / weight_scales[:, None]).astype(np.int8).T
    largest = op("Max", op("ReduceMax", rows, [2]), op("Neg", op("ReduceMin", rows, [2])), TINY)
    scales = op("Div", largest, np.float32(127))
    flat = op("Reshape", scales, [-1])
    zero_points = op("Expand", ZERO_POINT, op("Shape", flat))
    small_rows = op("QuantizeLinear", rows, flat, zero_points, axis=1)
    operands = small_rows, small_weight, np.float32(1), weight_scales, ZERO_POINT
    product = op("MatMulIntegerToFloat", *operands, domain=FUSED)
    return op("Add", op("Mul", product, scales), bias)


def _rotated(op: GraphWriter, rows: str, weight: Floats) -> tuple[str, Floats]:
    """Rotate the rows and the weight by one Hadamard matrix, which leaves their product unchanged.

    A few of a transformer's dimensions are far larger than the rest, and would use up the range
    of 8 bits. The rotation spreads each over its block, as in QuaRot (Ashkboos et al. 2024).
    """
    width = weight.shape[1]
    block = gcd(width, ROTATED_TOGETHER)
    indices = np.arange(block)
    signs = (-1.0) ** np.bitwise_count(indices[:, None] & indices)
    rotation = (signs / block**0.5).astype(np.float32)
    rows = op("Reshape", op("MatMul", op("Reshape", rows, [-1, block]), rotation), [1, -1, width])
    return rows, (weight.reshape(-1, block) @ rotation).reshape(weight.shape)
