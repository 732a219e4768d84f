"""The CoNLL-2012 coreference scores (Pradhan et al. 2014) and GAP's F1, from `Mention.chain`."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np
from benchmarks.coreference_corpora import Question, Span
from scipy.optimize import linear_sum_assignment

from standoff import Document


def chains_of(doc: Document, appositions: bool) -> list[set[Span]]:
    """Return the chains of two or more mentions."""
    chains = defaultdict(set)
    for mention in doc["Mention"]:
        if appositions or mention["kind"] != "apposition":
            chains[mention["chain"]].add((mention.start, mention.end))
    return [chain for chain in chains.values() if len(chain) > 1]


def conll(documents: Iterable[tuple[list[set[Span]], list[set[Span]]]]) -> dict[str, float]:
    """Score each document's key and response. Spans must match exactly."""
    totals = np.zeros((3, 2, 2))
    for key, response in documents:
        shared = np.array([[len(a & b) for b in response] for a in key], float)
        shared = shared.reshape(len(key), len(response))
        sizes = [np.array(list(map(len, chains)), float) for chains in (key, response)]
        similarity = 2 * shared / np.add.outer(*sizes)
        aligned = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
        for side, (own, size) in enumerate(zip((shared, shared.T), sizes, strict=True)):
            totals[0, side] += own.sum() - (own > 0).sum(), (size - 1).sum()
            totals[1, side] += ((own**2).sum(axis=1) / size).sum(), size.sum()
            totals[2, side] += aligned, len(size)
    recall, precision = (totals[..., 0] / totals[..., 1]).T
    f1 = 200 * recall * precision / (recall + precision)
    return dict(zip(("MUC", "B3", "CEAF-e", "CoNLL"), [*f1, f1.mean()], strict=True))


def gap_f1(answers: Iterable[tuple[Document, Question]]) -> float:
    """Count a name as chosen when it holds the head of a mention in the pronoun's chain."""
    right = chosen = wanted = 0
    for doc, question in answers:
        heads = [(mention["head"].start, mention["chain"]) for mention in doc["Mention"]]
        own = {chain for at, chain in heads if at == question.pronoun[0]}
        for (start, end), truth in question.names.items():
            linked = any(start <= at < end and chain in own for at, chain in heads)
            right, chosen, wanted = right + (linked and truth), chosen + linked, wanted + truth
    return 200 * right / (chosen + wanted)
