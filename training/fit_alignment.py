"""Fit the network that links words: `fit_alignment.py DATA`. Run `fit_concepts.py` after it."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from benchmarks.word_alignments import aligned_pairs
from training.concept_weights import fit

from standoff_concepts.alignment.word_links import cosines, link_features
from standoff_text import Features

TRAINING = ("edinburgh-train", "mtref-train")
PROVENANCE = {"data": "Edinburgh and MTRef (train)", "script": "training.fit_alignment"}


def examples(data: Path) -> Iterator[tuple[Features, np.ndarray]]:
    """Label every pair of words, with the two sentences taken in alternate order."""
    for name in TRAINING:
        for number, (a, b, sure, _) in enumerate(aligned_pairs(data, name)):
            if number % 2:
                a, b, sure = b, a, {(j, i) for i, j in sure}
            cosine = cosines(a, b)
            labels = np.array([pair in sure for pair in np.ndindex(cosine.shape)], int)
            yield link_features(a, b, cosine), labels


if __name__ == "__main__":
    fit("links", examples(Path(sys.argv[1])), PROVENANCE, hidden=48)
