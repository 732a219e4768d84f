"""The layers of spaCy's networks, as ONNX graphs whose input `vectors` has a row for each token.

The convolutions take half the usual multiplications, by Winograd's F(4, 3): see Lavin and Gray
(2016), "Fast Algorithms for Convolutional Neural Networks".
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from standoff_nlp.fast.cache import Export

TILE = 4
"""The tokens whose convolutions are found together, from these and a neighbour on either side."""

POINTS = np.array([0, 2 / 3, -2 / 3, 3 / 2, -3 / 2])
"""Where the polynomials are evaluated, besides infinity. These round less than 0, ±1 and ±2."""

EPSILON = 1e-8
"""What thinc's layer normalisation adds to the variance."""

OPSET, IR_VERSION = 17, 8


def _powers(count: int) -> np.ndarray:
    return np.vstack([np.vander(POINTS, count, increasing=True), np.eye(count)[-1]])


FILTER, INPUT, OUTPUT = _powers(3), np.linalg.inv(_powers(TILE + 2)).T, _powers(TILE).T


class Graph:
    """A graph under construction. A value in it goes by its name."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def apply(self, operator: str, *operands: str | ArrayLike, **attributes: Any) -> str:
        """Add an operator on earlier values or on constants, and return its result."""
        names = [each if isinstance(each, str) else self._constant(each) for each in operands]
        result = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [result], **attributes))
        return result

    def saved(self, **inputs: int) -> NDArray[np.uint8]:
        """Return the graph's bytes, given the type of each input. The last value is its output."""
        describe = helper.make_tensor_value_info
        graph = helper.make_graph(
            self._nodes,
            "layers",
            [describe(name, kind, [None, None]) for name, kind in inputs.items()],
            [describe(self._nodes[-1].output[0], TensorProto.FLOAT, None)],
            self._constants,
        )
        opsets = [helper.make_opsetid("", OPSET)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
        return np.frombuffer(model.SerializeToString(), np.uint8)

    def _constant(self, value: ArrayLike) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name


def maxout(layer: Export) -> NDArray[np.uint8]:
    """Make the best of several linear maps, followed by layer normalisation."""
    graph = Graph()
    _activate(graph, graph.apply("MatMul", "vectors", _matrix(layer)), layer)
    return graph.saved(vectors=TensorProto.FLOAT)


def convolutions(layers: Sequence[Export]) -> NDArray[np.uint8]:
    """Make residual maxout layers over windows of three tokens.

    `vectors` holds the first token of every tile, then the second of every tile, and so on, as
    does the output. `windows` has a column for each tile: the six rows of `vectors` that it reads.
    """
    graph, vectors = Graph(), "vectors"

    def transform(matrix: np.ndarray, tiles: str) -> str:
        return graph.apply("MatMul", matrix, graph.apply("Reshape", tiles, [TILE + 2, -1]))

    for layer in layers:
        width = len(layer["W"])
        filters = np.tensordot(FILTER, _matrix(layer).reshape(3, width, -1), 1)
        tiles = transform(INPUT, graph.apply("Gather", vectors, "windows"))
        tiles = graph.apply("Reshape", tiles, [TILE + 2, -1, width])
        mapped = transform(OUTPUT, graph.apply("MatMul", tiles, filters))
        mapped = graph.apply("Reshape", mapped, [-1, layer["b"].size])
        vectors = graph.apply("Add", vectors, _activate(graph, mapped, layer))
    return graph.saved(vectors=TensorProto.FLOAT, windows=TensorProto.INT64)


def linear(weights: NDArray[Any], bias: NDArray[Any]) -> NDArray[np.uint8]:
    """Make a linear layer, from weights with a row for each output."""
    graph = Graph()
    graph.apply("Gemm", "vectors", weights.T, bias)
    return graph.saved(vectors=TensorProto.FLOAT)


def action_scores(lower: Export, upper: Export) -> NDArray[np.uint8]:
    """Make a transition system's maxout layer over its slots, and the linear layer above that.

    `slots` has a row for each state: the rows of `vectors` that it reads. spaCy has a learnt
    vector for each empty slot. Here that is the weight of a last input, which marks such a slot.
    """
    _, width, maps, _ = lower["W"].shape
    weights = np.concatenate([lower["W"], lower["pad"][0, ..., None]], axis=3)
    matrix = weights.transpose(0, 3, 2, 1).reshape(-1, maps * width)
    graph = Graph()
    read = graph.apply("Flatten", graph.apply("Gather", "vectors", "slots"))
    mapped = graph.apply("Gemm", read, matrix, lower["b"].T.ravel())
    graph.apply("Gemm", _best_map(graph, mapped, lower), upper["W"].T, upper["b"])
    return graph.saved(vectors=TensorProto.FLOAT, slots=TensorProto.INT64)


def _matrix(layer: Export) -> Any:
    """Return a maxout layer's weights with a row for each input, and its maps side by side."""
    return layer["W"].transpose(2, 1, 0).reshape(layer["W"].shape[2], -1)


def _activate(graph: Graph, mapped: str, layer: Export) -> str:
    """Finish a maxout layer, given the product with its `_matrix`."""
    best = _best_map(graph, graph.apply("Add", mapped, layer["b"].T.ravel()), layer)
    return graph.apply("LayerNormalization", best, layer["gain"], layer["shift"], epsilon=EPSILON)


def _best_map(graph: Graph, mapped: str, layer: Export) -> str:
    """Take the greatest of a maxout layer's maps, which stand side by side."""
    width, maps = layer["b"].shape
    apart = graph.apply("Reshape", mapped, [-1, maps, width])
    return graph.apply("ReduceMax", apart, axes=[1], keepdims=0)
