"""Applying a run's updates to the tables."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from sqlalchemy import Connection, delete, func, insert, select, update

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.store.contents import fingerprint
from standoff.store.corrector import applied_of
from standoff.store.ledger import ClusterUpdate, DocumentUpdate, NewResult
from standoff.store.places import file_of
from standoff.store.provenance import Provenance, Results
from standoff_storage.codec.encoding import Encoded, encode_output
from standoff_storage.corrections import correction_rows
from standoff_storage.tables import pointers, schema
from standoff_storage.tables.catalogue import Catalogue, Catalogues, PipelineRow
from standoff_storage.tables.database import json_text
from standoff_storage.tables.filters import among
from standoff_storage.tables.pieces import PIECE, piece_rows
from standoff_storage.tables.pointers import NO_CLUSTER, Pointer
from standoff_storage.tables.schema import (
    cluster_results,
    clusters,
    documents,
    failures,
    members,
    parts,
    pieces,
)
from standoff_storage.writing import cluster_rows, paid_rows
from standoff_storage.writing.part_rows import NewParts, next_numbers, release
from standoff_storage.writing.refreshing import refresh

INSERT_DOCUMENT = """INSERT INTO _documents
    (id, name, source, digest, length, metadata, text, fingerprint, file_length)
    VALUES (:id, :name, :source, :digest, :length, :metadata, :text, :fingerprint, :file_length)"""


def imported_parts(change: DocumentUpdate) -> list[Encoded]:
    """Encode the layers that a document brought, if they are to be stored."""
    doc = change.document
    if change.stored and not (change.is_edited or change.changed_layers):
        return []
    return encode_output(doc, {None: [table.whole() for table in doc.tables.values()]})


def save_documents(
    connection: Connection,
    catalogues: Catalogues,
    pipeline: PipelineRow,
    updates: Sequence[DocumentUpdate],
    imported: Sequence[list[Encoded]],
) -> set[int]:
    """Apply updates, and return the documents that need a `refresh` at the end of the run.

    `imported` has each one's `imported_parts`, which are encoded before the store is locked.
    """
    made = [r for each in updates for r in each.results.values() if isinstance(r, NewResult)]
    encoded = [part for result in made for part in result.encoded]
    shapes = {part.shape for some in (encoded, *imported) for part in some}
    steps = dict.fromkeys(step for each in updates for step in each.results)
    catalogue = catalogues.extended(connection, shapes, steps, pipeline)
    stored = [each.number for each in updates if each.stored]
    to_refresh = _outdate(connection, catalogue, updates)
    _save_document_rows(connection, updates)
    new, latest = NewParts(connection, catalogue), pointers.load(connection, stored, ())
    new.share_with(stored, encoded, corrected=False)
    moved, payments = [], []
    for each, layers in zip(updates, imported, strict=True):
        for part in layers:
            new.add(part, None, each.number)
        listed: list[Sequence[int]] = []
        for step, result in each.results.items():
            if isinstance(result, NewResult):
                id = catalogue.step_id(step)
                listed.append([new.add(part, id, each.number) for part in result.encoded])
                if result.payment:
                    payments.append((each.document, id, result, listed[-1]))
            else:
                listed.append(result)
        each.results = dict(zip(each.results, listed, strict=True))
        results = Results(tuple(each.results), listed, applied_of(each.edits), *pipeline)
        turn = max((pointer.turn for pointer in latest.get(each.number, ())), default=0) + 1
        moved.append(Pointer.to(each.number, NO_CLUSTER, turn, results, catalogue))
    new.insert()
    pointers.save(connection, moved)
    for doc, id, result, numbers in payments:
        paid_rows.keep(connection, [doc], None, id, result, numbers)
    _save_failures(connection, pipeline.home, updates)
    spared = {each.number for each in updates if each.is_repeat}
    refresh(connection, catalogues, stored, spared)
    return to_refresh | spared


def save_cluster(
    connection: Connection, catalogues: Catalogues, pipeline: PipelineRow, change: ClusterUpdate
) -> set[int]:
    """Apply an update, and return the documents that need a `refresh` at the end of the run."""
    shapes = {part.shape for result in change.results.values() for part in result.encoded}
    steps = [*change.results, *(step for _, results in change.members for step in results.steps)]
    catalogue = catalogues.extended(connection, shapes, steps, pipeline)
    number = _save_cluster_row(connection, pipeline, change)
    inside = [member for member, _ in change.members]
    held, kept = cluster_rows.notices(connection, catalogue, number), {s.key for s in change.kept}
    gone = [step for step in held if step.key not in kept]
    cluster_rows.withdraw(connection, catalogue, number, gone)
    to_refresh = cluster_rows.delete_pointers(connection, [number])
    connection.execute(delete(members).filter_by(cluster_id=number))
    if rows := [{"position": at, "document_id": each} for at, each in enumerate(inside)]:
        connection.execute(insert(members).values(cluster_id=number), rows)
    is_whole = len(held) - len(gone) == len(kept) and _are_as_read(connection, change)
    if is_whole and (change.results or change.kept):
        read = {n: Results(r.steps, r.parts, r.applied, *pipeline) for n, r in change.members}
        pointers.save(connection, [Pointer.to(n, number, 0, r, catalogue) for n, r in read.items()])
    _save_cluster_results(connection, catalogue, number, change)
    if not is_whole:  # a member was edited or corrected meanwhile, and only paid work is kept
        cluster_rows.clear(connection, catalogue, [number])
    connection.execute(delete(failures).filter_by(cluster_id=number))
    if change.failure:
        row = asdict(change.failure) | {"cluster_id": number, "home": pipeline.home}
        connection.execute(insert(failures), row)
    log = schema.corrections.c.document_id
    corrected = set(connection.scalars(select(log).where(among(log, inside))))
    refresh(connection, catalogues, corrected, spared=corrected)
    return to_refresh


def keep_paid(
    connection: Connection,
    catalogues: Catalogues,
    results: Sequence[tuple[Document | Cluster, Provenance, NewResult]],
) -> None:
    """Keep expensive results before their subjects are saved, which then replaces these copies."""
    shapes = {part.shape for _, _, result in results for part in result.encoded}
    catalogue = catalogues.extended(connection, shapes, [step for _, step, _ in results])
    for subject, step, result in results:
        new, id = NewParts(connection, catalogue), catalogue.step_id(step)
        numbers = [new.add(part._replace(terms=""), id, None) for part in result.encoded]
        new.insert()
        connection.execute(update(parts).where(among(parts.c.id, numbers)).values(shown=False))
        docs, cluster = (
            (subject.documents, NO_CLUSTER) if isinstance(subject, Cluster) else ([subject], None)
        )
        paid_rows.keep(connection, docs, cluster, id, result, numbers)


def _outdate(
    connection: Connection, catalogue: Catalogue, updates: Sequence[DocumentUpdate]
) -> set[int]:
    """Delete every pipeline's results that were made from an old text or an old imported layer.

    Return the documents that need a `refresh`, since a cluster of theirs has lost its results.
    """
    edited = {each.number: each.document.text for each in updates if each.is_edited}
    relayered = {each.number: each.changed_layers for each in updates if each.changed_layers}
    if not (edited or relayered):
        return set()
    holders = cluster_rows.holding(connection, [*edited, *relayered])
    to_refresh = cluster_rows.clear(connection, catalogue, holders)
    was_imported = among(parts.c.document_id, relayered) & parts.c.step_id.is_(None)
    release(connection, catalogue, among(parts.c.document_id, edited))
    release(connection, catalogue, was_imported)
    for table in (schema.pointers, pieces, failures):
        connection.execute(delete(table).where(among(table.c.document_id, edited)))
    correction_rows.place_again(connection, edited)
    kept = []
    for number, held in pointers.load(connection, relayered).items():
        for each in held:
            results = each.results(catalogue).without_readers_of(relayered[number])
            kept.append(Pointer.to(number, NO_CLUSTER, each.turn, results, catalogue))
    pointers.save(connection, kept)
    return to_refresh


def _save_document_rows(connection: Connection, updates: Sequence[DocumentUpdate]) -> None:
    """Add or amend the rows of documents, and give each new one its number."""
    numbers, file = next_numbers(connection, documents.name), cache(file_of)
    added, cut = [], []
    for each in updates:
        doc, stored = each.document, each.stored
        row: dict[str, Any] = {"digest": each.digest, "metadata": doc.metadata, "has_left": False}
        each.number = stored.number if stored else next(numbers)
        if stored is None or each.is_edited:
            row |= {"length": len(doc.text), "fingerprint": fingerprint(doc.text)}
            row["text"] = doc.text if len(doc.text) <= PIECE else None
            cut += piece_rows(each.number, doc.text)
        if stored is None:
            place = {"name": doc.id, "source": doc.source, "file_length": len(file(doc.source))}
            added.append(row | place | {"id": each.number, "metadata": json_text(doc.metadata)})
        elif stored.digest != each.digest or stored.has_left:
            connection.execute(update(documents).filter_by(id=each.number).values(row))
    if added:
        connection.exec_driver_sql(INSERT_DOCUMENT, added)
    if cut:
        connection.execute(insert(pieces), cut)


def _save_failures(connection: Connection, home: str, updates: Sequence[DocumentUpdate]) -> None:
    if tried := [each.number for each in updates if each.stored and each.stored.has_failed]:
        earlier = delete(failures).where(among(failures.c.document_id, tried))
        connection.execute(earlier.filter_by(home=home))
    if rows := [asdict(u.failure) | {"document_id": u.number} for u in updates if u.failure]:
        connection.execute(insert(failures).values(home=home), rows)


def _save_cluster_row(connection: Connection, pipeline: PipelineRow, change: ClusterUpdate) -> int:
    cluster = change.cluster
    row = {"name": cluster.id, "source": cluster.source, "metadata": cluster.metadata}
    same = update(clusters).filter_by(id=change.stored.number if change.stored else 0)
    if change.stored and connection.execute(same.values(row)).rowcount:
        return change.stored.number
    row |= {"pipeline": pipeline.name, "home": pipeline.home}
    return connection.execute(insert(clusters), row).lastrowid


def _are_as_read(connection: Connection, change: ClusterUpdate) -> bool:
    """Tell whether a cluster's members still have the texts and parts that its steps read."""
    if not (change.results or change.kept):
        return True
    read = {part for _, results in change.members for some in results.parts for part in some}
    owned = select(func.count(parts.c.document_id)).where(among(parts.c.id, read))
    texts = {
        (n, fingerprint(d.text)) for (n, _), d in zip(change.members, change.cluster, strict=True)
    }
    stored = select(*documents.c["id", "fingerprint"]).where(among(documents.c.id, dict(texts)))
    return connection.scalar(owned) == len(read) and set(connection.execute(stored)) == texts


def _save_cluster_results(
    connection: Connection, catalogue: Catalogue, number: int, change: ClusterUpdate
) -> None:
    owners: dict[int | None, int] = {at: each for at, (each, _) in enumerate(change.members)}
    new, made = NewParts(connection, catalogue), dict[Provenance, list[int]]()
    for step, result in change.results.items():
        id = catalogue.step_id(step)
        made[step] = [new.add(p, id, owners.get(p.position), number) for p in result.encoded]
        row = {"cluster_id": number, "step_id": id, "notices": result.notices}
        connection.execute(insert(cluster_results), row)
    new.insert()
    for step, result in change.results.items():
        if result.payment:
            docs = change.cluster.documents
            paid_rows.keep(connection, docs, number, catalogue.step_id(step), result, made[step])
