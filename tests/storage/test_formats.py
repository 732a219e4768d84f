"""A store of each released format must open whole. `python THIS_FILE` writes the newest."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import standoff
from standoff import Cluster, Document, Pipeline, Selection, annotator
from standoff.io.digests import digest
from standoff_storage.tables.schema import FORMAT

HERE = Path(__file__).parent


@annotator(writes=["Token.shape", "Sentence"])
def split(doc):
    assert doc.text, "it is empty"
    starts = [0, *(at + 1 for at, character in enumerate(doc.text) if character == " ")]
    for start, word in zip(starts, doc.text.split(" "), strict=True):
        doc.add("Token", start, start + len(word), shape=len(word) if word.isascii() else [word])
    doc.add("Sentence", 0, len(doc.text))


@annotator(reads=["Token", "Sentence"], writes=["Token.head", "Sentence.first", "Count.n", "None"])
def link(doc):
    doc["Token"].set_links("head", doc["Token"], range(-1, len(doc["Token"]) - 1))
    doc["Sentence"][0]["first"] = doc["Token"][0]
    doc.add_record("Count", n=len(doc["Token"]))


@annotator(reads="Sentence", writes=["Sentence.score", "Echo.of", "Summary.*"])
def choose(cluster: Cluster, score=0.5):
    first, second = (doc["Sentence"][0] for doc in cluster)
    first["score"] = score
    second.document.add("Echo", 0, 0, of=first)
    trimmed = {"text": "Go to", "fragments": [[0, 2], [5, 7]], "repeats": [second]}
    cluster.add_record("Summary", sentence=first, score=score, **trimmed)
    cluster.notices.append("A notice.")


def fill(store):
    first = Document("Go 🚀 to\r\nOslo", id="a", source="s", metadata={"date": "2024-03-09"})
    verb = first.layer("Key/Verb").add_fragments([(0, 2), (5, 7)], nested={"a": [1.5, None, True]})
    first.add_record("Key/Event", trigger=verb)
    others = Document("to Oslo " * 150, id="b", source="s"), Document("", id="c", source="s")
    cluster = Cluster([first, *others], id="trip", source="s", metadata={"query": "Oslo"})
    standoff.run(Pipeline.of(split(), link(), choose(), name="sample"), [cluster], store=store)


def everything(store, path, contents):
    views = "documents", "cluster_members", "summary_sentences", "Sentence", "cluster_Echo"
    with closing(sqlite3.connect(path)) as connection:
        rows = [connection.execute(f"SELECT * FROM {view}").fetchall() for view in views]
    return {
        "contents": contents(store),
        "rows": rows,
        "summaries": [replace(summary, created=None) for summary in store.summaries()],
        "layers": [
            (it.layer, it.rows, it.made_by and it.made_by.step) for it in store.list_layers()
        ],
        "failures": [(failure.document, failure.step) for failure in store.failures()],
        "hits": [hit.to_json() for hit in store.query('Token[text="to"]')],
    }


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_a_store_of_each_format_opens_whole(number, tmp_path, contents):
    old, new = shutil.copy(HERE / f"format_{number}.db", tmp_path), tmp_path / "new.db"
    with standoff.open_store(old) as released, standoff.open_store(new) as current:
        fill(current)
        found = everything(released, old, contents)
        assert found == everything(current, new, contents)
        assert all(found.values())
        fill(released)
        assert contents(released) == found["contents"]


def test_a_new_store_has_the_schema_of_a_migrated_one(tmp_path):
    def schema(path):
        with standoff.open_store(path) as store:
            fill(store)
        with closing(sqlite3.connect(path)) as connection:
            rows = connection.execute("SELECT name, coalesce(sql, '') FROM sqlite_master")
            return {name: "".join(sql.split()) for name, sql in rows}

    assert schema(tmp_path / "new.db") == schema(shutil.copy(HERE / "format_1.db", tmp_path))


def test_what_format_1_paid_for_is_not_paid_again(tmp_path):
    @annotator(reads=link.reads, writes=link.writes, expensive=True)
    def paid(doc):
        raise AssertionError("it is paid for again")

    pipeline, old = (
        Pipeline.of(split(), paid(), name="sample"),
        shutil.copy(HERE / "format_1.db", tmp_path),
    )
    with closing(sqlite3.connect(old)) as connection, connection:  # as if `paid` had made `link`'s
        (needs,) = connection.execute("SELECT needs FROM _steps WHERE step = 'link'").fetchone()
        key = digest([pipeline.steps[1].identity, json.loads(needs), None])
        connection.execute("UPDATE _steps SET expensive = 1, key = ? WHERE step = 'link'", [key])
    with standoff.open_store(old) as store:
        report = standoff.run(pipeline, store.originals(Selection(["a", "b"])), store=store)
        assert (report.ran, report.reused) == ({"split": 2}, {"paid": 2})
        assert store.document("a")["Sentence"][0]["first"].text == "Go"


def test_a_kill_during_the_migration_leaves_the_store_whole(tmp_path):
    old = shutil.copy(HERE / "format_1.db", tmp_path)
    program = (
        "import os, sys, standoff, standoff_storage.opening as opening;"
        "opening.rebuild_index = lambda *_: os._exit(9); standoff.open_store(sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", program, old]).returncode == 9
    whole = shutil.copy(HERE / "format_1.db", tmp_path / "whole.db")
    with closing(sqlite3.connect(old)) as killed, closing(sqlite3.connect(whole)) as untouched:
        for table in ("sqlite_master", "_format", "_documents", "_parts", "_summary_sources"):
            query = f"SELECT * FROM {table}"
            assert killed.execute(query).fetchall() == untouched.execute(query).fetchall()


def test_a_read_only_store_of_an_old_format_can_be_read(tmp_path, monkeypatch):
    old = Path(shutil.copy(HERE / "format_1.db", tmp_path))
    monkeypatch.setattr("os.access", lambda path, _: path not in (tmp_path, old))
    with standoff.open_store(old) as store:
        assert store.count_documents() == 3
        with pytest.raises(standoff.StandoffError, match="read-only"):
            store.remove(Selection("a"))
    assert old.read_bytes() == (HERE / "format_1.db").read_bytes()


if __name__ == "__main__":
    with standoff.open_store(HERE / f"format_{FORMAT}.db") as store:
        fill(store)
        store.database.execute("UPDATE _upkeep SET folder = NULL")
        store.database.execute("VACUUM")
