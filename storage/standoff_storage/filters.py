"""A `Selection` as SQL."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Select,
    Table,
    TableValuedAlias,
    Text,
    and_,
    case,
    cast,
    exists,
    func,
    select,
    true,
)

from standoff.model.values import spelling
from standoff.store.protocol import Selection
from standoff_storage.schema import clusters, documents, members, summaries, summary_sources

QUOTING = select(summary_sources.c.summary_id).join(
    documents,
    (documents.c.source == summary_sources.c.source) & (documents.c.name == summary_sources.c.name),
)
"""Each summary, joined to the documents that it was made from."""


def among(column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Test for any number of values, with one parameter."""
    return column.in_(select(listed(values).c.value))


def listed(values: Iterable[Any]) -> TableValuedAlias:
    """Make a table whose column `value` has some values, and `key` their places."""
    return func.json_each(orjson.dumps(list(values)).decode()).table_valued("key", "value")


def named(table: Table, names: Sequence[str]) -> ColumnElement[bool]:
    """Test a document's name and source against ids, files and folders."""
    paths = [name.rstrip(os.sep) for name in names if Path(name).is_absolute()]
    # The members of a cluster that a file holds have the source FILE#CLUSTER.
    starts = listed(path + mark for path in paths for mark in (os.sep, "#"))
    other = table.alias()
    inside = select(other.c.source).join(starts, starts_with(other.c.source, starts.c.value))
    return among(table.c.name, names) | among(table.c.source, names) | table.c.source.in_(inside)


def starts_with(column: ColumnElement[str], start: ColumnElement[str]) -> ColumnElement[bool]:
    """Test for a prefix in a way that an index can answer."""
    return column.between(start, start.concat("\U0010ffff"))


def selected_documents(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `documents`."""
    date, tests = func.json_extract(documents.c.metadata, "$.date"), []
    if selection.documents:
        tests.append(named(documents, selection.documents))
    if selection.clusters:
        inside = select(members.c.document_id).join(clusters).where(_named_clusters(selection))
        tests.append(documents.c.id.in_(inside))
    if selection.since:
        tests.append(cast(date, Text) >= selection.since)
    if selection.until:
        tests.append(func.substr(date, 1, len(selection.until)) <= selection.until)
    return and_(true(), *tests, *(_has(key, value) for key, value in selection.metadata.items()))


def filters_documents(selection: Selection) -> bool:
    """Tell whether a selection tests documents themselves, and not just their clusters."""
    return bool(selection.documents or selection.since or selection.until or selection.metadata)


def selected_clusters(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `clusters`."""
    holders = select(members.c.cluster_id).join(documents)
    return and_(_named_clusters(selection), _through(clusters.c.id, holders, selection))


def selected_summaries(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `summaries`."""
    return and_(
        summaries.c.cluster.in_(selection.clusters) if selection.clusters else true(),
        summaries.c.pipeline == selection.pipeline if selection.pipeline else true(),
        _through(summaries.c.id, QUOTING, selection),
    )


def _named_clusters(selection: Selection) -> ColumnElement[bool]:
    return and_(
        clusters.c.name.in_(selection.clusters) if selection.clusters else true(),
        clusters.c.pipeline == selection.pipeline if selection.pipeline else true(),
    )


def _through(id: ColumnElement[Any], holders: Select[Any], given: Selection) -> ColumnElement[bool]:
    """Test that something holds a document that passes the filters on documents."""
    selection = replace(given, clusters=(), pipeline=None)
    if not filters_documents(selection):
        return true()
    return id.in_(holders.where(selected_documents(selection)))


def _has(key: str, value: Any) -> ColumnElement[bool]:
    entry = func.json_each(documents.c.metadata).table_valued("key", "value", "type")
    spelt = case(
        (entry.c.type.in_(["true", "false"]), entry.c.type), else_=cast(entry.c.value, Text)
    )
    return exists(select(entry.c.key).where(entry.c.key == key, spelt == spelling(value)))
