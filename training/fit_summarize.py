"""Fit the default summariser's two weights files on all the tune sets.

Usage: python -m training.fit_summarize DATA
"""

import sys
from dataclasses import replace
from pathlib import Path

from training.summary_examples import examples

from standoff_summarize.coverage.ngram_weights import ENGLISH, NEUTRAL
from standoff_summarize.coverage.training import fit
from standoff_summarize.coverage.word_classes import NAMES

PROVENANCE = {
    "data": "DUC 2003 tasks 2 and 3, DUC 2006, TAC 2009 and 2010 (NIST), and Opinosis",
    "script": "training.fit_summarize",
}


def neutral(features: list[str]) -> list[str]:
    """Leave out what needs an English model or word list."""
    return [name for name in features if name.partition("_")[2] not in NAMES]


if __name__ == "__main__":
    data = [example for *_, example in examples(Path(sys.argv[1]))]
    features = list(data[0].columns)
    for path, chosen in ((ENGLISH, features), (NEUTRAL, neutral(features))):
        replace(fit(data, chosen), provenance=PROVENANCE).save(path, digits=3)
