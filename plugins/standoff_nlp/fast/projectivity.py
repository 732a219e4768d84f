"""Crossing arcs, restored from their labels by the Head scheme of Nivre and Nilsson (2005)."""

from collections import defaultdict

import numpy as np

from standoff import Coded
from standoff.model import Ints
from standoff_nlp.distinct import coded, listed
from standoff_nlp.pieces import Pieces

LIFTED = "||"
"""The label `a||b` is on an arc `a` that was lifted from a head whose own label is `b`."""


def deprojectivized(pieces: Pieces, distances: Ints, labels: Coded) -> tuple[Ints, Coded]:
    """Return each token's distance to its head, and its label, with lifted arcs moved back."""
    is_lifted = np.array([LIFTED in label for label in labels.vocabulary])[labels.codes]
    if not is_lifted.any():
        return distances, labels
    distances, names = distances.copy(), listed(labels.vocabulary, labels.codes)
    for number in pieces.holding(np.flatnonzero(is_lifted)):
        rows = slice(*pieces.bounds[number : number + 2])
        tokens = np.arange(rows.stop - rows.start)
        heads, names[rows] = _lowered((distances[rows] + tokens).tolist(), names[rows])
        distances[rows] = heads - tokens
    return distances, coded(names)


def _lowered(heads: list[int], labels: list[str]) -> tuple[list[int], list[str]]:
    """Move each arc labelled `a||b` down to the nearest token labelled `b`."""
    children = defaultdict[int, list[int]](list)
    for token, head in enumerate(heads):
        if head != token:
            children[head].append(token)
    for token, label in enumerate(labels):
        if LIFTED not in label:
            continue
        labels[token], wanted = label.split(LIFTED)
        siblings = children[heads[token]]
        below = [child for child in siblings if child != token]
        for candidate in below:  # breadth first, since the list grows
            if labels[candidate] == wanted:
                siblings.remove(token)
                heads[token] = candidate
                children[candidate] = sorted([*children[candidate], token])
                break
            below += children[candidate]
    return heads, labels
