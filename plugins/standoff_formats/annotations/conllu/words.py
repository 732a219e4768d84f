"""The word lines of CoNLL-U, made a column at a time."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast

import numpy as np

from standoff import Annotation, Coded, Layer
from standoff_formats.annotations.conllu import fields
from standoff_formats.annotations.listing import heads_of, offsets

BREAK = re.compile("[\t\n\r]")


def word_lines(
    tokens: Layer, edges: Sequence[int], verbatim: bool, report_loss: Callable[[str], None]
) -> list[str]:
    """Write a line for each token. `edges` are the rows at which sentences start and end.

    With `verbatim`, the tokens came from a treebank, whose MISC already records their spacing.
    """
    rows, lengths = np.arange(len(tokens)), np.diff(edges)
    firsts, heads = np.repeat(edges[:-1], lengths), heads_of(tokens)
    inside = (firsts <= heads) & (heads < np.repeat(edges[1:], lengths))
    if (heads[~inside] != -1).any():
        report_loss("heads that are no token of the same sentence are left out")
    numbers = np.array([*map(str, range(lengths.max() + 1)), "_"], dtype=object)
    cells = {name: _column_cells(tokens, name, report_loss) for name in fields.FEATURES.values()}
    forms = tokens.texts()
    if "form" in tokens.columns:
        forms = [own or text for own, text in zip(tokens.column("form"), forms, strict=True)]
    if not verbatim:
        cells["misc"] = list(map(_with_spacing, cells["misc"], _spacing(tokens, report_loss)))
        cells["dep"] = ["root" if dep == "ROOT" else dep for dep in cells["dep"]]
    columns = [numbers[rows - firsts + 1].tolist(), _cells(forms, report_loss), *cells.values()]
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


def _column_cells(tokens: Layer, name: str, report_loss: Callable[[str], None]) -> list[str]:
    column = tokens.columns.get(name)
    if isinstance(column, Coded):  # each distinct value is then checked only once
        distinct = np.fromiter(_cells(column.vocabulary, report_loss), object)
        return cast(list[str], distinct[column.codes].tolist())
    return ["_"] * len(tokens) if column is None else _cells(column.values, report_loss)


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
    """Yield for each token the MISC items from which a reader can rebuild the space around it."""
    text, (starts, ends) = tokens.owner.text, offsets(tokens.whole())
    for row, (end, following) in enumerate(zip(ends, [*starts[1:], len(text)], strict=True)):
        if following < end:
            report_loss("tokens overlap, so the text cannot be rebuilt from them")
        gap, before = text[end:following], "" if row else text[: starts[0]]
        stated = [f"SpacesBefore={fields.escape_gap(before)}"] if before else []
        if gap != " " * (row < len(starts) - 1):
            stated.append(f"SpacesAfter={fields.escape_gap(gap)}" if gap else "SpaceAfter=No")
        yield stated


def _with_spacing(misc: str, spacing: list[str]) -> str:
    """Replace what a MISC cell says about spaces."""
    others = [] if misc == "_" else [it for it in misc.split("|") if not it.startswith("Space")]
    return "|".join(others + spacing) or "_"
