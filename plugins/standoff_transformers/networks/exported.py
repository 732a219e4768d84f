"""Runs an ONNX file that comes with a model, as Optimum and Transformers.js export them."""

from collections.abc import Sequence

import numpy as np

from standoff import SetupError
from standoff_transformers.arrays import Floats, Ints
from standoff_transformers.checkpoint import Checkpoint, Head
from standoff_transformers.networks.base import Input, Network
from standoff_transformers.networks.session import open_session

OUTPUTS: dict[Head, tuple[str, ...]] = {
    "states": ("last_hidden_state", "token_embeddings"),
    "tokens": ("logits",),
    "text": ("logits",),
}


def find_onnx_file(checkpoint: Checkpoint, int8: bool) -> str | None:
    """Return the name of the model's ONNX file of that precision, if it has one."""
    stems = ("model_quantized", "model_int8", "model_quint8_avx2") if int8 else ("model",)
    names = (f"{folder}{stem}.onnx" for stem in stems for folder in ("onnx/", ""))
    return next((name for name in names if name in checkpoint.names), None)


class ExportedNetwork(Network):
    """Windows go singly: such a file may be quantised, and then a batch's members interact."""

    capacity = 0

    def __init__(self, checkpoint: Checkpoint, name: str, head: Head) -> None:
        for weights in (f"{name}_data", f"{name}.data"):  # beside a graph that is over 2 GB
            if weights in checkpoint.names:
                checkpoint.file(weights)
        self._session = open_session(checkpoint.file(name))
        self._types = {
            each.name: np.int32 if each.type == "tensor(int32)" else np.int64
            for each in self._session.get_inputs()
        }
        offered = [each.name for each in self._session.get_outputs()]
        self._output = [output for output in OUTPUTS[head] if output in offered][:1]
        if not self._output:
            raise SetupError(
                f"{name} of {checkpoint} gives {', '.join(offered)}, and not {OUTPUTS[head][0]}."
            )
        if unknown := self._types.keys() - _feeds(Input(np.arange(1), np.arange(1))).keys():
            raise SetupError(
                f"{name} of {checkpoint} is not an encoder: it also takes {min(unknown)}."
            )

    def forward(self, batch: Sequence[Input]) -> Sequence[Floats]:
        """Return the output of each window."""
        outputs = []
        for feeds in map(_feeds, batch):
            inputs = {name: feeds[name][None].astype(kind) for name, kind in self._types.items()}
            output = self._session.run(self._output, inputs)[0][0]
            outputs.append(np.atleast_2d(output).astype(np.float32, copy=False))
        return outputs


def _feeds(window: Input) -> dict[str, Ints]:
    return {
        "input_ids": window.ids,
        "token_type_ids": window.segments,
        "attention_mask": np.ones_like(window.ids),
    }
