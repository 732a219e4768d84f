"""What every way of running a model offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from standoff_transformers.arrays import Floats, Ints


class Input(NamedTuple):
    """One window as the model reads it, special tokens included."""

    ids: Ints
    segments: Ints


class Network(ABC):
    """Turns a window into a matrix: a row for each token, or one row from a text classifier."""

    capacity: int
    """How many tokens make a batch. A longer window goes alone."""

    def run(self, inputs: Sequence[Input]) -> Iterator[tuple[int, Floats]]:
        """Yield the index and output of each input. They go in batches, from long to short."""
        batch: list[int] = []
        size = 0
        for index in sorted(range(len(inputs)), key=lambda index: -len(inputs[index].ids)):
            if batch and size + len(inputs[index].ids) > self.capacity:
                yield from zip(batch, self.forward([inputs[i] for i in batch]), strict=True)
                batch, size = [], 0
            batch.append(index)
            size += len(inputs[index].ids)
        if batch:
            yield from zip(batch, self.forward([inputs[i] for i in batch]), strict=True)

    @abstractmethod
    def forward(self, batch: Sequence[Input]) -> Sequence[Floats]:
        """Return the output of each window of a batch."""
