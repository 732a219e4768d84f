"""Bringing a document's parts up to date after a change to its pointers or corrections."""

from collections import defaultdict
from collections.abc import Collection, Sequence

import orjson
from sqlalchemy import Connection, select

from standoff_storage.corrections.corrected_parts import apply_corrections
from standoff_storage.reading.newest import PipelineParts, StoredPart, shown_parts
from standoff_storage.tables import pointers
from standoff_storage.tables.catalogue import Catalogue, Catalogues
from standoff_storage.tables.database import fetch
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import corrections, parts
from standoff_storage.writing.part_rows import release

AT_ONCE = 2000
"""The documents that are refreshed together, which bounds the memory taken."""

PARTS = """SELECT id, document_id, step_id, shape_id, shown, corrected FROM _parts
    WHERE document_id IN (SELECT value FROM json_each(?)) AND cluster_id IS NULL"""


def refresh(
    connection: Connection,
    catalogues: Catalogues,
    numbers: Collection[int],
    spared: Collection[int] = (),
) -> None:
    """Apply documents' corrections, mark their newest parts as shown, and delete unused parts.

    The `spared` documents keep their steps' unused parts, at which a run may be about to point.
    """
    listed = sorted(numbers)
    for first in range(0, len(listed), AT_ONCE):
        _refresh(connection, catalogues, listed[first : first + AT_ONCE], spared)


def _refresh(
    connection: Connection, catalogues: Catalogues, numbers: Sequence[int], spared: Collection[int]
) -> None:
    query = select(corrections.c.document_id).where(among(corrections.c.document_id, numbers))
    corrected = connection.scalars(query.distinct()).all()
    inputs = {number: apply_corrections(connection, catalogues, number) for number in corrected}
    catalogue, held = catalogues.current(connection), pointers.load(connection, numbers)
    owned = defaultdict(list)
    for row in fetch(connection, PARTS, numbers):
        owned[row[1]].append(row)
    changes, unused = [], []
    for number, rows in owned.items():
        found = {row[0]: StoredPart(catalogue.shapes[row[3]], 0, None, row[0]) for row in rows}
        imported = inputs.get(number) or [row[0] for row in rows if not (row[2] or row[5])]
        latest = [each.part_numbers() for each in held[number] if not each.cluster]
        results = [PipelineParts("", [found[n] for n in some]) for some in (*latest, imported)]
        shown, makers = set(shown_parts(results)), _makers(held[number])
        for id, _, step, _, was_shown, is_corrected in rows:
            if id in makers or id in imported or not (step or is_corrected):
                maker = step and _credited(catalogue, step, makers[id])
                if maker != step or was_shown != (id in shown):
                    changes.append((id in shown, maker, id))
            elif is_corrected or number not in spared:
                unused.append(id)
            else:
                changes.append((False, step, id))
    if changes:
        connection.exec_driver_sql("UPDATE _parts SET shown = ?, step_id = ? WHERE id = ?", changes)
    if unused:
        release(connection, catalogue, among(parts.c.id, unused))


def _makers(held: list[pointers.Pointer]) -> dict[int, list[int]]:
    """List, for each part that is pointed at, the steps that gave it, newest first."""
    makers: dict[int, list[int]] = {}
    for steps, listed in dict.fromkeys((p.steps, n) for p in held for n in (p.parts, p.corrected)):
        for step, numbers in zip(orjson.loads(steps), orjson.loads(listed or "[]"), strict=False):
            for number in numbers:
                makers.setdefault(number, []).append(step)
    return makers


def _credited(catalogue: Catalogue, recorded: int, makers: list[int]) -> int:
    """Choose the step that a part is recorded under: the newest, unless it only reused the part."""
    is_reused = catalogue.steps[recorded].key == catalogue.steps[makers[0]].key
    return recorded if is_reused and recorded in makers else makers[0]
