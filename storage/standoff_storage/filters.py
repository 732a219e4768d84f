"""A `Selection` as SQL."""

import os
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Select,
    Text,
    and_,
    case,
    cast,
    exists,
    func,
    or_,
    select,
    true,
)

from standoff.pipeline.conditions import spelling
from standoff.store import Selection
from standoff_storage.schema import clusters, documents, members, summaries, summary_sources


def among(column: ColumnElement[Any], values: Iterable[int]) -> ColumnElement[bool]:
    """Test for any number of row numbers, with one parameter."""
    listed = func.json_each(orjson.dumps(list(values)).decode()).table_valued("value")
    return column.in_(select(listed.c.value))


def selected_documents(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `documents`."""
    date, tests = func.json_extract(documents.c.metadata, "$.date"), []
    if names := selection.documents:
        folders = (name.rstrip(os.sep) + os.sep for name in names if os.path.isabs(name))  # noqa: PTH117
        below = (func.instr(documents.c.source, folder) == 1 for folder in folders)
        tests.append(or_(documents.c.name.in_(names), documents.c.source.in_(names), *below))
    if selection.clusters:
        inside = select(members.c.document_id).join(clusters).where(_named_clusters(selection))
        tests.append(documents.c.id.in_(inside))
    if selection.since:
        tests.append(cast(date, Text) >= selection.since)
    if selection.until:
        tests.append(func.substr(date, 1, len(selection.until)) <= selection.until)
    return and_(true(), *tests, *(_has(key, value) for key, value in selection.metadata.items()))


def selected_clusters(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `clusters`."""
    holders = select(members.c.cluster_id).join(documents)
    return and_(_named_clusters(selection), _through(clusters.c.id, holders, selection))


def selected_summaries(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `summaries`."""
    sources = select(summary_sources.c.summary_id).join(documents)
    return and_(
        summaries.c.cluster.in_(selection.clusters) if selection.clusters else true(),
        summaries.c.pipeline == selection.pipeline if selection.pipeline else true(),
        _through(summaries.c.id, sources, selection),
    )


def _named_clusters(selection: Selection) -> ColumnElement[bool]:
    return and_(
        clusters.c.name.in_(selection.clusters) if selection.clusters else true(),
        clusters.c.pipeline == selection.pipeline if selection.pipeline else true(),
    )


def _through(id: ColumnElement[Any], holders: Select[Any], given: Selection) -> ColumnElement[bool]:
    """Test that something holds a document that passes the filters on documents."""
    selection = replace(given, clusters=(), pipeline=None)
    if not (selection.documents or selection.since or selection.until or selection.metadata):
        return true()
    return id.in_(holders.where(selected_documents(selection)))


def _has(key: str, value: Any) -> ColumnElement[bool]:
    entry = func.json_each(documents.c.metadata).table_valued("key", "value", "type")
    spelt = case(
        (entry.c.type.in_(["true", "false"]), entry.c.type), else_=cast(entry.c.value, Text)
    )
    return exists(select(entry.c.key).where(entry.c.key == key, spelt == spelling(value)))
