"""The steps from each format of the store to the next.

Each has a script, with all its changes to the tables, and an Alembic revision that runs the script
and converts the data.
"""

from pathlib import Path

from sqlalchemy import Connection

from standoff_storage.tables.schema import FORMAT

VERSION_TABLE = """CREATE TABLE _format (
    version_num VARCHAR(32) NOT NULL, CONSTRAINT _format_pkc PRIMARY KEY (version_num)
)"""
"""As Alembic makes it."""


def create(connection: Connection) -> None:
    """Make an empty store from the scripts alone, since importing Alembic takes 0.15 s."""
    connection.exec_driver_sql(VERSION_TABLE)
    connection.exec_driver_sql("INSERT INTO _format VALUES (?)", (str(FORMAT),))
    for number in range(1, FORMAT + 1):
        run_script(connection, number)


def upgrade(connection: Connection) -> None:
    """Bring a store to the newest format."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "standoff_storage:migrations")
    command.upgrade(config, str(FORMAT))


def run_script(connection: Connection, number: int) -> None:
    """Change the tables to those of a format, within the transaction that is under way."""
    script = Path(__file__).parent / "versions" / f"format_{number}.sql"
    for statement in script.read_text("utf-8").split(";"):
        connection.exec_driver_sql(statement)
