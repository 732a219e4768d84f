"""Giving documents, pipelines and whole projects new places."""

import filecmp
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from sqlalchemy import Column, Connection, bindparam, exists, func, select, update

from standoff.store.places import Place, file_of, is_gone
from standoff_storage.tables import schema
from standoff_storage.tables.catalogue import Catalogue, PipelineRow, note_change
from standoff_storage.tables.filters import AT_SAME_PLACE, among, from_file, listed
from standoff_storage.tables.schema import (
    clusters,
    documents,
    failures,
    revisions,
    summary_revisions,
    summary_sentences,
    upkeep,
)

IS_ORPHAN = ~exists().where(AT_SAME_PLACE).correlate(revisions)
"""Tests that a revision's document has been deleted."""

REVISION_FILE = func.substr(revisions.c.source, 1, revisions.c.file_length)

SAMPLE = 40
"""The bytes in each sample by which two files are compared."""


def move_documents(connection: Connection, moves: Mapping[int, Place]) -> None:
    """Move documents all at once, with their revisions, failures and summaries' sentences."""
    moving, file = among(documents.c.id, moves), cache(file_of)
    old = connection.execute(
        select(*documents.c["id", "source", "name", "file_length"]).where(moving)
    )
    places, rows, files = {}, {}, {}
    for number, source, name, old_length in old.all():
        places[Place(source, name).plain()] = new = moves[number]
        # If the file cannot be found, what follows it in the source is taken to be unchanged.
        growth = len(new.source) - len(source)
        length = len(file(new.source)) or (old_length and old_length + growth)
        files[source[:old_length]] = new.source[:length]
        rows[number] = {"source": new.source, "name": new.id, "file_length": length}
    tied = select(revisions.c.id, documents.c.id).join(documents, AT_SAME_PLACE).where(moving)
    owners = dict(connection.execute(tied).all())
    aside = documents.c.id.op("||")(" is moving")  # so that two may swap under the unique index
    connection.execute(update(documents).where(moving).values(source=aside))
    _update(connection, documents.c.id, rows)
    _update(connection, revisions.c.id, {id: rows[number] for id, number in owners.items()})
    named = {number: {"source": new.source, "document": new.id} for number, new in moves.items()}
    _update(connection, failures.c.document_id, named)
    _move_sentences(connection, list(owners), places)
    _move_orphans(connection, {old: new for old, new in files.items() if new and is_gone(old)})


def move_pipeline(connection: Connection, old: str, new: str) -> None:
    """Give a pipeline's file another path."""
    for table in (schema.pipelines, schema.steps, clusters, failures):
        connection.execute(update(table).filter_by(home=old).values(home=new))
    note_change(connection)


def earlier_home(catalogue: Catalogue, pipeline: PipelineRow) -> str | None:
    """Find the old path of a pipeline's file that has moved: the one of its name that is gone."""
    if pipeline.home in catalogue.pipeline_ids or not Path(pipeline.home).is_absolute():
        return None
    homes = [home for name, home in catalogue.pipelines.values() if name == pipeline.name]
    gone = list(filter(is_gone, homes))
    return gone[0] if len(gone) == 1 else None


def follow_store(connection: Connection, folder: Path) -> None:
    """Record the store's folder. If it has changed, move the files that came along with it."""
    old = connection.scalar(select(upkeep.c.folder))
    connection.execute(update(upkeep).values(folder=str(folder)))
    if old is None or old == str(folder):
        return
    rows = connection.execute(select(*documents.c["id", "source", "name", "file_length"])).all()
    files = {row.source[: row.file_length] for row in rows}
    moved = _mover(old.rstrip(os.sep) + os.sep, str(folder).rstrip(os.sep) + os.sep, files)
    taken = {Place(row.source, row.name) for row in rows}
    places = {row.id: Place(moved(row.source, row.file_length), row.name) for row in rows}
    move_documents(connection, {n: place for n, place in places.items() if place not in taken})
    orphans = connection.scalars(select(REVISION_FILE).where(IS_ORPHAN).distinct())
    _move_orphans(connection, {file: moved(file, len(file)) for file in orphans if file})
    for table in (clusters, failures):
        for number, source in connection.execute(select(table.c.id, table.c.source)).all():
            if (new := moved(source, len(source.partition("#")[0]))) != source:
                statement = update(table).prefix_with("OR IGNORE").filter_by(id=number)
                connection.execute(statement.values(source=new))
    homes = connection.scalars(select(schema.pipelines.c.home)).all()
    for home in homes:
        if (new := moved(home, len(home))) not in homes:
            move_pipeline(connection, home, new)


def _update(connection: Connection, key: Column[int], rows: Mapping[int, dict[str, Any]]) -> None:
    """Give new values to the rows that have each key."""
    if rows:
        statement = update(key.table).where(key == bindparam("key"))
        connection.execute(statement, [row | {"key": number} for number, row in rows.items()])


def _mover(old: str, new: str, files: Iterable[str]) -> Callable[[str, int], str]:
    """Return a function that gives a source its new path, if its file has come with the store.

    A file that is in both folders has come if it is the same in both, or nearly so. If most `files`
    are the same, the whole project was copied, and the others have come too and been edited since.
    """

    @cache
    def is_same(file: str) -> bool | None:
        """Compare a file with its namesake in the new folder. None if either cannot be read."""
        try:
            there = Path(new + file.removeprefix(old))
            return there.is_dir() or filecmp.cmp(file, there, shallow=False)
        except OSError:
            return None

    verdicts = Counter(is_same(file) for file in files if file.startswith(old))

    @cache
    def has_come(file: str) -> bool:
        there = new + file.removeprefix(old)
        if is_gone(file):
            return is_gone(old) or not is_gone(there)
        if is_same(file) is False:
            return verdicts[True] > verdicts[False] or _is_edited_copy(file, there)
        return bool(is_same(file))

    def moved(source: str, file_length: int) -> str:
        is_below = file_length and f"{source}{os.sep}".startswith(old)
        if is_below and has_come(source[:file_length]):
            return (new + source[len(old) :]).rstrip(os.sep)
        return source

    return moved


def _is_edited_copy(original: str, other: str) -> bool:
    """Tell whether over two thirds of some short samples of a text file occur in another file.

    A sample that recurs in the original does not count, since it may be the format's own tags.
    Binary files never pass, since any two Word files, for one, share most of their bytes.
    """
    try:
        with Path(original).open("rb") as first, Path(other).open("rb") as second:
            before = first.read(2**18).replace(b"\r", b"")
            after = second.read(2**20).replace(b"\r", b"")
    except OSError:
        return False
    starts = range(0, len(before), max(SAMPLE, len(before) // 100))
    samples = [before[start : start + SAMPLE] for start in starts]
    own = [sample for sample in samples if before.count(sample) == 1]
    return b"\0" not in before and 3 * sum(sample in after for sample in own) > 2 * len(own)


def _move_orphans(connection: Connection, files: Mapping[str, str]) -> None:
    """Let the revisions of deleted documents follow their files, so that `remove` finds them."""
    file = listed(old for old, new in files.items() if old != new).c.value
    query = select(revisions.c.id, revisions.c.source, file)
    query = query.where(from_file(revisions, file), IS_ORPHAN)
    for number, source, old in connection.execute(query).all():
        row = {"source": files[old] + source.removeprefix(old), "file_length": len(files[old])}
        connection.execute(update(revisions).filter_by(id=number).values(row))


def _move_sentences(connection: Connection, tied: list[int], places: Mapping[Place, Place]) -> None:
    """Give the sentences of the summaries of some revisions their documents' new places."""

    def moved(passage: dict[str, Any]) -> dict[str, Any]:
        old = Place(passage["source"], passage["document"])
        if (new := places.get(old.plain())) is None:
            return passage
        return passage | {"source": new.source, "document": new.id}

    quoting = select(summary_revisions.c.summary_id).where(
        among(summary_revisions.c.revision_id, tied)
    )
    query = select(summary_sentences).where(summary_sentences.c.summary_id.in_(quoting))
    for summary, position, sentence in connection.execute(query).all():
        new = moved(sentence) | {"repeats": list(map(moved, sentence["repeats"]))}
        row = update(summary_sentences).filter_by(summary_id=summary, position=position)
        connection.execute(row.values(sentence=new))
