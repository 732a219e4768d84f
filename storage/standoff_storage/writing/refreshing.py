"""What follows from a change to a document's pointers or corrections."""

from collections import defaultdict
from collections.abc import Collection

import orjson
from sqlalchemy import Connection, select

from standoff_storage.corrections.corrected_parts import apply_corrections
from standoff_storage.reading.newest import Source, StoredPart, shown_parts
from standoff_storage.tables import pointers
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.filters import among
from standoff_storage.tables.schema import corrections, parts
from standoff_storage.writing.part_rows import release

PARTS = """SELECT id, document_id, step_id, shape_id, shown, corrected FROM _parts
    WHERE document_id IN (SELECT value FROM json_each(?)) AND cluster_id IS NULL"""


def refresh(
    connection: Connection,
    catalogues: Catalogues,
    numbers: Collection[int],
    spared: Collection[int] = (),
) -> None:
    """Apply documents' corrections, mark their newest parts, and free those that nothing has.

    Documents that are `spared` keep their steps' parts, at which a run may be about to point.
    """
    if not numbers:
        return
    query = select(corrections.c.document_id).where(among(corrections.c.document_id, numbers))
    corrected = connection.scalars(query.distinct()).all()
    inputs = {number: apply_corrections(connection, catalogues, number) for number in corrected}
    catalogue, held = catalogues.current(connection), pointers.load(connection, numbers)
    owned = defaultdict(list)
    for row in connection.exec_driver_sql(PARTS, (pointers.text(list(numbers)),)).all():
        owned[row[1]].append(row)
    changes, unused = [], []
    for number, rows in owned.items():
        found = {row[0]: StoredPart(catalogue.shapes[row[3]], 0, None, row[0]) for row in rows}
        imported = inputs.get(number) or [row[0] for row in rows if not (row[2] or row[5])]
        latest = [each.part_numbers() for each in held[number] if not each.cluster]
        shown = {*shown_parts([Source("", [found[n] for n in s]) for s in (*latest, imported)])}
        makers = _makers(held[number])
        for id, _, step, _, was_shown, is_corrected in rows:
            if id in makers or id in imported or not (step or is_corrected):
                maker = step if not step or step in makers[id] else makers[id][0]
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
    """List, for each part that is pointed at, the steps that it is a result of."""
    makers: dict[int, list[int]] = {}
    for steps, listed in dict.fromkeys((p.steps, n) for p in held for n in (p.parts, p.corrected)):
        for step, numbers in zip(orjson.loads(steps), orjson.loads(listed or "[]"), strict=False):
            for number in numbers:
                makers.setdefault(number, []).append(step)
    return makers
