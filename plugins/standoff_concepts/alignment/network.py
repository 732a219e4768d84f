"""Small fitted classifiers, which `benchmarks/fit_*.py` write into `weights/`."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from standoff_concepts.alignment.embeddings import Floats

WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True)
class Network:
    """A perceptron with rectified hidden layers, if any, and one logistic output."""

    layers: list[tuple[Floats, Floats]]

    def __call__(self, features: Floats) -> Floats:
        """Return a probability for each row. The last axis holds the features."""
        values = features.reshape(-1, features.shape[-1])
        for weights, bias in self.layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        weights, bias = self.layers[-1]
        odds = (values @ weights + bias).reshape(features.shape[:-1])
        return np.asarray(0.5 + 0.5 * np.tanh(odds / 2), np.float32)


@cache
def network(name: str) -> Network:
    """Load one of the fitted classifiers."""
    layers = json.loads((WEIGHTS / f"{name}.json").read_bytes())
    return Network([(np.array(w, np.float32), np.array(b, np.float32)) for w, b in layers])
