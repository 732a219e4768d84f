"""Runs the graph that is built from a model's safetensors, and keeps it in the cache."""

import hashlib
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from standoff import SetupError
from standoff.models import cache_folder
from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import Checkpoint, Head
from standoff_transformers.graph import GRAPH_VERSION
from standoff_transformers.networks.base import Input, Network
from standoff_transformers.networks.session import open_session


class BuiltNetwork(Network):
    """A graph that takes its windows end to end, with no padding."""

    capacity = 512  # from 128 to 1,024 were timed with BERT and MiniLM, and differ by a tenth

    def __init__(self, checkpoint: Checkpoint, head: Head, int8: bool) -> None:
        self._head = head
        self._session = open_session(_cached_graph(checkpoint, head, int8))

    def forward(self, batch: Sequence[Input]) -> Sequence[Floats]:
        """Return the output of each window of a batch."""
        lengths = np.array([len(window.ids) for window in batch], dtype=np.int64)
        ends = lengths.cumsum()
        starts = ends - lengths
        inputs = {
            "ids": np.concatenate([window.ids for window in batch])[None],
            "segments": np.concatenate([window.segments for window in batch])[None],
            "positions": (np.arange(ends[-1]) - starts.repeat(lengths))[None],
            "starts": starts,
            "ends": ends,
        }
        rows = self._session.run(None, inputs)[0][0]
        return list(rows[:, None]) if self._head == "text" else np.split(rows, ends[:-1])


def _cached_graph(checkpoint: Checkpoint, head: Head, int8: bool) -> Path:
    """Return the graph's file, building it once however many processes ask."""
    version: list[object] = [GRAPH_VERSION]
    if checkpoint.commit is None:
        stats = (checkpoint.file(name).stat() for name in checkpoint.safetensors)
        version += checkpoint.config, [(s.st_size, s.st_mtime_ns, s.st_ctime_ns) for s in stats]
    kind = f"{head}-{'int8' if int8 else 'float32'}"
    name = f"{Path(checkpoint.source).name}-{_digest([str(checkpoint), checkpoint.commit])}-{kind}"
    home = cache_folder() / "graphs" / name
    graph = home / _digest(version) / "model.onnx"
    if graph.exists():
        return graph
    from filelock import FileLock

    from standoff_transformers.graph.transformer import write_graph

    try:
        home.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(home.with_name(f"{name}.lock")):
            if not graph.exists():
                shutil.rmtree(home, ignore_errors=True)  # an outdated or unfinished graph
                (scratch := home / "part").mkdir(parents=True, exist_ok=True)
                write_graph(checkpoint, head, int8, scratch)
                scratch.rename(graph.parent)
    except OSError as error:
        raise SetupError(
            f"The graph of {checkpoint} could not be written to {home} ({error.strerror})."
            " Set STANDOFF_CACHE to a folder that can be written and has room."
        ) from error
    return graph


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
