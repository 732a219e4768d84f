"""One SQLite file: opening it, its transactions, and what its errors mean to a user."""

import logging
import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock, local
from typing import Any

import orjson
from sqlalchemy import Connection, QueuePool, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from standoff import StandoffError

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
            raise self.error(folder if path.is_dir() else "there is no such store. See --store.")
        self._file = path.resolve() if path else None
        self._engine = create_engine(
            "sqlite://",
            creator=self._connect,
            poolclass=QueuePool if path else StaticPool,
            json_serializer=json_text,
            json_deserializer=orjson.loads,
            hide_parameters=True,
        )
        self._turn = nullcontext() if path else RLock()  # memory has a single connection
        self._run_lock: Any = None  # made at first use
        self._rehearsed = local()
        self._copy: TemporaryDirectory[str] | None = None
        self._is_frozen = False
        """Whether this is a temporary copy, in which any further change would be lost."""

    @property
    def is_rehearsing(self) -> bool:
        """Whether this thread is in a `rehearsal`."""
        return getattr(self._rehearsed, "connection", None) is not None

    @property
    def is_writable(self) -> bool:
        """Whether the file and its folder can be written."""
        file = self._file
        return file is None or (os.access(file, os.W_OK) and os.access(file.parent, os.W_OK))

    def close(self) -> None:
        """Close every connection, which folds the journal into the file."""
        self._engine.dispose()
        if self._copy:
            self._copy.cleanup()

    @contextmanager
    def through_a_copy(self) -> Iterator[None]:
        """Write to a temporary copy of a read-only file, and afterwards read from that."""
        self._copy = TemporaryDirectory(prefix="standoff-")
        copy = Path(self._copy.name, "copy.db")
        with closing(self._connect()) as original, closing(sqlite3.connect(copy)) as target:
            original.backup(target)
        self._engine.dispose()
        self._file = copy
        yield
        self._is_frozen = True

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Merge this thread's transactions into one, and roll it back at the end: a dry run."""
        with self._transaction("BEGIN") as connection:
            self._rehearsed.connection = connection
            try:
                yield
            finally:
                self._rehearsed.connection = None
                connection.rollback()

    def reading(self) -> AbstractContextManager[Connection]:
        """See the store as it stands at one moment."""
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self, dry_run: bool = False, durable: bool = False) -> Iterator[Connection]:
        """Change the store, wholly or not at all. A dry run's changes are rolled back.

        A power cut can undo the last commits, which a run would simply redo. A `durable` one, for
        a person's work, waits until it is on the disk.
        """
        if self._is_frozen and not (dry_run or self.is_rehearsing):
            raise self.error(READ_ONLY)
        synchronous = f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}"
        with self._transaction(synchronous, "BEGIN IMMEDIATE") as connection:
            yield connection
            if dry_run:
                connection.rollback()

    def execute(self, statement: str) -> Any:
        """Run a statement that cannot be in a transaction, and return its first value."""
        with self._connection() as connection:
            result = connection.exec_driver_sql(statement)
            return result.scalar() if result.returns_rows else None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other runs waiting. The system frees the lock if this process dies."""
        from filelock import FileLock, Timeout  # not at the top: only writers need it

        if (file := self._file) is None:
            yield
            return
        if self._is_frozen or not self.is_writable:
            raise self.error(READ_ONLY)
        lock = self._run_lock = self._run_lock or FileLock(file.with_name(f".{file.name}.lock"))
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.warning("Waiting for another run to finish writing to %s.", self.path)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[Connection]:
        if self.is_rehearsing:
            yield self._rehearsed.connection
            return
        with self._connection() as connection:
            for statement in opening:
                connection.exec_driver_sql(statement)
            yield connection

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._turn, self._engine.begin() as connection:
                yield connection
        except (DBAPIError, sqlite3.Error) as error:
            cause = getattr(error, "orig", error)
            code = getattr(cause, "sqlite_errorcode", 0) & 0xFF
            raise self.error(CAUSES.get(code, str(cause))) from error

    def _connect(self) -> sqlite3.Connection:
        address = ":memory:"
        if self._file:
            # Where no journal can be made and none is left, nothing can be writing.
            frozen = not self.is_writable and not Path(f"{self._file}-wal").exists()
            address = self._file.as_uri() + ("?immutable=1" if frozen else "?mode=rw")
        connection = sqlite3.connect(
            address,
            timeout=SECONDS_TO_WAIT,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        connection.execute("PRAGMA foreign_keys = ON")
        connection.create_function("casefold", 1, _casefold, deterministic=True)
        connection.create_function("mentions", 2, _mentions, deterministic=True)
        return connection

    def _touch(self, path: Path) -> None:
        try:
            with suppress(FileExistsError):
                path.touch(mode=0o600, exist_ok=False)  # SQLite gives its journals the same mode
                log.info("Created the store %s.", path)
        except OSError as error:
            raise self.error(f"it cannot be created: {error.strerror}") from None

    def error(self, cause: str) -> StandoffError:
        """Return an error that names the store."""
        return StandoffError(f"{self.path or 'the store in memory'}: {cause}")


def fetch(connection: Connection, query: str, *lists: Iterable[int]) -> list[Any]:
    """Return a query's rows as plain tuples, which cost half as much as SQLAlchemy's.

    Each parameter is passed as a JSON array, for `IN (SELECT value FROM json_each(?))`.
    """
    driver: Any = connection.connection.driver_connection
    return list(driver.execute(query, [json_text(list(each)) for each in lists]))


def json_text(value: Any) -> str:
    """Write a value as JSON, for a column or a parameter."""
    return orjson.dumps(value).decode()


def _mentions(content: bytes, sought: str) -> bool:
    return _searcher(sought)(content)


@lru_cache(maxsize=8)
def _searcher(sought: str) -> Callable[[bytes], bool]:
    """Make a function that looks for a string in UTF-8, ignoring case in every script.

    It uses Rust's regular expressions, since `LIKE` knows only ASCII and `casefold` is slow.
    """
    from pydantic_core import SchemaValidator, core_schema

    pieces = re.split("(?i)ss|ß", sought)
    pattern = "(?:ss|ß)".join("".join(rf"\x{{{ord(c):x}}}" for c in piece) for piece in pieces)
    return SchemaValidator(core_schema.str_schema(pattern=f"(?i){pattern}")).isinstance_python


def _casefold(value: object) -> str | None:
    """SQLite's own `lower` knows only ASCII."""
    return None if value is None else str(value).casefold()
