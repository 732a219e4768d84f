"""Count things, such as mentions or facets, by sentence."""

import numpy as np
from numpy.typing import ArrayLike

from standoff import Document


def sentence_totals(doc: Document, offsets: ArrayLike, weights: ArrayLike = 1) -> list[float]:
    """For each sentence, sum the weights of the offsets that lie in it. They must be sorted."""
    sentences, at = doc["Sentence"], np.asarray(offsets)
    running = np.append(0.0, np.broadcast_to(weights, at.shape).cumsum())
    totals = running[at.searchsorted(sentences.ends)] - running[at.searchsorted(sentences.starts)]
    return list(totals.tolist())
