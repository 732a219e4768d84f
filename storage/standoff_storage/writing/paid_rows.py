"""Expensive results, which are kept by what they read, whether or not a pipeline points at them."""

from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from standoff.model.document import Document
from standoff.model.part import Output
from standoff.store.ledger import NewResult, PaidResult, Payment
from standoff_storage.reading.loading import Loader
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.filters import among
from standoff_storage.tables.pointers import NO_CLUSTER
from standoff_storage.tables.revisions import revisions_of
from standoff_storage.tables.schema import paid, paid_parts, paid_revisions, parts

IS_UNOWNED = parts.c.document_id.is_(None) & parts.c.cluster_id.is_(None)
"""Tests that a part is stored only for an expensive result, which no pipeline uses at present."""


def keep(
    connection: Connection,
    docs: Sequence[Document],
    cluster: int | None,
    step: int,
    result: NewResult,
    numbers: Sequence[int],
) -> None:
    """Keep a result whose parts have these numbers. It replaces one with the same payment."""
    assert result.payment
    owners, payment = set(revisions_of(connection, docs)), result.payment._asdict()
    same = select(paid.c.id).filter_by(**payment)
    if cluster is None:
        same = same.join(paid_revisions).where(paid_revisions.c.revision_id.in_(owners))
    else:
        same = same.where(paid.c.cluster.in_([cluster, NO_CLUSTER]))
    earlier = connection.scalars(same).all()
    row = payment | {"step_id": step, "cluster": cluster, "notices": result.notices}
    number = connection.execute(insert(paid), row).lastrowid
    positions = {n: part.position for n, part in zip(numbers, result.encoded, strict=True)}
    for table, rows in (
        (paid_parts, [{"part_id": part, "position": at} for part, at in positions.items()]),
        (paid_revisions, [{"revision_id": owner} for owner in owners]),
    ):
        if rows:
            connection.execute(insert(table).values(paid_id=number), rows)
    if earlier:
        erase(connection, paid.c.id.in_(earlier))


def erase(connection: Connection, test: ColumnElement[bool]) -> int:
    """Delete and count some expensive results. A part stays while a pipeline points at it."""
    held = connection.scalars(select(paid_parts.c.part_id).join(paid).where(test)).all()
    count = connection.execute(delete(paid).where(test)).rowcount
    is_kept = select(paid_parts).where(paid_parts.c.part_id == parts.c.id).exists()
    # `IS_UNOWNED` is no part of the WHERE, where SQLite would go through all unowned parts.
    freed = select(parts.c.id, IS_UNOWNED).where(among(parts.c.id, held), ~is_kept)
    numbers = [number for number, is_unowned in connection.execute(freed) if is_unowned]
    connection.execute(delete(parts).where(among(parts.c.id, numbers)))
    return count


def listed(
    connection: Connection, catalogue: Catalogue, subjects: Iterable[int]
) -> list[PaidResult]:
    """List the newest result of each step and input, for some subjects, oldest first."""
    alike = paid.c["identity", "subject", "input", "step_id"]
    query = select(func.max(paid.c.id), paid.c.notices, *alike).where(paid.c.subject.in_(subjects))
    return [
        PaidResult(number, Payment(identity, subject, read), catalogue.steps[step], notices)
        for number, notices, identity, subject, read, step in sorted(
            connection.execute(query.group_by(*alike)), key=lambda row: row[0]
        )
    ]


def output(loader: Loader, number: int) -> Output:
    """Load one result."""
    query = select(paid_parts.c.part_id, paid_parts.c.position).filter_by(paid_id=number)
    positions: Mapping[int, int | None] = dict(loader.connection.execute(query).all())
    found: Output = {}
    for row, part in loader.parts(among(parts.c.id, positions)):
        found.setdefault(positions[row.id], []).append(part)
    return found
