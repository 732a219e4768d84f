"""The UIMA types that came with a document, kept as its records for a later export."""

from collections.abc import Mapping
from typing import Any

from standoff import Document
from standoff_formats.annotations.uima import type_system as ts

TYPE_RECORDS = "UIMA/Type"


def type_records(layers: Mapping[str, str], types: ts.Types) -> list[dict[str, Any]]:
    """Describe the types that have a layer, and all that their declarations need."""
    declared, records = ts.closure(layers, types), []
    for name in sorted({*layers, *declared}):
        record: dict[str, Any] = {"name": name, "layer": layers.get(name)}
        if type := declared.get(name):
            features = {key: list(feature) for key, feature in type.features.items()}
            record |= {**vars(type), "features": features}
        records.append(record)
    return records


def recorded_types(doc: Document) -> tuple[ts.Types, dict[str, str]]:
    """Return the declarations that came with a document, and the type of each of its layers."""
    records = [each.features for each in doc.records(TYPE_RECORDS)] if TYPE_RECORDS in doc else []
    types = {
        record["name"]: ts.Type(
            record["supertype"],
            {key: ts.Feature(*feature) for key, feature in record["features"].items()},
            record.get("description"),
            record["allowed"],
        )
        for record in records
        if "supertype" in record
    }
    return types, {record["layer"]: record["name"] for record in records if "layer" in record}
