"""A paid service's answers, each kept as it arrives."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, insert, select

from standoff import StandoffError
from standoff.model.document import Document
from standoff_storage.tables.database import Database
from standoff_storage.tables.filters import among
from standoff_storage.tables.revisions import revisions_of
from standoff_storage.tables.schema import answers


class SqliteAnswers:
    """See `standoff.store.ledger.Answers`. Threads may share it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def __getstate__(self) -> Any:
        if self._database.path is None:
            raise StandoffError("a store in memory cannot be shared with a worker")
        return self._database.path.resolve()

    def __setstate__(self, path: Any) -> None:
        self._database = Database(path, create=False)

    def get(self, doc: Document, identity: str, keys: Iterable[str]) -> dict[str, Any]:
        """Return the stored answers to some requests.

        They are copied to this document, so that they stay if the one that first asked is removed.
        """
        query = select(answers.c.key, answers.c.answer).where(among(answers.c.key, keys))
        with self._database.reading() as connection:
            found = dict(connection.execute(query.order_by(answers.c.id)).all())
        if found and not self._database.is_rehearsing:
            with self._database.writing() as connection:
                _insert(connection, doc, identity, found, "IGNORE")
        return found

    def put(self, doc: Document, identity: str, key: str, answer: Any) -> None:
        """Keep one answer, in a transaction of its own."""
        with self._database.writing() as connection:
            _insert(connection, doc, identity, {key: answer}, "REPLACE")


def _insert(
    connection: Connection, doc: Document, identity: str, given: dict[str, Any], if_there: str
) -> None:
    owner = {"revision_id": revisions_of(connection, [doc])[0], "identity": identity}
    rows = [owner | {"key": key, "answer": answer} for key, answer in given.items()]
    connection.execute(insert(answers).prefix_with(f"OR {if_there}"), rows)
