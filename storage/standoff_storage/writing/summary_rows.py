"""Summaries, which are only ever added, or erased with their documents."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, insert, select

from standoff.io.digests import digest
from standoff.model.cluster import Cluster
from standoff.model.passage import Passage
from standoff.store.summary import Summary, SummarySentence
from standoff_storage.tables.revisions import revisions_of
from standoff_storage.tables.schema import summaries, summary_revisions, summary_sentences

COPIED = ("pipeline", "documents", "metadata", "parameters", "notices")


def save(connection: Connection, summary: Summary, cluster: Cluster) -> Summary:
    """Add a summary unless it is there, and return it with its number and time."""
    content, owners = asdict(summary), set(revisions_of(connection, cluster.documents))
    alike = (summaries.c.cluster == summary.id) & (summaries.c.pipeline == summary.pipeline)
    if owners:  # a cluster's id may be shared by thousands, so go by a member; `concat` ensures it
        tied = select(summary_revisions.c.summary_id).filter_by(revision_id=max(owners))
        alike = summaries.c.id.in_(tied) & (summaries.c.cluster.concat("") == summary.id)
    for stored in load(connection, alike):
        same = replace(summary, summary_id=stored.summary_id, created=stored.created)
        sources = select(summary_revisions.c.revision_id).filter_by(summary_id=stored.summary_id)
        if digest(same) == digest(stored) and set(connection.scalars(sources)) == owners:
            return same
    now = datetime.now(UTC).isoformat(timespec="seconds")
    row = {name: content[name] for name in COPIED} | {"cluster": summary.id, "created": now}
    number = connection.execute(insert(summaries), row).lastrowid
    tied_to = [{"revision_id": owner} for owner in owners]
    sentences = [{"position": at, "sentence": s} for at, s in enumerate(content["sentences"], 1)]
    for table, rows in ((summary_revisions, tied_to), (summary_sentences, sentences)):
        if rows:
            connection.execute(insert(table).values(summary_id=number), rows)
    return replace(summary, summary_id=number, created=now)


def load(connection: Connection, test: ColumnElement[bool]) -> Iterator[Summary]:
    """Yield the summaries that pass a test, oldest first."""
    sentences: dict[int, list[SummarySentence]] = {}
    query = select(summary_sentences).join(summaries).where(test)
    for row in connection.execute(query.order_by(summary_sentences.c.position)):
        sentences.setdefault(row.summary_id, []).append(_sentence(row.sentence))
    for row in connection.execute(select(summaries).where(test).order_by(summaries.c.id)):
        yield Summary(
            id=row.cluster,
            sentences=sentences.get(row.id, []),
            summary_id=row.id,
            created=row.created,
            **{name: getattr(row, name) for name in COPIED},
        )


def _sentence(stored: dict[str, Any]) -> SummarySentence:
    repeats = [Passage(**each) for each in stored.pop("repeats")]
    return SummarySentence(**stored, repeats=repeats)
