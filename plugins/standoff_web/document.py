"""A document in the form that the page's scripts read."""

from typing import Any

import orjson
from markupsafe import Markup

from standoff import Document
from standoff.model import Column, Links, ref_to_json


def document_view(doc: Document) -> dict[str, Any]:
    """Give the template its values. Layers go as columns, and the browser draws what is in view."""
    layers = [
        {
            "name": part.layer,
            "starts": part.spans.starts,
            "ends": part.spans.ends,
            "columns": [(name, _column(column)) for name, column in part.columns.items()],
        }
        for part in doc.parts()
        if part.spans is not None
    ]
    data = {"text": doc.text, "layers": layers}
    encoded = orjson.dumps(data, ref_to_json, orjson.OPT_SERIALIZE_NUMPY).decode()
    return {"doc": doc, "data": Markup(encoded.replace("<", r"\u003c"))}  # so no text ends <script>


def _column(column: Column) -> dict[str, Any]:
    if isinstance(column, Links):
        return {"layer": column.layer, "links": column.ordinals}
    coded = column.coded()
    return {"codes": coded.codes, "values": list(coded.vocabulary)}
