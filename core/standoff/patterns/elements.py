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
            rows = rows[_passes(condition, batch, stack, rows)]
    return rows


def _passes(condition: Condition, batch: Batch, stack: Stack, rows: Ints) -> Flags:
    *references, feature = condition.path
    for reference in references:
        rows = np.where(rows < 0, -1, stack.links(reference)[rows])
    if feature == TEXT:
        passed = _text_passes(condition, batch, stack, rows)
    else:
        column = stack.coded(feature)
        passed = _each_passes(condition, column.vocabulary)[column.codes[rows]]
    return np.where(rows < 0, condition.passes(None), passed) if references else passed


def _each_passes(condition: Condition, values: Sequence[Any]) -> Flags:
    passes: Callable[[Any], bool] = condition.passes
    if set(map(type, values)) <= WORDS:  # then each distinct value needs only one test
        distinct = set(values)
        if condition.operator == "=" and not condition.negated:
            distinct.intersection_update(condition.values)
        passes = set(filter(passes, distinct)).__contains__
    return np.fromiter(map(passes, values), np.bool_, len(values))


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
