"""Fit the default summariser's two weights files on all the tune sets.

Usage: fit_summarize.py DATA
"""

import sys
from pathlib import Path

from training.summary_examples import examples

from standoff_summarize.coverage.ngram_weights import ENGLISH, NEUTRAL
from standoff_summarize.coverage.training import fit
from standoff_summarize.coverage.word_classes import NAMES


def neutral(features: list[str]) -> list[str]:
    """Leave out what needs an English model or word list."""
    return [name for name in features if name.partition("_")[2] not in NAMES]


if __name__ == "__main__":
    data = [example for *_, example in examples(Path(sys.argv[1]))]
    features = list(data[0].columns)
    fit(data, features).save(ENGLISH)
    fit(data, neutral(features)).save(NEUTRAL)
