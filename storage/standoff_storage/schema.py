"""The tables of the newest format. They are private; SQL users have the views."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    column,
    table,
    text,
)
from sqlalchemy.types import UserDefinedType

FORMAT = 1
"""The newest migration."""

APPLICATION_ID = 0x53544E44
"""`STND`, in the header of every store."""

metadata = MetaData()


class TextOrBytes(UserDefinedType[Any]):
    """A column that keeps whichever it is given."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        """Ask SQLite to convert nothing."""
        return "BLOB"


def _table(name: str, *items: Any) -> Table:
    """Make a table that never reuses a row number, so that a stale one matches nothing."""
    number = Column("id", Integer, primary_key=True)
    return Table(name, metadata, number, *items, sqlite_autoincrement=True)


def _required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _owner(name: str, owner: Table, **options: Any) -> Column[int]:
    return Column(name, ForeignKey(owner.c.id, ondelete="CASCADE"), **options)


documents = _table(
    "_documents",
    _required("name"),
    _required("source"),
    _required("digest"),
    _required("length", Integer),
    _required("metadata", JSON),
    Column("text", Text),  # null if in pieces; last, so that the others need no overflow page
    Index("_documents_by_source", "source", "name", unique=True),
)

pieces = Table(
    "_pieces",
    metadata,
    _owner("document_id", documents, primary_key=True),
    Column("start", Integer, primary_key=True),
    _required("text"),
)

clusters = _table(
    "_clusters",
    _required("name"),
    _required("source"),
    _required("pipeline"),
    _required("home"),
    _required("digest"),
    _required("metadata", JSON),
    Index("_clusters_by_name", "name", "source", "home", unique=True),
)

members = Table(
    "_members",
    metadata,
    _owner("cluster_id", clusters, primary_key=True),
    Column("position", Integer, primary_key=True),
    _owner("document_id", documents, nullable=False),
    Index("_members_by_document", "document_id"),
)

steps = _table(
    "_steps",
    _required("key"),
    _required("pipeline"),
    _required("home"),
    _required("step"),
    _required("processor"),
    _required("version"),
    _required("parameters", JSON),
    _required("needs", JSON),
    _required("reads", JSON),
    _required("writes", JSON),
    _required("expensive", Boolean),
    Index("_steps_by_key", "key", "home", "step", unique=True),
)

shapes = _table(
    "_shapes",
    _required("layer"),
    _required("kind"),
    _required("features", JSON),
    _required("packed", Boolean),
    _required("in_cluster", Boolean),
    Column("view", Text),
)

parts = _table(
    "_parts",
    _owner("document_id", documents),  # null for a cluster's own records
    _owner("cluster_id", clusters),  # null for what belongs to the document
    Column("position", Integer),  # the place of that document in that cluster
    Column("step_id", ForeignKey(steps.c.id)),  # null for what came with the input
    Column("shape_id", ForeignKey(shapes.c.id), nullable=False),
    _required("size", Integer),
    _required("data", TextOrBytes()),
    Index("_parts_by_document", "document_id", "cluster_id", "step_id"),
    Index("_parts_by_shape", "shape_id", "document_id"),
    Index(
        "_parts_by_cluster", "cluster_id", "step_id", sqlite_where=text("cluster_id IS NOT NULL")
    ),
)

cluster_results = Table(
    "_cluster_results",
    metadata,
    _owner("cluster_id", clusters, primary_key=True),
    Column("step_id", ForeignKey(steps.c.id), primary_key=True),
    _required("notices", JSON),
)

failures = _table(
    "_failures",
    _owner("document_id", documents),
    _owner("cluster_id", clusters),
    Column("home", Text),
    _required("source"),
    Column("document", Text),
    Column("step", Text),
    _required("cause"),
    Index("_failures_by_document", "document_id"),
    Index("_failures_by_cluster", "cluster_id"),
)

summaries = _table(
    "_summaries",
    _required("digest"),
    _required("cluster"),
    _required("pipeline"),
    _required("created"),
    _required("documents", Integer),
    _required("metadata", JSON),
    _required("parameters", JSON),
    _required("notices", JSON),
    Index("_summaries_by_digest", "digest", unique=True),
)

summary_sentences = Table(
    "_summary_sentences",
    metadata,
    _owner("summary_id", summaries, primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("sentence", JSON),
)

summary_sources = Table(
    "_summary_sources",
    metadata,
    _owner("summary_id", summaries, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    sqlite_with_rowid=False,
)
"""Documents go by name here, since a summary outlives a record that is deleted from its file."""

terms = table("_terms", column("rowid"), column("terms"), column("_terms"))
"""An FTS5 table with no content, whose row numbers are those of parts."""

upkeep = Table("_upkeep", metadata, _required("stale_parts", Integer))
"""One row, which counts the parts that are gone but still in `terms`."""
