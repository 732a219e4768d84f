"""Each sentence gets the topic whose description is nearest in meaning."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from standoff import Document, Processor
from standoff.models import hugging_face_file


class Topics(Processor):
    """Label sentences with topics that you describe in a few words."""

    reads = ("Sentence",)
    writes = ("Sentence.topic", "Sentence.topic_score")
    languages = ("en",)
    max_workers = 4  # each holds its own copy of the model
    timeout = 120

    topics: dict[str, str] = Field(min_length=1)
    """Each label, with a description."""
    threshold: float = 0.2
    """The least cosine at which a sentence gets a label."""
    model: str = "Xenova/all-MiniLM-L6-v2"
    """A sentence encoder on Hugging Face that has `onnx/model.onnx`."""

    def setup(self) -> None:
        """Load the model, so that a failure stops the run at once."""
        _ = self._topic_vectors

    def process(self, doc: Document) -> None:
        """Label one document's sentences."""
        labels = list(self.topics)
        for sentence in doc["Sentence"]:
            cosines = self._topic_vectors @ self._vector(sentence.text)
            if cosines.max() >= self.threshold:
                sentence["topic"] = labels[cosines.argmax()]
                sentence["topic_score"] = round(float(cosines.max()), 3)

    @cached_property
    def _encoder(self) -> tuple[Any, Any]:
        from onnxruntime import InferenceSession
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(hugging_face_file(self.model, "tokenizer.json")))
        tokenizer.no_padding()
        weights = hugging_face_file(self.model, "onnx/model.onnx")
        return tokenizer, InferenceSession(weights, providers=["CPUExecutionProvider"])

    @cached_property
    def _topic_vectors(self) -> Any:
        return np.array([self._vector(description) for description in self.topics.values()])

    def _vector(self, text: str) -> Any:
        tokenizer, session = self._encoder
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)
