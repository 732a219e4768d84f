"""Writes an ONNX graph an operator at a time, with its large constants in a file beside it."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL

FUSED = "com.microsoft"
"""The domain of ONNX Runtime's own operators."""

PAGE = 4096
"""A constant larger than this goes in the file, at a multiple of it, so that it can be mapped."""


class GraphWriter:
    """Values are known by name. An input that is not a name becomes a constant."""

    def __init__(self, constants_file: BinaryIO) -> None:
        self._file = constants_file
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._names = (f"v{number}" for number in count())

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add an operator, and return the name of its output."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, outputs: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        """Add an operator, and return the names of its outputs."""
        given = [each if isinstance(each, str) else self.constant(each) for each in inputs]
        names = [next(self._names) for _ in range(outputs)]
        self._nodes.append(helper.make_node(operator, given, names, **attributes))
        return names

    def constant(self, value: Any) -> str:
        """Add an array or a number, and return its name."""
        array, name = np.asarray(value, order="C"), next(self._names)
        if array.nbytes <= PAGE:
            self._constants.append(numpy_helper.from_array(array, name))
            return name
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind)
        tensor.data_location = TensorProto.EXTERNAL
        self._file.write(bytes(-self._file.tell() % PAGE))
        place = {"location": Path(self._file.name).name, "offset": self._file.tell()}
        for key, entry in {**place, "length": array.nbytes}.items():
            tensor.external_data.add(key=key, value=str(entry))
        self._file.write(array.data)
        self._constants.append(tensor)
        return name

    def concatenated(self, times: str, body: Callable[[str], str], axis: int) -> str:
        """Add a loop that runs `body` on each number below `times`, and join what it gives."""
        number, go_on, results = (next(self._names) for _ in range(3))
        outer, self._nodes = self._nodes, []
        longer = self("SequenceInsert", results, body(number))
        still = self("Identity", go_on)
        value, sequence = helper.make_tensor_value_info, helper.make_tensor_sequence_value_info
        loop = helper.make_graph(
            self._nodes,
            f"loop_{number}",
            [value(number, INT64, []), value(go_on, BOOL, []), sequence(results, FLOAT, None)],
            [value(still, BOOL, []), sequence(longer, FLOAT, None)],
        )
        self._nodes = outer
        gathered = self("Loop", times, True, self("SequenceEmpty", dtype=FLOAT), body=loop)
        return self("ConcatFromSequence", gathered, axis=axis)

    def save(self, path: Path, inputs: Mapping[str, Sequence[str | int]], output: str) -> None:
        """Write the graph, given the name and shape of each input, all of which are integers."""
        value = helper.make_tensor_value_info
        described = [value(name, INT64, shape) for name, shape in inputs.items()]
        graph = helper.make_graph(
            self._nodes, "encoder", described, [value(output, FLOAT, None)], self._constants
        )
        versions = [helper.make_opsetid("", 18), helper.make_opsetid(FUSED, 1)]
        model = helper.make_model(graph, opset_imports=versions, ir_version=9)
        path.write_bytes(model.SerializeToString())
