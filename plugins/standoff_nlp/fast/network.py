"""The layers that take most of the arithmetic, run by ONNX Runtime."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float32]


class Network:
    """One of the graphs that `export_graphs` makes, on one core."""

    def __init__(self, graph: NDArray[np.uint8]) -> None:
        import onnxruntime  # here, since `tokenizer` alone does not need it

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        session = onnxruntime.InferenceSession(graph.tobytes(), options, ["CPUExecutionProvider"])
        self._run = session.run

    def __call__(self, **inputs: NDArray[Any]) -> Floats:
        """Return the graph's one output."""
        output: Floats = self._run(None, inputs)[0]
        return output
