"""One vector for a text from those of its word pieces, as sentence-transformers defines it."""

import fnmatch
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

PLAIN_READING = {
    "transformer_task": "feature-extraction",
    "modality_config": {"text": {"method": "forward", "method_output_name": "last_hidden_state"}},
    "processing_kwargs": {},
}
"""The settings of a transformer module that turns a text, as it is, into its last hidden states."""


class Pooling:
    """The modules that `modules.json` lists after the transformer.

    Without that file, a text's vector is the mean of its pieces or, for a model that reads only
    from left to right, its last piece.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        general = checkpoint.settings("config_sentence_transformers.json")
        named = fnmatch.filter(checkpoint.names, "sentence_*_config.json")  # "bert", as a rule
        reading = checkpoint.settings(named[0]) if named else {}
        for key, plain in PLAIN_READING.items():
            if (reading.get(key) or plain) != plain:
                raise _unsupported(checkpoint, f"the `{key}` in {named[0]}")
        prompts = general.get("prompts") or {}
        self.prefix: str = prompts.get(general.get("default_prompt_name"), "")
        """What the model expects before every text."""
        self.window: int | None = reading.get("max_seq_length")
        """The most word pieces that the model was trained to pool."""
        self.lowercase: bool = reading.get("do_lower_case", False)
        self.includes_prefix = True
        saved_as = " ".join(checkpoint.config.get("architectures") or ())
        is_causal = "ForCausalLM" in saved_as and checkpoint.config.get("is_causal", True)
        self._modes = ["lasttoken" if is_causal else "mean"]
        self._layers: list[Callable[[Floats], Floats]] = []
        self._width: int | None = general.get("truncate_dim")
        if modules := checkpoint.settings("modules.json"):
            self._read_modules(checkpoint, modules)

    def pool(self, states: Floats) -> Floats:
        """Return one vector for the word pieces of a window."""
        return np.concatenate([MODES[mode][1](states) for mode in self._modes], dtype=np.float32)

    def finish(self, vector: Floats) -> Floats:
        """Pass a pooled vector through the dense and normalising layers."""
        for layer in self._layers:
            vector = layer(vector)
        return vector[: self._width]

    def _read_modules(self, checkpoint: Checkpoint, modules: list[dict[str, str]]) -> None:
        """Accept a transformer at the top, its pooling, and then dense and normalising layers."""
        for place, module in enumerate(modules):
            library, folder = module["type"].partition(".")[0], module["path"]
            kind = module["type"].rpartition(".")[2] if library == "sentence_transformers" else ""
            if place == 1 and kind == "Pooling":
                self._read_modes(checkpoint, folder)
            elif place > 1 and kind in ("Dense", "Normalize") and _on_vector(checkpoint, folder):
                self._layers.append(_dense(checkpoint, folder) if kind == "Dense" else _unit)
            elif place > 1 and kind == "Dropout":
                continue  # it acts only in training
            elif (place, kind, folder) != (0, "Transformer", "") or len(modules) == 1:
                raise _unsupported(checkpoint, f"the module {module['type']}")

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


def _on_vector(checkpoint: Checkpoint, folder: str) -> bool:
    """Tell whether a module changes the text's vector, and not those of its pieces."""
    settings = checkpoint.settings(f"{folder}/config.json")
    names = settings.get("module_input_name"), settings.get("module_output_name")
    return set(names) <= {None, "sentence_embedding"}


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
