import os
import resource
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import standoff
from standoff_storage.tables import schema


@pytest.fixture
def words(toy, tmp_path):
    return toy(tmp_path / "words.yaml", "Words")


@pytest.fixture
def stored(words, tmp_path):
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run(words, ["one two"], store=store)
    return tmp_path / "standoff.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_make_the_schema():
    ours = {"include_name": lambda name, kind, _: kind != "table" or name in schema.metadata.tables}
    with standoff.open_store(":memory:") as store, store.database.reading() as connection:
        context = MigrationContext.configure(connection, opts=ours | {"compare_type": False})
        assert compare_metadata(context, schema.metadata) == []


def test_a_new_store_is_announced_and_private(cli, words, write, tmp_path):
    assert "Created the store standoff.db" in cli("run", words, write("a.txt", "a")).stderr
    assert stat.S_IMODE((tmp_path / "standoff.db").stat().st_mode) == 0o600


def test_reading_makes_no_store(cli, tmp_path):
    assert "standoff.db: there is no such store" in cli("documents", status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["text", "another database", "newer"])
def test_a_file_that_is_not_ours_is_refused_and_untouched(cli, words, write, stored, kind):
    if kind == "newer":
        sql(stored, "UPDATE _format SET version_num = '99'")
    else:
        stored.write_text("My thesis. " * 99 * (kind == "text"))
    if kind == "another database":
        sql(stored, "CREATE TABLE mine (a)")
    before = stored.read_bytes()
    message = cli("run", words, write("a.txt", "a"), status=2).stderr
    assert ("Upgrade Standoff" if kind == "newer" else "not a Standoff store") in message
    assert stored.read_bytes() == before


def test_a_read_only_store_can_be_read_but_not_written(program, words, write, stored, tmp_path):
    write("a.txt", "a")
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    before = stored.read_bytes()
    stored.chmod(0o400)
    tmp_path.chmod(0o500)
    read, run = (
        subprocess.run([*as_user, program, *each], cwd=tmp_path, capture_output=True, text=True)
        for each in (["query", "Word", "--count"], ["run", words, "a.txt"])
    )
    tmp_path.chmod(0o700)
    assert (read.stdout, run.returncode) == ("2\n", 2)
    assert "standoff.db: it is read-only" in run.stderr
    assert stored.read_bytes() == before


def test_a_full_disk_loses_nothing(cli, words, write, stored):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    done = cli("run", words, write("a.txt", "word " * 200_000), status=2, preexec_fn=limit)
    assert "standoff.db: the disk is full" in done.stderr
    assert sql(stored, "PRAGMA integrity_check") == [("ok",)]
    assert sql(stored, "SELECT text FROM Word") == [("one",), ("two",)]


def test_a_second_run_waits_while_readers_go_on(cli, program, words, write, stored, tmp_path):
    arguments = [program, "run", words, write("a.txt", "three")]
    with standoff.open_store(stored) as store:
        with store.database.locked(), store.database.writing():
            second = subprocess.Popen(arguments, cwd=tmp_path, stderr=subprocess.PIPE, text=True)
            assert "Waiting for another run" in second.stderr.readline()
            assert cli("query", "Word", "--count").stdout == "2\n"
        second.communicate(timeout=60)
        assert (second.returncode, store.count_documents()) == (0, 2)


def test_a_store_among_the_inputs_keeps_its_locks(tmp_path):
    """As in `standoff run annotate *`. Without them, the next program to close ends the journal."""
    path, peek = tmp_path / "s.db", "import sqlite3, sys; c = sqlite3.connect(sys.argv[1])"
    peek += "; c.execute('SELECT count(*) FROM documents').fetchall(); c.close()"
    with standoff.open_store(path) as store:
        standoff.run("import", ["one"], store=store)
        assert not standoff.run("import", sorted(tmp_path.glob("s.db*")), store=store).failures
        subprocess.run([sys.executable, "-c", peek, path], check=True)
        assert (tmp_path / "s.db-wal").exists()
