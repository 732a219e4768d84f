"""The entailment model, which is asked only about pairs that pass the structural checks."""

from collections.abc import Iterable
from typing import NamedTuple

from standoff_transformers import Encoder

MODEL = Encoder(
    "cross-encoder/nli-deberta-v3-xsmall",
    "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    precision="int8",
)


class Inference(NamedTuple):
    """The probabilities that a hypothesis contradicts a premise, and that it follows from it."""

    contradiction: float
    entailment: float


def infer(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], Inference]:
    """Score pairs of premise and hypothesis. One too long for the model counts as contradicted."""
    found = dict.fromkeys(pairs, Inference(1.0, 0.0))
    if read := [pair for pair in found if MODEL.fits(*pair)]:
        columns = [MODEL.labels.index(label) for label in Inference._fields]
        rows = MODEL.score_pairs(read)[:, columns].tolist()
        found.update(zip(read, (Inference(*row) for row in rows), strict=True))
    return found
