"""A `Selection` as SQL."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson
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
    literal_column,
    or_,
    select,
    true,
    union_all,
)

from standoff.model.values import spelling
from standoff.store.protocol import Selection
from standoff_storage.tables.schema import (
    clusters,
    corrections,
    documents,
    members,
    pipelines,
    pointers,
    revisions,
    summaries,
    summary_revisions,
)

QUOTING = select(summary_revisions.c.summary_id).select_from(
    summary_revisions.join(revisions).join(
        documents,
        (documents.c.source == revisions.c.source) & (documents.c.name == revisions.c.name),
    )
)
"""Each summary, joined to the documents that it was made from."""

WHOLE_TEXT = func.coalesce(
    documents.c.text, literal_column("(SELECT text FROM documents WHERE number = _documents.id)")
)

IS_CHECKED = documents.c.id.in_(
    select(corrections.c.document_id).filter_by(action="check", undone=None, shift=0)
)


def among(column: ColumnElement[Any], values: Iterable[int | str]) -> ColumnElement[bool]:
    """Test for any number of values, with one parameter."""
    return column.in_(select(listed(values).c.value))


def listed(values: Iterable[Any]) -> TableValuedAlias:
    """Make a table whose column `value` has some values, and `key` their places."""
    return func.json_each(orjson.dumps(list(values)).decode()).table_valued("key", "value")


def named(table: Table, names: Sequence[str]) -> ColumnElement[bool]:
    """Test a document's name and source against ids, files and folders."""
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
    """Test that a document came from a file, and not from one whose name is longer."""
    length = func.length(file)
    rest = func.substr(table.c.source, length + 1, 1)
    is_own = (rest == "") | (rest.in_(["#", " ", "/"]) & table.c.file_length.between(1, length))
    return starts_with(table.c.source, file) & is_own


def starts_with(column: ColumnElement[str], start: ColumnElement[str]) -> ColumnElement[bool]:
    """Test for a prefix in a way that an index can answer."""
    return column.between(start, start.concat("\U0010ffff"))


def selected_documents(selection: Selection, table: Table = documents) -> ColumnElement[bool]:
    """Test a row of `documents`, or of `revisions` by place and metadata."""
    date, tests = func.json_extract(table.c.metadata, "$.date"), []
    if selection.documents:
        tests.append(named(table, selection.documents))
    if selection.clusters:
        inside = select(members.c.document_id).join(clusters).where(_named_clusters(selection))
        tests.append(table.c.id.in_(inside))
    if name := selection.pipeline:
        own = select(pipelines.c.id).where((pipelines.c.name == name) | (pipelines.c.home == name))
        is_own = (pointers.c.pipeline_id + 0).in_(own)
        tests.append(exists().where(pointers.c.document_id == table.c.id, is_own))
    if selection.checked is not None:
        tests.append(IS_CHECKED if selection.checked else ~IS_CHECKED)
    if selection.search:
        tests.append(_contains(selection.search.casefold()))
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
    return bool(given or selection.search) or selection.checked is not None


def selected_clusters(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `clusters`."""
    holders = select(members.c.cluster_id).join(documents)
    return and_(_named_clusters(selection), _through(clusters.c.id, holders, selection))


def selected_summaries(selection: Selection) -> ColumnElement[bool]:
    """Test a row of `summaries`."""
    return and_(
        summaries.c.cluster.in_(selection.clusters) if selection.clusters else true(),
        summaries.c.pipeline.in_([name, Path(name).stem])
        if (name := selection.pipeline)
        else true(),
        _through(summaries.c.id, QUOTING, selection),
    )


def _named_clusters(selection: Selection) -> ColumnElement[bool]:
    return and_(
        clusters.c.name.in_(selection.clusters) if selection.clusters else true(),
        (clusters.c.pipeline == name) | (clusters.c.home == name)
        if (name := selection.pipeline)
        else true(),
    )


def _through(id: ColumnElement[Any], holders: Select[Any], given: Selection) -> ColumnElement[bool]:
    """Test that something holds a document that passes the filters on documents."""
    selection = replace(given, clusters=(), pipeline=None)
    if not filters_documents(selection):
        return true()
    return id.in_(holders.where(selected_documents(selection)))


def _contains(sought: str) -> ColumnElement[bool]:
    """Search a document in any case. SQLite's own LIKE is quicker, but knows only ASCII."""
    title = func.json_extract(documents.c.metadata, "$.title")
    names = func.printf("%s\n%s\n%s", documents.c.name, documents.c.source, title)
    is_ascii = func.length(cast(documents.c.text, LargeBinary)) == documents.c.length
    in_text = case(
        (is_ascii, documents.c.text.contains(sought, autoescape=True)),
        else_=func.has_folded(WHOLE_TEXT, sought),
    )
    return or_(func.has_folded(names, sought), in_text)


def _has(table: Table, key: str, value: Any) -> ColumnElement[bool]:
    entry = func.json_each(table.c.metadata).table_valued("key", "value", "type")
    spelt = case(
        (entry.c.type.in_(["true", "false"]), entry.c.type), else_=cast(entry.c.value, Text)
    )
    return exists(select(entry.c.key).where(entry.c.key == key, spelt == spelling(value)))
