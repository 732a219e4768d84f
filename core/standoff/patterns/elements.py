"""Finding the annotations that pass an element's conditions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.batch import Batch, Flags
from standoff.patterns.conditions import TEXT, Condition
from standoff.patterns.stack import Stack
from standoff.patterns.tree import Element

WORDS = {str, type(None)}


def passing_rows(element: Element, batch: Batch) -> Ints:
    """Return the rows of the element's layer that pass all its conditions."""
    stack = batch[element.layer]
    rows = np.arange(len(stack))
    # Text is the dearest to test, so it is left for the rows that pass the rest.
    for condition in sorted(element.conditions, key=lambda test: test.path[-1] == TEXT):
        if len(rows):
            rows = rows.compress(_passes(condition, batch, stack, rows))
    return rows


def _passes(condition: Condition, batch: Batch, stack: Stack, rows: Ints) -> Flags:
    *references, feature = condition.path
    every = len(rows) == len(stack) and not references
    for reference in references:
        rows = np.where(rows < 0, -1, stack.links(reference)[rows])
    if feature == TEXT:
        passed = _text_passes(condition, batch, stack, rows.clip(0))
    else:
        codes, vocabulary = stack.coded(feature)
        passed = _each_passes(condition, vocabulary).take(codes if every else codes[rows])
    return np.where(rows < 0, condition.passes(None), passed) if references else passed


def _each_passes(condition: Condition, values: Sequence[Any]) -> Flags:
    if not set(map(type, values)) <= WORDS:
        return _flags(condition.passes, values)
    if condition.operator == "=":
        return np.logical_xor(_flags(set(condition.values).__contains__, values), condition.negated)
    return _flags(set(filter(condition.passes, set(values))).__contains__, values)


def _flags(test: Callable[[Any], bool], values: Sequence[Any]) -> Flags:
    return np.frombuffer(bytes(map(test, values)), np.bool_)


def _text_passes(condition: Condition, batch: Batch, stack: Stack, rows: Ints) -> Flags:
    text = batch.text
    if stack.discontinuous:
        return _each_passes(condition, [stack.text(row, text) for row in rows.tolist()])
    starts, ends = stack.starts[rows], stack.ends[rows]
    doubtful = np.ones(len(rows), np.bool_)
    if condition.operator == "=" and all(condition.values):
        shapes = [len(word) << 21 | ord(word[0]) for word in filter(None, condition.values)]
        doubtful = np.isin((ends - starts) << 21 | batch.code_points[starts], shapes)
    spans = zip(starts[doubtful].tolist(), ends[doubtful].tolist(), strict=True)
    passed = np.full(len(rows), condition.negated)
    passed[doubtful] = _each_passes(condition, [text[start:end] for start, end in spans])
    return passed
