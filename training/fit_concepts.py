"""Fit the networks that tell which words two sentences share: `fit_concepts.py DATA`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from training.concept_weights import fit

import standoff
from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.contextual import ROUNDS, Comparison, Verdict
from standoff_concepts.alignment.network import network
from standoff_concepts.snippets import read_snippets
from standoff_evaluate.concepts.pyramids import Pyramid, read_pyramids

TRAINING = "duc2006"


class Labelled:
    """The parsed sentences of a pyramid, and the content units of each of their words."""

    def __init__(self, pyramid: Pyramid) -> None:
        self.snippets, places = read_snippets(standoff.load("annotate")(pyramid.cluster()))
        units = [set() for _ in pyramid.text]
        for unit, pieces in enumerate(pyramid.units):
            for start, end in pieces:
                for offset in range(start, end):
                    units[offset].add(unit)
        self.units = [
            [units[int(doc.id) + start] for start in doc["Token"].starts[place.tokens]]
            for place in places
            for doc in [place.annotation.document]
        ]

    def cohesion(self) -> Iterable[tuple[np.ndarray, bool]]:
        """Yield every two words of a sentence, and whether they have the same units."""
        for snippet, units in zip(self.snippets, self.units, strict=True):
            features = cohesion_features(snippet.parse, ancestry(snippet.parse))
            for i, j in zip(*np.triu_indices(len(units)), strict=True):
                if units[i] and units[j]:
                    yield features[i, j], units[i] == units[j]

    def sharing(self, described: Iterable[tuple]) -> Iterable[tuple[np.ndarray, bool]]:
        """Yield each word of each pair, and whether the partner has one of its units."""
        for (i, j), features, *_ in described:
            theirs = set().union(*self.units[j])
            for row, word, units in zip(
                features, self.snippets[i].words, self.units[i], strict=True
            ):
                if word[0].isalnum():
                    yield row, bool(units & theirs)


def fit_on(name: str, examples: Iterable[Iterable[tuple]], **options) -> None:
    """Fit a network on the examples of all pyramids."""
    fit(name, *zip(*(example for some in examples for example in some), strict=True), **options)


def main(data: Path) -> None:
    """Fit each network on the output of those before it."""
    pyramids = list(map(Labelled, read_pyramids([data / "pyramids" / TRAINING])))
    fit_on("cohesion", map(Labelled.cohesion, pyramids), hidden=16, epochs=10)
    comparisons = [Comparison(pyramid.snippets) for pyramid in pyramids]
    pairs = [list(comparison.pairwise()) for comparison in comparisons]
    fit_on("pair", map(Labelled.sharing, pyramids, pairs))
    verdicts = [{pair: Verdict(network("pair")(f), c) for pair, f, c in some} for some in pairs]
    for name in ROUNDS:
        fit_on(
            name, map(Labelled.sharing, pyramids, map(Comparison.rivalry, comparisons, verdicts))
        )
        verdicts = [c.revised(v, name) for c, v in zip(comparisons, verdicts, strict=True)]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
