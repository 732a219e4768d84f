"""Corrected layers are stored beside the steps' own, so that queries and views read them alike."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, select

from standoff.model.part import Part
from standoff.model.spans import Spans
from standoff.store.corrector import Corrector
from standoff.store.provenance import readers_of
from standoff_storage.codec.encoding import Encoded, Shape, decode, encode_part
from standoff_storage.codec.json_values import refers_to
from standoff_storage.corrections import correction_rows
from standoff_storage.reading.loading import headers
from standoff_storage.tables import pointers
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.database import json_text
from standoff_storage.tables.schema import parts
from standoff_storage.writing import cluster_rows
from standoff_storage.writing.part_rows import NewParts

Pieces = list[int | Encoded]
"""A step's corrected output: the numbers of the parts that stay, and the parts that are new."""


def apply_corrections(connection: Connection, catalogues: Catalogues, document: int) -> list[int]:
    """Store a document's corrected parts, and point its pipelines at them.

    Return the corrected parts that no step made: imported layers, and layers that exist only by
    corrections. A cluster loses the results that read a layer whose rows have been renumbered.
    """
    catalogue, log = catalogues.current(connection), correction_rows.edits(connection, document)
    edits = [edit for edit, is_in_force in log if is_in_force]
    text = headers(connection, [document])[document][2]
    own = select(parts).filter_by(document_id=document, cluster_id=None, corrected=False)
    rows = sorted(connection.execute(own).all(), key=lambda row: row.id)
    in_log = {edit.layer for edit, _ in log}
    found = {row.id: _part(catalogue.shapes[row.shape_id], row, in_log) for row in rows}
    imported = [row.id for row in rows if row.step_id is None]

    def corrected(
        corrector: Corrector, numbers: Sequence[int], more: Sequence[Part] = ()
    ) -> Pieces:
        before = [*map(found.__getitem__, numbers), *more]
        pieces: Pieces = []
        for at, part in enumerate(corrector.corrected(before)):
            pieces += [numbers[at]] if part is before[at] else encode_part(part, None, text, False)
        return pieces

    held = pointers.load(connection, [document])[document]
    outputs: list[list[Pieces]] = []
    for pointer in held:
        results = pointer.results(catalogue)
        applied = {number for numbers in results.applied.values() for number in numbers}
        seen = [edit for edit, _ in log if edit.number in applied]
        corrector = Corrector(edits, seen, (step.scope for step in results.steps))
        corrector.corrected([found[number] for number in imported])
        outputs.append([corrected(corrector, numbers) for numbers in results.parts])
        if pointer.cluster and (layers := corrector.renumbered):
            steps = list(cluster_rows.notices(connection, catalogue, pointer.cluster))
            cluster_rows.withdraw(connection, catalogue, pointer.cluster, readers_of(layers, steps))
    latest = [number for each in held if not each.cluster for number in each.part_numbers(False)]
    present = {found[n].layer for n in (*latest, *imported) if found[n].kind != "features"}
    absent = sorted({edit.layer for edit in edits} - present)
    empty = [Part(layer, "annotations", 0, {}, Spans([], [])) for layer in absent]
    inputs = corrected(Corrector(edits, (), ()), imported, empty)

    every = [*inputs, *(piece for output in outputs for pieces in output for piece in pieces)]
    encoded = [piece for piece in every if isinstance(piece, Encoded)]
    new = NewParts(connection, catalogues.extended(connection, {part.shape for part in encoded}))
    new.share_with([document], encoded, corrected=True)

    def stored(pieces: Pieces, step: int | None) -> list[int]:
        return [
            new.add(piece, step, document, corrected=True) if isinstance(piece, Encoded) else piece
            for piece in pieces
        ]

    moved = []
    for pointer, output in zip(held, outputs, strict=True):
        makers = map(catalogue.step_id, catalogue.listed_steps(pointer.steps))
        listed = json_text(list(map(stored, output, makers)))
        moved.append(pointer._replace(corrected=None if listed == pointer.parts else listed))
    numbers = stored(inputs, None)
    new.insert()
    pointers.save(connection, moved)
    return numbers


def _part(shape: Shape, row: Row[Any], corrected: set[str]) -> Part:
    """Decode a part. One that corrections of some layers cannot change comes with no contents."""
    if shape.packed or shape.layer in corrected or any(refers_to(it, row.data) for it in corrected):
        return decode(shape, row.size, row.data)
    return Part(shape.layer, shape.kind, row.size, {})
