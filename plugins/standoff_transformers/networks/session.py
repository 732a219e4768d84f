"""ONNX Runtime sessions, set up for inputs whose shape differs every time."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from standoff.models import loading

INT8_PRODUCT = bytes.fromhex(
    "08073a5e0a1a0a01610a0162120163220d4d61744d756c496e74656765723a001201675a130a0161"
    "120e0a0c080212080a0208040a0208045a130a0162120e0a0c080312080a0208040a02080462130a"
    "0163120e0a0c080612080a0208040a02080442040a00100d"
)
"""A graph of one operator, `c = MatMulInteger(a, b)`, kept as bytes since `onnx` loads slowly."""


def open_session(path: Path) -> Any:
    """Load a graph. It uses every core unless `OMP_NUM_THREADS` is set, as it is in a worker."""
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
    options.log_severity_level = 4  # an error is raised, and need not be printed too
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if int8_overflows():  # this avoids it, but would halve the speed where it is not needed
        options.add_session_config_entry("session.x64quantprecision", "1")
    with loading(path):
        return onnxruntime.InferenceSession(
            path,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["BiasGeluFusion"],  # `Add` and then `Gelu` take two thirds as long
        )


@cache
def int8_overflows() -> bool:
    """Tell whether this processor's fast int8 product saturates, as on x86 without VNNI."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(INT8_PRODUCT, options, ["CPUExecutionProvider"])
    largest = {"a": np.full((4, 4), 255, np.uint8), "b": np.full((4, 4), 127, np.int8)}
    return bool((session.run(None, largest)[0] != 4 * 255 * 127).any())
