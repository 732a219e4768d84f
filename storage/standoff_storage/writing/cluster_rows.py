"""Looking up clusters for a run, and deleting their results."""

from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, Connection, delete, exists, select

from standoff.store.ledger import StoredCluster
from standoff.store.places import Place
from standoff.store.provenance import Provenance
from standoff_storage.reading.loading import member_numbers
from standoff_storage.tables import pointers, schema
from standoff_storage.tables.catalogue import Catalogue
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import cluster_results, clusters, failures, members, parts
from standoff_storage.writing.part_rows import release


def find(
    connection: Connection, catalogue: Catalogue, *tests: ColumnElement[bool]
) -> StoredCluster | None:
    """Look up the cluster that passes some tests."""
    failed = exists().where(failures.c.cluster_id == clusters.c.id).label("failed")
    if (row := connection.execute(select(clusters, failed).where(*tests)).first()) is None:
        return None
    numbers = member_numbers(connection, row.id)
    held = pointers.load(connection, numbers, [row.id])
    read = {p.document: p.results(catalogue) for some in held.values() for p in some if p.cluster}
    inside = [(number, read.get(number)) for number in numbers]
    steps = notices(connection, catalogue, row.id)
    return StoredCluster(
        row.id, Place(row.source, row.name), row.metadata, inside, steps, row.failed
    )


def notices(
    connection: Connection, catalogue: Catalogue, number: int
) -> dict[Provenance, list[str]]:
    """Return the steps whose results a cluster holds, each with its notices."""
    rows = connection.execute(select(cluster_results).filter_by(cluster_id=number))
    return {catalogue.steps[row.step_id]: row.notices for row in rows}


def holding(connection: Connection, documents: Iterable[int]) -> list[int]:
    """List the clusters that hold any of some documents."""
    query = select(members.c.cluster_id).where(among(members.c.document_id, documents))
    return list(connection.scalars(query.distinct()))


def withdraw(
    connection: Connection, catalogue: Catalogue, number: int, steps: Iterable[Provenance]
) -> None:
    """Delete some steps' results for a cluster."""
    if ids := [catalogue.step_id(step) for step in steps]:
        release(connection, catalogue, (parts.c.cluster_id == number) & parts.c.step_id.in_(ids))
        results = delete(cluster_results).filter_by(cluster_id=number)
        connection.execute(results.where(cluster_results.c.step_id.in_(ids)))


def delete_pointers(connection: Connection, numbers: Collection[int]) -> set[int]:
    """Delete the pointers of some clusters, and return the documents that need a `refresh`."""
    inside = select(members.c.document_id).where(among(members.c.cluster_id, numbers))
    table = schema.pointers
    tests = table.c.document_id.in_(inside), among(table.c.cluster_id + 0, numbers)
    return set(connection.scalars(delete(table).where(*tests).returning(table.c.document_id)))


def clear(connection: Connection, catalogue: Catalogue, numbers: Collection[int]) -> set[int]:
    """Delete all the results of some clusters, and return the documents that need a `refresh`."""
    if not numbers:
        return set()
    release(connection, catalogue, among(parts.c.cluster_id, numbers))
    connection.execute(delete(cluster_results).where(among(cluster_results.c.cluster_id, numbers)))
    return delete_pointers(connection, numbers)


def drop(connection: Connection, catalogue: Catalogue, numbers: Collection[int]) -> set[int]:
    """Delete clusters, and return the documents that need a `refresh`."""
    touched = clear(connection, catalogue, numbers)
    connection.execute(delete(clusters).where(among(clusters.c.id, numbers)))
    return touched
