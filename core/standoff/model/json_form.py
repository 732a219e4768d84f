"""A document as JSON, in the form that the `jsonl` format writes and reads."""

from collections.abc import Iterable
from typing import Any

from standoff.model.part import Part
from standoff.model.values import SCALARS, map_refs, ref_to_json

VERSION = 1
"""The value of the key `standoff`, by which a reader knows this form."""


def tables_to_json(parts: Iterable[Part]) -> dict[str, dict[str, list[dict[str, Any]]]]:
    """Give the `layers` and `records` of a document, with `{"@ref": [LAYER, ROW]}` for a link."""
    layers, records = {}, {}
    for part in parts:
        if part.spans is None:
            records[part.layer] = _features(part)
            continue
        starts, ends = part.spans.starts.tolist(), part.spans.ends.tolist()
        layers[part.layer] = [
            {"start": start, "end": end, "features": features}
            for start, end, features in zip(starts, ends, _features(part), strict=True)
        ]
    return {"layers": layers, "records": records}


def _features(part: Part) -> list[dict[str, Any]]:
    """List the features of each row, without those that it lacks."""
    rows: list[dict[str, Any]] = [{} for _ in range(part.size)]
    for name, column in part.columns.items():
        for row, value in zip(rows, column.values, strict=True):
            if value is not None:
                row[name] = value if type(value) in SCALARS else map_refs(value, ref_to_json)
    return rows
