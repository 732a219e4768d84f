"""Finding the annotations that pass an element's conditions."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from standoff.model.columns import Ints
from standoff.patterns.batch import Batch, Flags
from standoff.patterns.conditions import Condition
from standoff.patterns.invisibles import without_invisibles
from standoff.patterns.stack import WORDS, Stack
from standoff.patterns.tree import Element


def passing_rows(element: Element, batch: Batch) -> Ints:
    """Return the rows of the element's layer that pass all its conditions."""
    stack = batch[element.layer]
    rows = np.arange(len(stack))
    # Text is the slowest to test, so it is left for the rows that pass the rest.
    for condition in sorted(element.conditions, key=lambda test: test.on_text):
        if len(rows):
            rows = rows.compress(_passes(condition, condition.path, batch, stack, rows))
    return rows


def _passes(
    condition: Condition, path: Sequence[str], batch: Batch, stack: Stack, rows: Ints
) -> Flags:
    feature, *rest = path
    if condition.on_text and not rest:
        return _text_passes(condition, batch, stack, rows)
    if not rest:
        return _feature_passes(condition, stack, feature, rows)
    # A row with several references passes as a list does: `=` needs one of them, and `!=` all.
    is_asked, is_linked, is_found = np.zeros((3, len(stack)), np.bool_)
    is_asked[rows] = True
    for layer, (sources, targets) in batch.links(stack.layer, feature).items():
        sources, targets = sources[is_asked[sources]], targets[is_asked[sources]]
        passed = _passes(condition, rest, batch, batch[layer], targets)
        is_linked[sources] = True
        is_found[sources[passed != condition.negated]] = True
    return np.where(is_linked[rows], is_found[rows] != condition.negated, condition.passes(None))


def _feature_passes(condition: Condition, stack: Stack, feature: str, rows: Ints) -> Flags:
    if (words := stack.words(feature)) is None:
        codes, vocabulary = stack.coded(feature)
        passed = _each_passes(condition, vocabulary)
    elif condition.operator == "=":
        codes, passed = words.codes, np.full(len(words.numbers), condition.negated)
        found = [words.numbers[word] for word in condition.values if word in words.numbers]
        passed[found] = not condition.negated
    else:
        codes, passed = words.codes, _flags(condition.passes, words.numbers)
    return passed.take(codes[rows])


def _each_passes(condition: Condition, values: Sequence[Any]) -> Flags:
    if condition.operator == "=" and len(condition.equals) == len(condition.values):
        with suppress(TypeError):  # no number is asked for, so only a list needs a closer look
            return _flags(set(condition.values).__contains__, values) ^ np.bool_(condition.negated)
    if not set(map(type, values)) <= WORDS:
        return _flags(condition.passes, values)
    return _flags(set(filter(condition.passes, set(values))).__contains__, values)


def _flags(test: Callable[[Any], bool], values: Iterable[Any]) -> Flags:
    return np.frombuffer(bytes(map(test, values)), np.bool_)


def _text_passes(condition: Condition, batch: Batch, stack: Stack, rows: Ints) -> Flags:
    text = batch.text
    if stack.discontinuous:
        return _each_text_passes(condition, batch, [stack.text(row, text) for row in rows.tolist()])
    if condition.operator != "=" and len(rows) == len(stack):
        codes, numbers = stack.texts(text)
        return _each_text_passes(condition, batch, list(numbers)).take(codes[rows])
    starts, ends = stack.starts[rows], stack.ends[rows]
    doubtful = np.ones(len(rows), np.bool_)
    if condition.operator == "=" and all(condition.values):
        # Most texts are ruled out by their length and first character, without being cut out.
        # A code point takes 21 bits, so both fit in one number.
        shapes = [len(word) << 21 | ord(word[0]) for word in filter(None, condition.values)]
        doubtful = np.isin((ends - starts) << 21 | batch.code_points[starts], shapes)
        if len(hidden := batch.invisibles):
            doubtful |= hidden.searchsorted(starts) < hidden.searchsorted(ends)
    spans = zip(starts[doubtful].tolist(), ends[doubtful].tolist(), strict=True)
    passed = np.full(len(rows), condition.negated)
    passed[doubtful] = _each_text_passes(condition, batch, [text[a:b] for a, b in spans])
    return passed


def _each_text_passes(condition: Condition, batch: Batch, texts: Sequence[str]) -> Flags:
    """Compare each text both as it is written and as it reads, without invisible characters."""
    passed = _each_passes(condition, texts)
    if not len(batch.invisibles):
        return passed
    as_read = _each_passes(condition, list(map(without_invisibles, texts)))
    return passed & as_read if condition.negated else passed | as_read
