"""The models that match a query by its meaning, and the step that embeds the sentences."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from standoff import Document, Processor

if TYPE_CHECKING:
    from standoff_transformers import Encoder

SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
ANSWER_CHECKER = "cross-encoder/qnli-distilroberta-base"

COMMITS = {
    SENTENCE_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    ANSWER_CHECKER: "7dd04ee0a6040c06fb381ad7edcb8585f4d937fd",
}


def sentence_encoder() -> "Encoder":
    """Give the model whose vectors are near each other for texts of like meaning."""
    return _encoder(SENTENCE_ENCODER)


def reranker() -> "Encoder":
    """Give the model that scores how relevant a passage is to a question."""
    return _encoder(RERANKER)


def answer_checker() -> "Encoder":
    """Give the model that scores whether a sentence holds the answer to a question."""
    return _encoder(ANSWER_CHECKER)


@cache
def _encoder(name: str) -> "Encoder":
    from standoff_transformers import Encoder

    return Encoder(name, COMMITS[name], precision="int8")


class CandidateEmbedder(Processor):
    """Give each candidate the vector that `relevance` compares with a query.

    Unlike `embedder`, it has no choice of model, because the thresholds of `relevance` fit this
    one. The vectors are stored, so a second query of the same documents is quick.
    """

    reads = ("Candidate",)
    writes = ("Candidate.embedding",)
    languages = ("en",)
    timeout = 3600

    def setup(self) -> None:
        """Fetch and load the model."""
        sentence_encoder().load("states")

    def fingerprint(self) -> Any:
        """Give the model's commit."""
        return sentence_encoder().fingerprint()

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Embed the candidates of all the documents together."""
        layers = [doc["Candidate"] for doc in docs]
        vectors = sentence_encoder().embed([text for layer in layers for text in layer.texts()])
        parts = np.split(vectors, np.cumsum(list(map(len, layers)))[:-1])
        for layer, part in zip(layers, parts, strict=True):
            if len(layer):
                layer.set_vectors("embedding", part)
