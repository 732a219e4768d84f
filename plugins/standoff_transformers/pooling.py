"""One vector for a text from those of its word pieces, as sentence-transformers defines it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from safetensors.numpy import load_file

from standoff import SetupError
from standoff.models import loading
from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import Checkpoint

MODES: dict[str, tuple[str, Callable[[Floats], Floats]]] = {
    "cls": ("cls_token", lambda states: states[0]),
    "max": ("max_tokens", lambda states: states.max(axis=0)),
    "mean": ("mean_tokens", lambda states: states.mean(axis=0)),
    "mean_sqrt_len_tokens": (
        "mean_sqrt_len_tokens",
        lambda states: states.sum(axis=0) / len(states) ** 0.5,
    ),
    "weightedmean": (
        "weightedmean_tokens",
        lambda states: np.average(states, axis=0, weights=np.arange(len(states)) + 1),
    ),
    "lasttoken": ("lasttoken", lambda states: states[-1]),
}
"""Each way to pool: its name, its flag in older files (after `pooling_mode_`), and the function."""

ACTIVATIONS: dict[str, Callable[[Floats], Floats]] = {"Tanh": np.tanh, "Identity": np.asarray}


class Pooling:
    """The modules that `modules.json` lists after the transformer. Without it, the plain mean."""

    def __init__(self, checkpoint: Checkpoint) -> None:
        general = checkpoint.settings("config_sentence_transformers.json")
        reading = checkpoint.settings("sentence_bert_config.json")
        self.prefix: str = (general.get("prompts") or {}).get(
            general.get("default_prompt_name"), ""
        )
        """What the model expects before every text."""
        self.window: int | None = reading.get("max_seq_length")
        """The most word pieces that the model was trained to pool."""
        self.lowercase: bool = reading.get("do_lower_case", False)
        self.includes_prefix = True
        self._modes = ["mean"]
        self._layers: list[Callable[[Floats], Floats]] = []
        for module in checkpoint.settings("modules.json"):
            kind, folder = module["type"].rpartition(".")[2], module["path"]
            if kind == "Pooling":
                self._read_modes(checkpoint, folder)
            elif kind == "Dense":
                self._layers.append(_dense(checkpoint, folder))
            elif kind == "Normalize":
                self._layers.append(_unit)
            elif kind != "Transformer" or folder:
                raise _unsupported(checkpoint, f"the module {module['type']}")

    def pool(self, states: Floats) -> Floats:
        """Return one vector for the word pieces of a window."""
        return np.concatenate([MODES[mode][1](states) for mode in self._modes], dtype=np.float32)

    def finish(self, vector: Floats) -> Floats:
        """Pass a pooled vector through the dense and normalising layers."""
        for layer in self._layers:
            vector = layer(vector)
        return vector

    def _read_modes(self, checkpoint: Checkpoint, folder: str) -> None:
        settings = checkpoint.settings(f"{folder}/config.json")
        flagged = [
            name for name, (flag, _) in MODES.items() if settings.get(f"pooling_mode_{flag}")
        ]
        modes = settings.get("pooling_mode") or flagged or "mean"
        self._modes = [modes] if isinstance(modes, str) else modes
        self.includes_prefix = settings.get("include_prompt", True)
        if not settings or not MODES.keys() >= set(self._modes):
            raise _unsupported(checkpoint, f"the pooling in {folder}/config.json")


def _unit(vector: Floats) -> Floats:
    return vector / np.float32(np.linalg.norm(vector) or 1)


def _dense(checkpoint: Checkpoint, folder: str) -> Callable[[Floats], Floats]:
    settings = checkpoint.settings(f"{folder}/config.json")
    activation = ACTIVATIONS.get(settings.get("activation_function", "Tanh").rpartition(".")[2])
    if activation is None or settings.get("use_residual"):
        raise _unsupported(checkpoint, f"the dense layer in {folder}")
    with loading(path := checkpoint.file(f"{folder}/model.safetensors")):
        weights = {name: array.astype(np.float32) for name, array in load_file(path).items()}
        product = partial(np.matmul, weights["linear.weight"])
    bias = weights.get("linear.bias", np.float32(0))
    return lambda vector: activation(product(vector) + bias)


def _unsupported(checkpoint: Checkpoint, what: str) -> SetupError:
    return SetupError(f"{checkpoint} makes its vectors with {what}, which Standoff cannot run.")
