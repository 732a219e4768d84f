"""Each sentence gets the topic whose description is nearest in meaning."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from standoff import Document, Processor
from standoff_transformers import Encoder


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
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A sentence encoder on Hugging Face."""

    def setup(self) -> None:
        """Load the model, so that a failure stops the run at once."""
        self._encoder.load()

    def fingerprint(self) -> Any:
        """Name the model's commit, so that stored results follow a change of model."""
        return self._encoder.fingerprint()

    def process(self, doc: Document) -> None:
        """Label one document's sentences."""
        labels, sentences = list(self.topics), doc["Sentence"]
        for sentence, vector in zip(sentences, self._vectors(sentences.texts()), strict=True):
            cosines = self._topic_vectors @ vector
            if cosines.max() >= self.threshold:
                sentence["topic"] = labels[cosines.argmax()]
                sentence["topic_score"] = round(float(cosines.max()), 3)

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(self.model)

    @cached_property
    def _topic_vectors(self) -> Any:
        return self._vectors(list(self.topics.values()))

    def _vectors(self, texts: list[str]) -> Any:
        """Return a vector of length one for each text."""
        vectors = self._encoder.embed(texts)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
