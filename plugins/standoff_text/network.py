"""A small neural network, and the JSON file that holds its weights."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import orjson
from numpy.typing import NDArray

from standoff import StandoffError

Floats: TypeAlias = NDArray[np.float32]
Features: TypeAlias = Mapping[str, Any]
"""The values of each feature: an array, or what NumPy can broadcast to the first one's shape."""


@dataclass(frozen=True)
class Network:
    """A logistic regression, or a perceptron with one rectified hidden layer and logistic outputs.

    It takes its inputs by name, so weights that were fitted to other features are refused.
    """

    features: list[str]
    mean: Floats
    scale: Floats
    """Each feature is standardised as (value - mean) / scale."""
    weights: Floats
    """A row for each feature and a last for the bias; a column for each hidden unit or output."""
    output: Floats | None = None
    """A row for each hidden unit and a last for the bias; None if there is no hidden layer."""
    provenance: Mapping[str, str] = field(default_factory=dict)
    """The `data` that the weights were fitted on, and the `script` that fits them."""

    @classmethod
    def load(cls, path: Path) -> "Network":
        """Read a file that `save` wrote."""
        try:
            saved = orjson.loads(path.read_text("utf-8-sig"))
            rows = np.array([*saved["features"].values(), [0, 1, *saved["bias"]]], np.float32)
            output = None
            if "output" in saved:
                output = np.array(saved["output"], np.float32).reshape(rows.shape[1] - 1, -1)
        except OSError as error:
            raise StandoffError(f"{path}: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise StandoffError(f"{path}: not a weights file") from None
        weights, provenance = np.ascontiguousarray(rows[:, 2:]), saved.get("provenance", {})
        return cls(list(saved["features"]), rows[:-1, 0], rows[:-1, 1], weights, output, provenance)

    def save(self, path: Path, digits: int = 4) -> None:
        """Write a JSON file with a line for each feature: its mean, its scale and its weights."""

        def numbers(values: Floats) -> bytes:
            return orjson.dumps((values.astype(float).round(digits) + 0.0).tolist())

        rows = zip(
            self.features, np.column_stack([self.mean, self.scale, self.weights[:-1]]), strict=True
        )
        lines = b",\n".join(b"%s: %s" % (orjson.dumps(name), numbers(row)) for name, row in rows)
        parts = [
            b'"provenance": %s' % orjson.dumps(dict(self.provenance)),
            b'"features": {\n%s\n}' % lines,
            b'"bias": %s' % numbers(self.weights[-1]),
        ]
        if self.output is not None:
            parts.append(b'"output": %s' % numbers(self.output))
        path.write_bytes(b"{%s}\n" % b",\n".join(parts))

    def predict(self, features: Features) -> Floats:
        """Give probabilities in the shape of the features, with a last axis for the outputs."""
        try:
            inputs = self.standardised(feature_matrix(features, self.features))
        except KeyError as error:
            raise StandoffError(
                f"the weights were fitted to a feature {error} that is no longer computed. "
                f"Fit them again with {self.provenance.get('script', 'what made them')}."
            ) from None
        probabilities = self.forward(inputs)[1]
        return probabilities.reshape(*_shape(features), probabilities.shape[1])

    def standardised(self, matrix: Floats) -> Floats:
        """Centre and scale a matrix that has a column for each feature."""
        if not self.mean.any() and (self.scale == 1).all():
            return matrix
        centred = matrix - self.mean
        centred /= self.scale
        return centred

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """Give the hidden units and the probabilities for each row of standardised inputs."""
        units = logits = inputs @ self.weights[:-1] + self.weights[-1]
        if self.output is not None:
            units = np.maximum(units, 0)
            logits = units @ self.output[:-1] + self.output[-1]
        return units, np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def feature_matrix(features: Features, names: Sequence[str] | None = None) -> Floats:
    """Give a row for each example and a column for each named feature, by default for all."""
    chosen = list(features) if names is None else names
    planes = np.empty((len(chosen), *_shape(features)), np.float32)
    for row, name in enumerate(chosen):
        planes[row] = features[name]
    return planes.reshape(len(chosen), -1).T


def _shape(features: Features) -> tuple[int, ...]:
    return tuple(np.shape(next(iter(features.values()))))
