"""Linear layers, which are nearly all of a transformer's work, in full precision or in int8."""

import numpy as np

from standoff_transformers.arrays import Floats
from standoff_transformers.graph.writer import FUSED, GraphWriter

ZERO_POINT = np.uint8(128)
TINY = np.float32(1e-12)
"""The least scale, so that a row of zeros is not divided by zero."""


def product(op: GraphWriter, rows: str, weight: Floats) -> str:
    """Multiply each row by a weight of shape (outputs, inputs)."""
    return op("MatMul", rows, weight.T)


def int8_product(op: GraphWriter, rows: str, weight: Floats) -> str:
    """Do the same in 8 bits, with one scale for each row and one for each output.

    ONNX Runtime's own dynamic quantisation has a single scale for the whole batch, so that a
    text's result depends on the texts beside it. A scale for each word piece avoids that.
    """
    weight_scales = np.maximum(np.abs(weight).max(axis=1) / np.float32(127), TINY)
    small_weight = np.rint(weight / weight_scales[:, None]).astype(np.int8).T
    largest = op("Max", op("ReduceMax", rows, [2]), op("Neg", op("ReduceMin", rows, [2])), TINY)
    scales = op("Div", largest, np.float32(127))
    flat = op("Reshape", scales, [-1])
    zero_points = op("Expand", ZERO_POINT, op("Shape", flat))
    small_rows = op("QuantizeLinear", rows, flat, zero_points, axis=1)
    operands = small_rows, small_weight, np.float32(1), weight_scales, ZERO_POINT
    return op("Mul", op("MatMulIntegerToFloat", *operands, domain=FUSED), scales)
