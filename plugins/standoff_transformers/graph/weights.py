"""A checkpoint's weights, read one at a time."""

from typing import Any

import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16, in which some checkpoints are saved)
import numpy as np
from safetensors import safe_open

from standoff import SetupError
from standoff.models import loading
from standoff_transformers.arrays import Floats
from standoff_transformers.checkpoint import Checkpoint


class Weights:
    """Gives each weight as 32-bit floats, by its name without the family's `prefix`."""

    def __init__(self, checkpoint: Checkpoint, prefix: str) -> None:
        self._checkpoint = checkpoint
        self._places: dict[str, tuple[Any, str]] = {}
        for path in map(checkpoint.file, checkpoint.safetensors):
            with loading(path):
                file: Any = safe_open(path, "numpy")
            for key in file.keys():  # noqa: SIM118  (it is no mapping)
                name = key.removeprefix(prefix)
                name = name.replace("Norm.gamma", "Norm.weight").replace("Norm.beta", "Norm.bias")
                self._places[name] = file, key
        self.unused = set(self._places)
        """The names of the weights that have not been asked for."""

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> Floats:
        if name not in self._places:
            raise SetupError(
                f'{self._checkpoint} has no weight "{name}", so it was not trained for this task.'
            )
        self.unused.discard(name)
        file, key = self._places[name]
        return np.asarray(file.get_tensor(key), dtype=np.float32)

    def of_layer(self, name: str) -> tuple[Floats, Floats]:
        """Return the weight and the bias of a linear or normalising layer."""
        return self[f"{name}.weight"], self[f"{name}.bias"]
