"""Opening a store: checking its format, migrating it, and noticing that its folder has moved."""

import logging
from contextlib import nullcontext
from pathlib import Path

from sqlalchemy import select

from standoff_storage import migrations
from standoff_storage.tables import views
from standoff_storage.tables.catalogue import Catalogues, note_change
from standoff_storage.tables.database import NO_STORE, Database
from standoff_storage.tables.schema import APPLICATION_ID, FORMAT, upkeep
from standoff_storage.writing.moving import follow_store
from standoff_storage.writing.part_rows import rebuild_index

log = logging.getLogger("standoff.store")


def open_database(path: Path | None, create: bool) -> Database:
    """Open a store's file, or one in memory, in the newest format."""
    database = Database(path, create)
    try:
        is_writable = database.is_writable
        if _format(database, create) < FORMAT:
            with nullcontext() if is_writable else database.through_a_copy(), database.locked():
                _migrate(database, create)
        if path and is_writable:
            _note_folder(database, path.resolve().parent)
    except BaseException:
        database.close()
        raise
    return database


def _format(database: Database, create: bool) -> int:
    with database.reading() as connection:
        scalar = connection.exec_driver_sql
        is_ours = scalar("PRAGMA application_id").scalar() == APPLICATION_ID
        is_empty = not scalar("SELECT count(*) FROM sqlite_master").scalar()
        found = int(scalar("SELECT version_num FROM _format").scalar_one()) if is_ours else 0
    if not is_ours and not (is_empty and create):
        raise database.error(NO_STORE)
    if found > FORMAT:
        raise database.error(
            f"it has format {found}, and this Standoff reads up to {FORMAT}. Upgrade Standoff."
        )
    return found


def _migrate(database: Database, create: bool) -> None:
    """Migrate in one transaction, and make afresh what is derived: the views and the index."""
    if (found := _format(database, create)) == FORMAT:  # another program was quicker
        return
    if found:
        log.info("Upgrading the store %s from format %s to %s.", database.path, found, FORMAT)
    database.execute("PRAGMA journal_mode = WAL")
    with database.writing() as connection:
        if found:
            migrations.upgrade(connection)
        else:
            migrations.create(connection)
        views.add_corrections_view(connection)
        note_change(connection)
        catalogue = Catalogues().current(connection)
        for layer in sorted({(s.layer, s.in_cluster) for s in catalogue.shapes.values()}):
            views.rebuild(connection, *layer)
        rebuild_index(connection, catalogue)


def _note_folder(database: Database, folder: Path) -> None:
    if not str(folder).isprintable():  # its name is not UTF-8
        return
    with database.reading() as connection:
        is_noted = connection.scalar(select(upkeep.c.folder)) == str(folder)
    if not is_noted:
        with database.writing() as connection:
            follow_store(connection, folder)
