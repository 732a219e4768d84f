"""Fit the networks that tell which words two sentences share: `fit_concepts.py DATA`."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from training.concept_weights import fit

import standoff
from standoff_concepts.alignment.cohesion import ancestry, cohesion_features
from standoff_concepts.alignment.contextual import ROUNDS, Comparison, Estimate
from standoff_concepts.alignment.network import classify
from standoff_concepts.snippets import read_snippets
from standoff_evaluate.concepts.pyramids import Pyramid, read_pyramids
from standoff_text import Features

TRAINING = "duc2006"
PROVENANCE = {"data": "The pyramids of DUC 2006", "script": "training.fit_concepts"}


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

    def cohesion(self) -> Iterator[tuple[Features, np.ndarray]]:
        """Label every two words of a sentence by whether they have the same units."""
        for snippet, units in zip(self.snippets, self.units, strict=True):
            labels = np.full((len(units), len(units)), -1)
            for i, j in zip(*np.triu_indices(len(units)), strict=True):
                if units[i] and units[j]:
                    labels[i, j] = units[i] == units[j]
            yield cohesion_features(snippet.parse, ancestry(snippet.parse)), labels

    def sharing(self, pairs: Iterable[tuple[int, int]]) -> np.ndarray:
        """Label each word of each pair's first snippet by whether the second has a unit of it."""
        labels = []
        for i, j in pairs:
            theirs = set().union(*self.units[j])
            words = zip(self.snippets[i].words, self.units[i], strict=True)
            labels += [bool(units & theirs) if word[0].isalnum() else -1 for word, units in words]
        return np.array(labels, int)


def main(data: Path) -> None:
    """Fit each network on the output of those before it."""
    pyramids = list(map(Labelled, read_pyramids([data / "pyramids" / TRAINING])))
    fit("cohesion", (each for p in pyramids for each in p.cohesion()), PROVENANCE, hidden=16)
    comparisons = [Comparison(pyramid.snippets) for pyramid in pyramids]
    described = [list(comparison.pairwise()) for comparison in comparisons]
    batches = (
        (features, pyramid.sharing([pair]))
        for pyramid, own in zip(pyramids, described, strict=True)
        for pair, features, _ in own
    )
    fit("pair", batches, PROVENANCE)
    estimates = [
        {pair: Estimate(classify("pair", f), c) for pair, f, c in own} for own in described
    ]
    for name in ROUNDS:
        batches = (
            (features, pyramid.sharing(pairs))
            for pyramid, comparison, own in zip(pyramids, comparisons, estimates, strict=True)
            for pairs, features in comparison.joint_features(own)
        )
        fit(name, batches, PROVENANCE)
        estimates = [c.revised(v, name) for c, v in zip(comparisons, estimates, strict=True)]


if __name__ == "__main__":
    main(Path(sys.argv[1]))
