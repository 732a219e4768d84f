"""The aligner's fitted classifiers, which the scripts in `training/` write into `weights/`."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from standoff_concepts.alignment.embeddings import Floats
from standoff_text import Features, Network

WEIGHTS = Path(__file__).with_name("weights")


@cache
def network(name: str) -> Network:
    """Load one of the classifiers, once in a process."""
    return Network.load(WEIGHTS / f"{name}.json")


def classify(name: str, features: Features) -> Floats:
    """Give one classifier's probability for each example, in the shape of the features."""
    return network(name).predict(features)[..., 0]


def named(pattern: str, names: Iterable[object], values: Iterable[Any]) -> Features:
    """Make a feature of each value, with its name put into a pattern such as "same {}"."""
    return dict(zip(map(pattern.format, names), values, strict=True))
