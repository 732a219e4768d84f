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

FORMAT = 2
"""The number of the newest format, which is also that of its migration."""

APPLICATION_ID = 0x53544E44
"""`STND`, in the header of every store."""

metadata = MetaData()


class TextOrBytes(UserDefinedType[Any]):
    """A column that holds text in some rows and bytes in others."""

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
    Column("text", Text),  # null if in pieces
    _required("fingerprint", Integer),  # of the text
    _required("file_length", Integer),  # source[:file_length] is its file; 0 if it has none
    _required("has_left", Boolean),  # it was missing from its file when the file was last read
    Index("_documents_by_fingerprint", "fingerprint"),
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
    Column("pipeline_view", Text),
)
"""Each `codec.encoding.Shape`, and the names of its layer's views."""

parts = _table(
    "_parts",
    _owner("document_id", documents),  # null for a cluster's records, and unused paid results
    _owner("cluster_id", clusters),  # null for what belongs to the document
    Column("position", Integer),  # the place of that document in that cluster
    Column("step_id", ForeignKey(steps.c.id)),  # the step that made it; null if imported
    Column("shape_id", ForeignKey(shapes.c.id), nullable=False),
    _required("size", Integer),
    _required("data", TextOrBytes()),
    _required("shown", Boolean),  # it belongs to its layer's newest result, which views show
    _required("corrected", Boolean),  # it is another part with the corrections applied
    Index("_parts_by_document", "document_id", "cluster_id", "step_id"),
    Index("_parts_by_shape", "shape_id", "document_id"),
    Index(
        "_parts_by_cluster", "cluster_id", "step_id", sqlite_where=text("cluster_id IS NOT NULL")
    ),
)

pipelines = _table(
    "_pipelines",
    _required("name"),
    _required("home"),
    Index("_pipelines_by_home", "home", unique=True),
)

pointers = Table(
    "_pointers",
    metadata,
    _owner("document_id", documents, primary_key=True),
    Column("cluster_id", Integer, primary_key=True),  # 0 for the pipeline's latest results
    Column("pipeline_id", Integer, primary_key=True),
    _required("turn", Integer),  # counts the runs on the document; the newest is highest
    _required("steps"),  # [step, ...]
    _required("parts"),  # [[part, ...], ...], a list for each step
    Column("applied", Text),  # {layer: [correction, ...]}, as the steps saw them
    Column("corrected", Text),  # like `parts`, with the present corrections; null if the same
    sqlite_with_rowid=False,
)
"""The results that a pipeline has of a document, or that one of its clusters was made from."""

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
    _required("cluster"),
    _required("pipeline"),
    _required("created"),
    _required("documents", Integer),
    _required("metadata", JSON),
    _required("parameters", JSON),
    _required("notices", JSON),
    Index("_summaries_by_cluster", "cluster"),
)

summary_sentences = Table(
    "_summary_sentences",
    metadata,
    _owner("summary_id", summaries, primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("sentence", JSON),
)

revisions = _table(
    "_revisions",
    _required("name"),
    _required("source"),
    _required("file_length", Integer),
    _required("metadata", JSON),
    Index("_revisions_by_source", "source", "name"),
)
"""A document's place and metadata at some time. It outlives the document: see `revisions.py`."""

summary_revisions = Table(
    "_summary_revisions",
    metadata,
    _owner("revision_id", revisions, primary_key=True),
    _owner("summary_id", summaries, primary_key=True),
    Index("_summary_revisions_by_summary", "summary_id"),
    sqlite_with_rowid=False,
)

paid = _table(
    "_paid",
    Column("step_id", ForeignKey(steps.c.id), nullable=False),
    Column("cluster", Integer),  # null for a document's result; 0 until its cluster is saved
    _required("identity"),  # this and the next two are a `Payment`
    _required("subject", Integer),
    _required("input"),
    _required("notices", JSON),
    Index("_paid_by_subject", "subject"),
    Index("_paid_by_cluster", "cluster", sqlite_where=text("cluster IS NOT NULL")),
)
"""The results of expensive steps."""

paid_parts = Table(
    "_paid_parts",
    metadata,
    _owner("paid_id", paid, primary_key=True),
    Column("part_id", Integer, primary_key=True),
    Column("position", Integer),
    Index("_paid_parts_by_part", "part_id"),
    sqlite_with_rowid=False,
)

paid_revisions = Table(
    "_paid_revisions",
    metadata,
    _owner("revision_id", revisions, primary_key=True),
    _owner("paid_id", paid, primary_key=True),
    Index("_paid_revisions_by_paid", "paid_id"),
    sqlite_with_rowid=False,
)

answers = _table(
    "_answers",
    _required("key"),
    _owner("revision_id", revisions, nullable=False),
    _required("identity"),
    _required("answer", JSON),
    Index("_answers_by_key", "key"),
    Index("_answers_by_revision", "revision_id", "identity", "key", unique=True),
)

corrections = _table(
    "_corrections",
    _owner("document_id", documents, nullable=False),
    _required("layer"),
    _required("action"),
    _required("author"),
    _required("created"),
    Column("undone", Text),
    Column("shift", Integer),  # how far edits of the text have moved it; null if it is unplaced
    _required("details", JSON),
    Index("_corrections_by_document", "document_id"),
    Index("_corrections_by_layer", "layer"),
)

terms = table("_terms", column("rowid"), column("terms"), column("_terms"))
"""An FTS5 table with no content, whose row numbers are those of parts."""

upkeep = Table(
    "_upkeep",
    metadata,
    _required("catalogue", Integer),  # changes whenever a shape, step or pipeline does
    _required("deleted_parts", Integer),  # since `terms` was last compacted
    _required("is_index_stale", Boolean),  # a damaged part could not be taken out of `terms`
    Column("folder", Text),  # where the store was last opened
)
"""The store's own state, in one row."""
