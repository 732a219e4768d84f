"""A network with one hidden layer that predicts how often a summary will use each n-gram.

The count is hurdle-geometric: an n-gram is used with some `chance`, and after each use it is used
`again` with another.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import orjson

from standoff import StandoffError
from standoff_summarize.coverage.words import Floats

BLOCK = 50_000
"""The rows that are predicted at once, to bound memory."""


@dataclass(frozen=True)
class Network:
    """The weights, and the standardisation of the features that they were fitted to."""

    features: list[str]
    mean: Floats
    scale: Floats
    hidden: Floats
    """A row for each feature and one for the bias; a column for each unit."""
    output: Floats
    """A row for each unit and one for the bias; a column each for `chance` and `again`."""

    @classmethod
    def load(cls, path: Path) -> "Network":
        """Read a weights file."""
        try:
            saved = orjson.loads(path.read_text("utf-8-sig"))
            rows = np.array([*saved["features"].values(), [0, 1, *saved["bias"]]], np.float32)
            output = np.array(saved["output"], np.float32).reshape(rows.shape[1] - 1, 2)
        except OSError as error:
            raise StandoffError(f"{path}: {error.strerror}") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise StandoffError(
                f"{path}: not a weights file; `standoff refit` writes one"
            ) from None
        return cls(list(saved["features"]), rows[:-1, 0], rows[:-1, 1], rows[:, 2:], output)

    def save(self, path: Path) -> None:
        """Write a weights file, with a line for each feature: mean, scale and weights."""

        def line(numbers: Floats) -> str:
            return orjson.dumps(numbers.astype(float).round(3).tolist()).decode()

        rows = np.column_stack([self.mean, self.scale, self.hidden[:-1]])
        features = ",\n".join(
            f'"{name}": {line(row)}' for name, row in zip(self.features, rows, strict=True)
        )
        rest = f'"bias": {line(self.hidden[-1])},\n"output": {line(self.output)}'
        path.write_text(f'{{"features": {{\n{features}\n}},\n{rest}}}\n', "utf-8")

    def inputs(self, columns: Mapping[str, Floats], rows: slice = slice(None)) -> Floats:
        """Standardise the features. One that is missing, such as a word class, counts as 0."""
        blank = np.zeros(len(next(iter(columns.values()))[rows]), np.float32)
        chosen = [columns[name][rows] if name in columns else blank for name in self.features]
        return np.asarray((np.array(chosen, np.float32).T - self.mean) / self.scale)

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """Return the hidden units and the two probabilities for each row."""
        units = np.maximum(inputs @ self.hidden[:-1] + self.hidden[-1], 0)
        logits = units @ self.output[:-1] + self.output[-1]
        return units, (1 + np.tanh(logits / 2)) / 2

    def predict(self, columns: Mapping[str, Floats]) -> Floats:
        """Return `chance` and `again` for each n-gram."""
        size = len(next(iter(columns.values())))
        blocks = (slice(start, start + BLOCK) for start in range(0, size, BLOCK))
        return np.concatenate([self.forward(self.inputs(columns, rows))[1] for rows in blocks])
