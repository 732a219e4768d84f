"""One SQLite file: opening it, its transactions, and what its errors mean to a user."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from threading import RLock
from typing import Any

import orjson
from filelock import FileLock, Timeout
from sqlalchemy import Connection, QueuePool, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from standoff import StandoffError
from standoff_storage.schema import APPLICATION_ID, FORMAT

log = logging.getLogger("standoff.store")

SECONDS_TO_WAIT = 30
NO_STORE = "it is not a Standoff store"
READ_ONLY = "it is read-only. Choose another with --store."
CAUSES = {
    sqlite3.SQLITE_NOTADB: NO_STORE,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_FULL: "the disk is full. Make room and run again; what is stored is intact.",
    sqlite3.SQLITE_IOERR: "the disk is full or failing. What is stored is intact.",
    sqlite3.SQLITE_BUSY: "another program has been writing to it for too long. Try again.",
    sqlite3.SQLITE_CORRUPT: "it is damaged. Restore it from a copy, or run into a new store.",
}


class Database:
    """A store's file, or memory. Readers and one writer may use it at the same time."""

    def __init__(self, path: Path | None, create: bool) -> None:
        self.path = path
        if path and create and not path.exists():
            self._touch(path)
        if path and not path.is_file():
            folder = "it is a folder, not a store"
            raise self._error(folder if path.is_dir() else "there is no such store. See --store.")
        self._file = file = path.resolve() if path else None
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool if path else StaticPool,
            json_serializer=lambda value: orjson.dumps(value).decode(),
            json_deserializer=orjson.loads,
            hide_parameters=True,
        )
        self._turn = nullcontext() if path else RLock()  # memory has a single connection
        self._run_lock = FileLock(file.with_name(f".{file.name}.lock")) if file else None
        try:
            self._bring_up_to_date(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Close every connection, which folds the journal into the file."""
        self._engine.dispose()

    def reading(self) -> AbstractContextManager[Connection]:
        """See the store as it stands at one moment."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Change the store, wholly or not at all."""
        return self._transaction("BEGIN IMMEDIATE")

    def execute(self, statement: str) -> Any:
        """Run a statement that cannot be in a transaction, and return its first value."""
        with self._connection() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs waiting. The system frees the lock if this process dies."""
        if self._run_lock is None:
            yield
            return
        if not self._is_writable():
            raise self._error(READ_ONLY)
        try:
            self._run_lock.acquire(timeout=0)
        except Timeout:
            log.warning("Waiting for another run to finish writing to %s.", self.path)
            self._run_lock.acquire()
        try:
            yield
        finally:
            self._run_lock.release()

    @contextmanager
    def _transaction(self, opening: str) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.exec_driver_sql(opening)
            yield connection

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._turn, self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
            raise self._error(CAUSES.get(code, str(error.orig))) from error

    def _connect(self) -> sqlite3.Connection:
        address = ":memory:"
        if self._file:
            # Where no journal can be made and none is left, nothing can be writing.
            frozen = not self._is_writable() and not Path(f"{self._file}-wal").exists()
            address = self._file.as_uri() + ("?immutable=1" if frozen else "?mode=rw")
        connection = sqlite3.connect(
            address,
            timeout=SECONDS_TO_WAIT,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        connection.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL")
        return connection

    def _bring_up_to_date(self, create: bool) -> None:
        with self.reading() as connection:
            scalar = connection.exec_driver_sql
            is_ours = scalar("PRAGMA application_id").scalar() == APPLICATION_ID
            is_empty = not scalar("SELECT count(*) FROM sqlite_master").scalar()
            found = int(scalar("SELECT version_num FROM _format").scalar_one()) if is_ours else 0
        if not is_ours and not (is_empty and create):
            raise self._error(NO_STORE)
        if found > FORMAT:
            raise self._error(
                f"it has format {found}, and this Standoff reads up to {FORMAT}. Upgrade Standoff."
            )
        if found < FORMAT:
            with self.locked():
                self.execute("PRAGMA journal_mode = WAL")
                self._migrate()

    def _migrate(self) -> None:
        from alembic.command import upgrade
        from alembic.config import Config

        with self.writing() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", "standoff_storage:migrations")
            upgrade(config, str(FORMAT))

    def _touch(self, path: Path) -> None:
        try:
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)  # SQLite gives its journals the same mode
                log.info("Created the store %s.", path)
        except OSError as error:
            raise self._error(f"it cannot be created: {error.strerror}") from None

    def _is_writable(self) -> bool:
        file = self._file
        return file is None or (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))

    def _error(self, cause: str) -> StandoffError:
        return StandoffError(f"{self.path or 'the store in memory'}: {cause}")
