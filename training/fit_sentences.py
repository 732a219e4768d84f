"""Fit the sentence splitter's two networks, and score them on text that they were not fitted on.

python -m training.fit_sentences DATA
"""

import re
import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, islice, pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np
from benchmarks.harness import clusters
from benchmarks.sentence_corpora import Sample, court_decisions, f1, gum, without_punctuation

from standoff_nlp import split_sentences
from standoff_nlp.sentences import doubtful_stops, unpunctuated
from standoff_nlp.sentences.blocks import layout_edges
from standoff_nlp.sentences.conventions import conventions
from standoff_nlp.sentences.stops import judged_stops
from standoff_text import Network, feature_matrix, fit_network, untrained_network

ENGLISH = conventions("en")
SCRIPT = "python -m training.fit_sentences"

INVENTED_REPEATS = 12
"""How often each invented example counts, so that the few of them are not drowned."""

NEWS_STORIES = 700
KEPT_GAPS = 0.25
"""The share of gaps within sentences that are fitted on, to save memory."""


def invented() -> list[Sample]:
    """Read the examples beside this script."""
    samples = []
    for line in Path(__file__).with_name("sentence_examples.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            edges = accumulate(map(len, line.split("|")), initial=0)
            samples.append(Sample(line.replace("|", ""), set(pairwise(edges))))
    return samples


def stop_examples(samples: Iterable[Sample]) -> list[tuple[dict[str, float], bool]]:
    """Give the features of each doubtful stop, and whether a sentence starts after it."""
    examples = []
    for text, sentences in samples:
        starts = {start for start, _ in sentences}
        for origin, end in pairwise(sorted({0, *layout_edges(text, ENGLISH), len(text)})):
            for stop, verdict in judged_stops(text[origin:end], ENGLISH):
                if verdict is None:
                    gap = range(origin + stop.mark.end("stop"), origin + stop.start + 2)
                    ends = not starts.isdisjoint(gap)
                    examples.append((doubtful_stops.features(stop, ENGLISH), ends))
    return examples


def fit_stops(examples: list[tuple[dict[str, float], bool]]) -> Network:
    """Fit the network for doubtful stops. Each example also counts with a single space."""
    rows = [row for row, _ in examples] + [row | {"wide_space": 0} for row, _ in examples]
    inputs = np.array([list(row.values()) for row in rows], np.float32)
    hits = np.array([[ends] for _, ends in examples] * 2, np.float32)
    start = untrained_network(list(rows[0]), inputs, hidden=24)
    return fit_network(start, inputs, hits, steps=2500, penalty=5e-4)


def fit_gaps(samples: Iterable[Sample]) -> Network:
    """Fit the network for unpunctuated text, on sentences that have lost their punctuation."""
    random, inputs, hits = np.random.default_rng(0), [], []
    for text, sentences in map(without_punctuation, samples):
        starts = {start for start, _ in sentences}
        opens = np.array([word.start() in starts for word in re.finditer(r"\S+", text)])
        kept = opens | (random.random(len(opens)) < KEPT_GAPS)
        kept[0] = False
        features = unpunctuated.features(text.replace("’", "'").split(), ENGLISH)
        inputs.append(feature_matrix(features)[kept])
        hits.append(opens[kept, None])
    matrix, opened = np.concatenate(inputs), np.concatenate(hits).astype(np.float32)
    start = untrained_network(list(features), matrix[:1] * 0, hidden=24)
    trials = np.where(opened, 1, 1 / KEPT_GAPS).astype(np.float32)
    return fit_network(start, matrix, opened, trials, steps=3000, penalty=3e-4)


def score(samples: list[Sample]) -> float:
    """Return the F1 of exact sentences."""
    found = (set(split_sentences(sample.text)) for sample in samples)
    return f1(found, (sample.sentences for sample in samples))


def save(network: Network, path: Path, data: str) -> None:
    """Write weights with their provenance."""
    replace(network, provenance={"data": data, "script": SCRIPT}).save(path, digits=3)


def refit_stops(data: Path) -> None:
    """Score each collection with weights that were fitted on the others, and save those of all."""
    sets = court_decisions(data) | {"GUM training": gum(data, "train"), "GUM dev": gum(data, "dev")}
    examples = {name: stop_examples(samples) for name, samples in sets.items()}
    examples["invented"] = stop_examples(invented()) * INVENTED_REPEATS
    everything = [each for listed in examples.values() for each in listed]
    sources = "court decisions (Savelka et al. 2017), GUM's training and dev files, invented text"
    save(fit_stops(everything), doubtful_stops.WEIGHTS, sources)
    for name, samples in sets.items():
        others = [each for other in examples if other != name for each in examples[other]]
        with patch.object(doubtful_stops, "_network", return_value=fit_stops(others)):
            print(f"{name}, held out: F1 {score(samples):.1f}")


def refit_gaps(data: Path) -> None:
    """Fit on GUM and on news that the splitter cuts, and score on GUM's dev files."""
    stories = (doc["text"] for cluster in clusters(data, "duc2006") for doc in cluster["documents"])
    news = [Sample(text, set(split_sentences(text))) for text in islice(stories, NEWS_STORIES)]
    network = fit_gaps([*gum(data, "train") * 3, *news])
    save(network, unpunctuated.WEIGHTS, "GUM's training files and DUC 2006 stories")
    with patch.object(unpunctuated, "_network", return_value=network):
        transcripts = list(map(without_punctuation, gum(data, "dev")))
        found = [{start for start, _ in split_sentences(text)} for text, _ in transcripts]
    gold = [{start for start, _ in sentences} for _, sentences in transcripts]
    counts = f"{sum(map(len, found))} found of {sum(map(len, gold))}"
    print(f"GUM dev without punctuation: F1 of starts {f1(found, gold):.1f}, {counts}")


if __name__ == "__main__":
    refit_stops(Path(sys.argv[1]))
    refit_gaps(Path(sys.argv[1]))
