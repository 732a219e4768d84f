"""Fit the network that links words: `fit_alignment.py DATA`. Run `fit_concepts.py` after it."""

import sys
from pathlib import Path

import numpy as np
from benchmarks.word_alignments import aligned_pairs
from training.concept_weights import fit

from standoff_concepts.alignment.word_links import cosines, link_features

TRAINING = ("edinburgh-train", "mtref-train")


def main(data: Path) -> None:
    """Learn from every pair of words, with the two sentences taken in alternate order."""
    features, labels = [], []
    for name in TRAINING:
        for number, (a, b, sure, _) in enumerate(aligned_pairs(data, name)):
            if number % 2:
                a, b, sure = b, a, {(j, i) for i, j in sure}
            described = link_features(a, b, cosines(a, b))
            features.append(described.reshape(-1, described.shape[-1]))
            labels += [pair in sure for pair in np.ndindex(described.shape[:2])]
    fit("links", np.concatenate(features), labels, hidden=48, epochs=15)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
