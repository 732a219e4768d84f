"""A `Selection` as SQL."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    LargeBinary,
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
    union_all,
)

from standoff.model.values import spelling, valid_text
from standoff.store.protocol import Selection
from standoff_storage.tables.database import json_text
from standoff_storage.tables.schema import (
    clusters,
    corrections,
    documents,
    members,
    pieces,
    pipelines,
    pointers,
    revisions,
    summaries,
    summary_revisions,
)

AT_SAME_PLACE = (revisions.c.source == documents.c.source) & (revisions.c.name == documents.c.name)
"""Joins a document to its revisions."""

IS_CHECKED = documents.c.id.in_(
    select(corrections.c.document_id).filter_by(action="check", undone=None, shift=0)
)


def among(column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Test for any number of values, with one parameter."""
    return column.in_(select(listed(values).c.value))


def listed(values: Iterable[Any]) -> TableValuedAlias:
    """Make a table whose column `value` has some values, and `key` their places."""
    return func.json_each(json_text(list(values))).table_valued("key", "value")


def named(table: Table, names: Sequence[str]) -> ColumnElement[bool]:
    """Test a document's name and source against ids, files and folders."""
    names = list(map(valid_text, names))
    paths = [name.rstrip(os.sep) for name in names if Path(name).is_absolute()]
    given, other = listed(paths).c.value, table.alias()
    below = starts_with(other.c.source, given.concat(os.sep))
    return table.c.id.in_(
        union_all(
            select(other.c.id).where(among(other.c.name, names)),
            select(other.c.id).where(among(other.c.source, names)),
            select(other.c.id).where(below),
            select(other.c.id).where(from_file(other, given)),
        )
    )


def from_file(table: FromClause, file: ColumnElement[str]) -> ColumnElement[bool]:
    """Test that a document came from a file: `a.csv` gave `a.csv (2)`, but not `a.csv.bak`."""
    length = func.length(file)
    rest = func.substr(table.c.source, length + 1, 1)
    is_own = (rest == "") | (rest.in_(["#", " ", "/"]) & table.c.file_length.between(1, length))
    return starts_with(table.c.source, file) & is_own


def starts_with(column: ColumnElement[str], start: ColumnElement[str]) -> ColumnElement[bool]:
    """Test for a prefix in a way that an index can answer."""
    return column.between(start, start.concat("\U0010ffff"))


def selected_documents(selection: Selection, table: Table = documents) -> ColumnElement[bool]:
    """Test a row of `documents`, or of `revisions` if the selection `suits_revisions`."""
    date, tests = func.json_extract(table.c.metadata, "$.date"), []
    if selection.documents:
        tests.append(named(table, selection.documents))
    if selection.numbers is not None:
        tests.append(among(table.c.id, selection.numbers))
    if selection.clusters:
        inside = select(members.c.document_id).join(clusters).where(named_clusters(selection))
        tests.append(table.c.id.in_(inside))
    if name := selection.pipeline:
        own = select(pipelines.c.id).where((pipelines.c.name == name) | (pipelines.c.home == name))
        is_own = (pointers.c.pipeline_id + 0).in_(own)  # `+ 0`: go by the document's index
        tests.append(exists().where(pointers.c.document_id == table.c.id, is_own))
    if selection.checked is not None:
        tests.append(IS_CHECKED if selection.checked else ~IS_CHECKED)
    if selection.search:
        tests.append(_mentions(valid_text(selection.search)))
    if selection.since or selection.until:  # "March 1999" would sort after "2024"
        tests.append(cast(date, Text).concat("-").op("GLOB")("[0-9][0-9][0-9][0-9]-*"))
    if selection.since:
        tests.append(cast(date, Text) >= selection.since)
    if selection.until:
        tests.append(func.substr(date, 1, len(selection.until)) <= selection.until)
    return and_(true(), *tests, *(_has(table, *pair) for pair in selection.metadata.items()))


def filters_documents(selection: Selection) -> bool:
    """Tell whether a selection tests documents themselves, and not just their clusters."""
    given = selection.documents or selection.since or selection.until or selection.metadata
    return bool(given or selection.search) or (selection.checked, selection.numbers) != (None, None)


def suits_revisions(selection: Selection) -> bool:
    """Tell whether a selection goes only by place and metadata, and so can test a revision."""
    needs_documents = selection.clusters or selection.pipeline or selection.search
    return not needs_documents and (selection.checked, selection.numbers) == (None, None)


def selected_clusters(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `clusters`."""
    holders = select(members.c.cluster_id).join(documents)
    return and_(named_clusters(selection), _holds_any(clusters.c.id, holders, selection))


def selected_summaries(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `summaries`."""
    sources = summary_revisions.join(revisions).join(documents, AT_SAME_PLACE)
    holders = select(summary_revisions.c.summary_id).select_from(sources)
    tests = [_holds_any(summaries.c.id, holders, selection)]
    if selection.clusters:
        tests.append(summaries.c.cluster.in_(selection.clusters))
    if name := selection.pipeline:
        tests.append(summaries.c.pipeline.in_([name, Path(name).stem]))
    return and_(*tests)


def named_clusters(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `clusters` by its id and pipeline alone."""
    tests: list[ColumnElement[bool]] = []
    if selection.clusters:
        tests.append(clusters.c.name.in_(selection.clusters))
    if name := selection.pipeline:
        tests.append((clusters.c.pipeline == name) | (clusters.c.home == name))
    return and_(true(), *tests)


def _holds_any(
    id: ColumnElement[Any], holders: Select[Any], selection: Selection
) -> ColumnElement[bool]:
    """Test that a cluster or summary has a document that passes the filters on documents."""
    if not filters_documents(selection):
        return true()
    return id.in_(holders.where(selected_documents(replace(selection, clusters=(), pipeline=None))))


def _mentions(sought: str) -> ColumnElement[bool]:
    """Test that a string occurs in a document's id, source, title or text."""
    own = select(pieces.c.text).where(pieces.c.document_id == documents.c.id).correlate(documents)
    in_order = own.order_by(pieces.c.start).subquery()
    joined = select(func.group_concat(in_order.c.text, "")).scalar_subquery()
    title = func.json_extract(documents.c.metadata, "$.title")
    names = func.printf("%s\n%s\n%s\n", documents.c.name, documents.c.source, title, type_=Text)
    content = names.concat(func.coalesce(documents.c.text, joined))
    return func.mentions(cast(content, LargeBinary), sought)


def _has(table: Table, key: str, value: Any) -> ColumnElement[bool]:
    """Test that the metadata has a value, compared as text."""
    entry = func.json_each(table.c.metadata).table_valued("key", "value", "type")
    spelt = case(
        (entry.c.type.in_(["true", "false"]), entry.c.type), else_=cast(entry.c.value, Text)
    )
    return exists(select(entry.c.key).where(entry.c.key == key, spelt == spelling(value)))
