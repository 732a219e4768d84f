"""Runs a model with `transformers`: any architecture, on any device that PyTorch has."""

from collections.abc import Sequence
from importlib import import_module
from itertools import groupby
from typing import Any

import numpy as np

from standoff import SetupError, explain
from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import CLASSIFIERS, Checkpoint, Head
from standoff_transformers.extra import import_transformers, local_folder
from standoff_transformers.networks.base import Input, Network


class TorchNetwork(Network):
    """Only windows of one length go together, so no architecture's padding can alter a result."""

    def __init__(
        self, checkpoint: Checkpoint, head: Head, device: str, trust_code: bool, allow_pickle: bool
    ) -> None:
        kind = checkpoint.config.get("model_type", "unnamed")
        _refuse_unsafe(checkpoint, trust_code, allow_pickle)
        if device != "cpu":
            reason = f'The device is "{device}"'
        elif checkpoint.safetensors:
            reason = f"{checkpoint} has no ONNX file for its architecture, {kind}"
        else:
            reason = f"{checkpoint} has its weights in a pickle"
        transformers = import_transformers(reason)
        self._torch = import_module("torch")
        self._head, self._device = head, device
        self.capacity = 2048 if device == "cpu" else 16_384
        try:
            self._torch.zeros(1, device=device)
        except Exception as error:  # each kind of device has its own type of error
            cause = explain(error).partition("\n")[0]
            raise SetupError(f'PyTorch cannot use the device "{device}" ({cause}).') from error
        for name in checkpoint.safetensors or _pickles(checkpoint):
            checkpoint.file(name)
        folder = local_folder(checkpoint, trust_code)
        transformers.logging.disable_progress_bar()
        verbosity = transformers.logging.get_verbosity()
        transformers.logging.set_verbosity_error()  # its report on the weights is checked below
        try:
            model, report = getattr(
                transformers, f"AutoModel{CLASSIFIERS.get(head, '')}"
            ).from_pretrained(
                folder,
                trust_remote_code=trust_code,
                local_files_only=not trust_code,
                use_safetensors=bool(checkpoint.safetensors),
                dtype=self._torch.float32,
                output_loading_info=True,
            )
            # The config of a T5 that was saved without its decoder denies being of this kind.
            if head == "states" and hasattr(model, "encoder") and hasattr(model, "decoder"):
                model = model.get_encoder()
            self._model = model.to(device).eval()
        except Exception as error:  # an unknown architecture, a damaged file or too little memory
            cause = explain(error).partition("\n")[0]
            raise SetupError(
                f'{checkpoint} could not be loaded on "{device}" ({cause}).'
            ) from error
        finally:
            transformers.logging.set_verbosity(verbosity)
        unused = ("pooler.", "decoder.") if head == "states" else ()
        if missing := sorted(key for key in report["missing_keys"] if not key.startswith(unused)):
            raise SetupError(
                f'{checkpoint} has no weight "{missing[0]}", so it was not trained for this task.'
            )
        checkpoint.refuse_unused(head, report["unexpected_keys"])
        self._has_segments = checkpoint.config.get("type_vocab_size", 0) > 1

    def forward(self, batch: Sequence[Input]) -> Sequence[Floats]:
        """Return the output of each window of a batch."""
        outputs: list[Floats] = []
        for _, group in groupby(batch, key=lambda window: len(window.ids)):
            ids, segments = (self._tensor(rows) for rows in zip(*group, strict=True))
            inputs = {"input_ids": ids, "attention_mask": self._torch.ones_like(ids)}
            if self._has_segments:
                inputs["token_type_ids"] = segments
            with self._torch.inference_mode():
                result = self._model(**inputs)
            output = result.last_hidden_state if self._head == "states" else result.logits
            outputs += map(np.atleast_2d, output.float().cpu().numpy())
        return outputs

    def _tensor(self, rows: Sequence[Any]) -> Any:
        return self._torch.from_numpy(np.stack(rows)).to(self._device)


def _pickles(checkpoint: Checkpoint) -> list[str]:
    return [n for n in checkpoint.names if n.startswith("pytorch_model") and n.endswith(".bin")]


def _refuse_unsafe(checkpoint: Checkpoint, trust_code: bool, allow_pickle: bool) -> None:
    if checkpoint.config.get("auto_map") and not trust_code:
        raise SetupError(
            f"{checkpoint} comes with Python code that would run on this machine. If you have"
            " read that code and trust it, set `trust_code: true`."
        )
    if not checkpoint.safetensors and not _pickles(checkpoint):
        raise SetupError(
            f"{checkpoint} has no weights: neither model.safetensors nor an ONNX file."
        )
    if not checkpoint.safetensors and not allow_pickle:
        raise SetupError(
            f"{checkpoint} has its weights only as a pickle, a format that can run code when it is"
            " loaded. If you trust its source, set `allow_pickle: true`."
        )
