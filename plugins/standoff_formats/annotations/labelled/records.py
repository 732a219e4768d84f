"""Which annotation tool wrote a JSON record, told from its shape."""

from dataclasses import replace
from typing import Any

from standoff.io import Origin
from standoff_formats.annotations.errors import well_formed
from standoff_formats.annotations.labelled import doccano, label_studio, prodigy
from standoff_formats.annotations.labelled.found import FoundLabels

TELLING_KEYS = frozenset({"answer", "annotation_id", Origin.KEY})
"""A record that holds no list has labels only if it has one of these keys."""


def take_labels(record: dict[str, Any], text_field: str | None) -> FoundLabels | None:
    """Take the labels out of a record of doccano, Prodigy or Label Studio. None for any other.

    What is left is a plain record, with its text, id and metadata at the top.
    """
    if list not in map(type, record.values()) and TELLING_KEYS.isdisjoint(record):
        return None
    with well_formed("labelled data"):
        found = (
            label_studio.take_labels(record, text_field)
            or prodigy.take_labels(record)
            or doccano.take_labels(record)
        )
    if found is None:
        return None
    if Origin.KEY in record:
        origin = Origin.from_text(record.pop(Origin.KEY))
        found.origin = (
            origin if found.reviewed else replace(origin, layers=[], names={}, prefixes={})
        )
    meta = record.get("meta")
    if isinstance(meta, dict) and all(record.get(key, v) == v for key, v in meta.items()):
        record.update(record.pop("meta"))
    return found
