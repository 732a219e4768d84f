"""The word lines of CoNLL-U, made a column at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from standoff import Annotation, Layer
from standoff_formats.annotations.conllu import fields
from standoff_formats.annotations.listing import heads_of, offsets

BREAK = re.compile("[\t\n\r]")


def word_lines(
    tokens: Layer, edges: Sequence[int], verbatim: bool, report_loss: Callable[[str], None]
) -> list[str]:
    """Write a line for each token. `edges` are the rows at which sentences start and end."""
    rows, lengths = np.arange(len(tokens)), np.diff(edges)
    firsts, heads = np.repeat(edges[:-1], lengths), heads_of(tokens)
    inside = (firsts <= heads) & (heads < np.repeat(edges[1:], lengths))
    if (heads[~inside] != -1).any():
        report_loss("heads that are no token of the same sentence are left out")
    numbers = np.array([*map(str, range(lengths.max() + 1)), "_"], dtype=object)
    values = {name: _values(tokens, name) for name in ("form", *fields.FEATURES.values())}
    values["form"] = [
        form or text for form, text in zip(values["form"], tokens.texts(), strict=True)
    ]
    if not verbatim:
        values["misc"] = list(map(_with_spacing, values["misc"], _spacing(tokens, report_loss)))
        values["dep"] = ["root" if dep == "ROOT" else dep for dep in values["dep"]]
    columns = [
        numbers[rows - firsts + 1].tolist(),
        *(_cells(each, report_loss) for each in values.values()),
    ]
    head_ids = np.where(inside, np.where(heads == rows, 0, heads - firsts + 1), -1)
    columns.insert(fields.HEAD, numbers[head_ids].tolist())
    return list(map("\t".join, zip(*columns, strict=True)))


def other_line(id: str, annotation: Annotation, report_loss: Callable[[str], None]) -> str:
    """Write the line of a multiword token or an empty node."""
    features = annotation.features
    form = features.get("form", annotation.text)
    cells = _cells([id, form, *map(features.get, fields.FEATURES.values())], report_loss)
    cells.insert(fields.HEAD, "_")
    return "\t".join(cells)


def _values(tokens: Layer, name: str) -> Sequence[Any]:
    return tokens.columns[name].values if name in tokens.columns else [None] * len(tokens)


def _cells(values: Sequence[Any], report_loss: Callable[[str], None]) -> list[str]:
    cells = ["_" if value is None else value for value in values]
    try:
        together = "".join(cells)
    except TypeError:  # joining is the quickest way to learn that all are strings
        together = "".join(cells := list(map(str, cells)))
    if "\t" in together or "\n" in together or "\r" in together:
        report_loss("tabs and line ends inside tokens and their features became spaces")
        cells = [BREAK.sub(" ", cell) for cell in cells]
    return cells if all(cells) else [cell or "_" for cell in cells]


def _spacing(tokens: Layer, report_loss: Callable[[str], None]) -> Iterator[list[str]]:
    text, (starts, ends) = tokens.owner.text, offsets(tokens.whole())
    for row, (end, following) in enumerate(zip(ends, [*starts[1:], len(text)], strict=True)):
        if following < end:
            report_loss("tokens overlap, so the text cannot be rebuilt from them")
        gap, before = text[end:following], "" if row else text[: starts[0]]
        stated = [f"SpacesBefore={fields.escape_gap(before)}"] if before else []
        if gap != " " * (row < len(starts) - 1):
            stated.append(f"SpacesAfter={fields.escape_gap(gap)}" if gap else "SpaceAfter=No")
        yield stated


def _with_spacing(misc: Any, spacing: list[str]) -> str:
    others = [item for item in str(misc).split("|") if not item.startswith("Space")] if misc else []
    return "|".join(others + spacing)
