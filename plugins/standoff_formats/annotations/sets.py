"""Annotation sets, which a layer carries as a prefix: `Key/Person`."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from standoff import Document

UNNAMED = "Source"
OURS = "Standoff"
"""The set for what steps wrote, in a document whose unnamed set is the user's."""

SIDE_SET = re.compile(r"(Prediction|Annotation|Cancelled|Rejected|Ignored)\d*(?=/)")
"""The sets in which readers put labels other than those of a task's one accepted annotation."""

BLOCKS = ("Paragraph", "Heading")


def is_structure(layer: str) -> bool:
    """Tell whether a layer describes the layout of the text, rather than labelling it."""
    return layer in BLOCKS or layer.startswith("Layout/")


def layer_name(set: str, type: str) -> str:
    """Name the layer of one type in a set.

    Percent signs keep a set called "Source", or one with a slash in its name, from being
    taken for another.
    """
    if set == UNNAMED:
        return f"%53ource/{type}"
    return f"{set.replace('%', '%25').replace('/', '%2F') or UNNAMED}/{type}"


def sets_and_types(layers: Collection[str]) -> dict[str, tuple[str, str]]:
    """Give each layer its set and type. The unnamed set is the empty string."""
    prefixes = {name.partition("/")[0] for name in layers if "/" in name}
    ours = OURS if UNNAMED in prefixes else ""
    while ours in prefixes and ours:
        ours += "_"
    places = {}
    for name in layers:
        prefix, slash, type = name.partition("/")
        places[name] = (
            ("" if prefix == UNNAMED else unquote(prefix), type) if slash else (ours, name)
        )
    return places


def layer_of_type(doc: Document, type: str, prefix: str = "") -> str | None:
    """Find a layer such as `Token`: in the set with this prefix, else a step's, else in any set."""
    found = [name for name, layer in doc.layers.items() if len(layer) and not is_structure(name)]
    names = [prefix + type, type, f"{UNNAMED}/{type}", *found]
    return next((name for name in names if name in found and name.split("/")[-1] == type), None)
