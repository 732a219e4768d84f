"""Fit the two coreference rankers on the training and development parts of OntoGUM and GAP.

Usage: python -m training.fit_coreference DATA
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from benchmarks.coreference_corpora import Question, Span, gap, ontogum
from training.coreference_training import UNKNOWN, Examples, fit

from standoff import Document
from standoff_nlp import Ner, Parser, SentenceSplitter, Tokenizer
from standoff_nlp.coreference.chains import STAGES
from standoff_nlp.coreference.mentions import describe_mentions
from standoff_nlp.coreference.pair_features import FeatureSource
from standoff_nlp.coreference.phrases import find_phrases
from standoff_nlp.coreference.ranker import WEIGHTS
from standoff_nlp.coreference.syntax import Syntax

PROVENANCE = {
    "data": "OntoGUM (train and dev) and GAP (development and validation)",
    "script": "training.fit_coreference",
}


def examples(texts: Sequence[tuple[Document, list[set[Span]] | Question]]) -> Examples:
    """Find the mentions of parsed texts, and match them with what people labelled."""
    syntax = Syntax.of([doc for doc, _ in texts])
    mentions = describe_mentions(syntax, find_phrases(syntax))
    starts = np.concatenate([doc["Token"].starts for doc, _ in texts])
    ends = np.concatenate([doc["Token"].ends for doc, _ in texts])
    entity, asked = np.zeros(len(mentions.head), int), np.ones(len(mentions.head), bool)
    bounds = syntax.document[mentions.head].searchsorted(np.arange(len(texts) + 1))
    pronoun = ~mentions.pronoun.among("")
    for (_, key), rows in zip(texts, map(slice, bounds, bounds[1:]), strict=True):
        head = starts[mentions.head[rows]]
        if isinstance(key, Question):
            entity[rows], asked[rows] = _answered(key, head, mentions.group[rows], pronoun[rows])
        else:
            entity[rows] = _chained(
                key, head, starts[mentions.first[rows]], ends[mentions.last[rows]]
            )
    return Examples(FeatureSource(syntax, mentions), entity, asked)


def _answered(
    question: Question, head: np.ndarray, group: np.ndarray, pronoun: np.ndarray
) -> tuple:
    """Give entity 1 to the pronoun and the right name. Other pronouns might mean anyone."""
    right = np.zeros(len(head), bool)
    for (start, end), truth in question.names.items():
        right |= truth & np.isin(group, group[(start <= head) & (head < end)])
    asked = (head == question.pronoun[0]) & right.any()
    return np.where(right | asked, 1, UNKNOWN * pronoun), asked


def _chained(
    key: list[set[Span]], head: np.ndarray, first: np.ndarray, last: np.ndarray
) -> np.ndarray:
    """Give each labelled span's chain to the mention that fits it best and shares an edge."""
    entity = np.zeros(len(head), int)
    for number, chain in enumerate(key, 1):
        for start, end in sorted(chain):
            overlap = np.minimum(end, last) - np.maximum(start, first)
            likeness = overlap / (np.maximum(end, last) - np.minimum(start, first))
            likeness *= (start <= head) & (head < end) & ((first == start) | (last == end))
            best = likeness.argmax()
            if likeness[best] == 1 or (likeness[best] > 0 and not entity[best]):
                entity[best] = number
    return entity


def main(data: Path) -> None:
    """Parse the texts, and write the weights beside the code."""
    questions = [*gap(data, "development"), *gap(data, "validation")]
    texts = [*ontogum(data, "train"), *ontogum(data, "dev")]
    texts += [(Document(each.text, metadata={"language": "en"}), each) for each in questions]
    for step in (Tokenizer(), SentenceSplitter(), Parser(keep_sentences=True), Ner()):
        step.setup()
        step.process_batch([doc for doc, _ in texts])
    labelled = examples(texts)
    for stage, candidates in STAGES.items():
        pairs = candidates(labelled.source.syntax, labelled.source.mentions)
        network = replace(fit(labelled, pairs).network, provenance=PROVENANCE)
        network.save(WEIGHTS / f"{stage}.json", digits=3)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
