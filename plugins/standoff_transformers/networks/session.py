"""ONNX Runtime sessions, set up for inputs whose shape differs every time."""

import os
from pathlib import Path
from typing import Any

import onnxruntime

from standoff.models import loading


def open_session(path: Path) -> Any:
    """Load a graph. It uses every core unless `OMP_NUM_THREADS` is set, as it is in a worker."""
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.enable_mem_pattern = False  # it would keep a plan for every shape that it meets
    options.log_severity_level = 4  # an error is raised, and need not be printed too
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # Without this, int8 products overflow on x86 processors that lack the VNNI instructions.
    options.add_session_config_entry("session.x64quantprecision", "1")
    with loading(path):
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
