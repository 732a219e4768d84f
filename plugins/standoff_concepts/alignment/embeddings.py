"""Word vectors from MiniLM, a small sentence encoder that runs under onnxruntime."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from standoff.models import hugging_face_file

Floats: TypeAlias = NDArray[np.float32]

MODEL = "Xenova/all-MiniLM-L6-v2"
MOST_PIECES = 510
"""The model's 512 positions, less the two that mark the ends."""


class Encoder:
    """Gives each word of a sentence a vector that reflects its context."""

    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        weights = hugging_face_file(MODEL, "onnx/model_quantized.onnx")
        self._model = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(hugging_face_file(MODEL, "tokenizer.json")))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        self._first, self._last = self._tokenizer.encode("").ids
        self._pieces = lru_cache(maxsize=20_000)(self._split)
        self._alone = lru_cache(maxsize=5_000)(lambda word: unit(self.encode([word])[0]))

    def encode(self, words: Sequence[str]) -> Floats:
        """Return a row for each word: the mean of its word pieces' vectors.

        Sentences go singly, since a quantised model lets the members of a batch affect each other.
        """
        pieces = [self._pieces(word)[: MOST_PIECES // len(words)] for word in words]
        ids = np.array([[self._first, *(id for word in pieces for id in word), self._last]])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        states = self._model.run(None, inputs)[0][0, 1:-1]
        counts = np.array([len(word) for word in pieces])
        sums: Floats = np.add.reduceat(states, counts.cumsum() - counts)
        sums /= counts[:, None]
        return sums

    def likeness(self, first: str, second: str) -> float:
        """Compare two words out of context. Rare ones get 0, as their vectors follow spelling."""
        if len(self._pieces(first)) > 1 or len(self._pieces(second)) > 1:
            return 0.0
        return max(0.0, float(self._alone(first) @ self._alone(second)))

    def _split(self, word: str) -> list[int]:
        ids = self._tokenizer.encode(word, add_special_tokens=False).ids
        return list(ids) or self._split("_")  # the tokenizer drops invisible characters


@cache
def encoder() -> Encoder:
    """Load the model, once in a process."""
    return Encoder()


def unit(vectors: Floats) -> Floats:
    """Scale a vector, or each row, to length one. Zero stays zero."""
    scaled: Floats = vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + np.float32(1e-9))
    return scaled
