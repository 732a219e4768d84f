import resource
import shutil

import pytest

import standoff
from standoff import Document, Selection, StandoffError
from standoff_storage.codec import index


def test_no_trace_of_a_removed_document_is_left(cli, write, tmp_path):
    write("in/secret.txt", "Zebediah Quixote took the first draft to Oslo on Monday.")
    write("in/public.txt", "Ann Lee opened the new bridge in Bergen on Friday.")
    cli("summarize", "in")
    write("in/secret.txt", "Zebediah Quixote took the second draft to Oslo on Monday.")
    cli("summarize", "in")
    cli("summarize", "in/public.txt")
    with standoff.open_store(tmp_path / "standoff.db") as store:  # keeps the journal in being
        assert "Removed 1 document and 2 summaries" in cli("remove", "in/secret.txt").stderr
        left = b"".join(path.read_bytes() for path in tmp_path.glob("standoff.db*")).lower()
        assert not [word for word in (b"zebediah", b"quixot", b"secret", b"draft") if word in left]
        assert [hit.text for hit in store.query("Entity[label=PERSON]")] == ["Ann Lee"]
        assert [summary.id for summary in store.summaries()] == ["public.txt"]


def test_an_id_that_two_files_share_removes_neither(cli, toy, write, tmp_path):
    files = write("a/x.txt", "one"), write("b/x.txt", "two")
    cli("run", toy(tmp_path / "p.yaml", "Words"), *files)
    assert "Name the file" in cli("remove", "x.txt", status=2).stderr
    assert "Name the documents" in cli("remove", status=2).stderr
    assert cli("query", "Word", "--count").stdout == "2\n"
    cli("remove", "a")
    assert "two" in cli("show", "x.txt").stdout


def test_an_empty_list_of_documents_does_not_mean_all():
    with standoff.open_store(":memory:") as store, pytest.raises(StandoffError, match="Name the"):
        store.remove(Selection(documents=[]))


def test_re_runs_do_not_fill_the_index(toy, tmp_path):
    path = toy(tmp_path / "p.yaml", "Words")
    with standoff.open_store(":memory:") as store:
        for _ in range(10):
            standoff.run(path, ["one two"], store=store, force=["Words"])
        (term,) = index.hashed("Word", "text", ["one"]).split()
        assert store.database.execute(f"SELECT count(*) FROM _terms('\"{term}\"')") == 1
        assert [hit.text for hit in store.query("Word[text=one]")] == ["one"]


def test_a_name_means_one_thing_and_no_more(cli, write, tmp_path):
    write("2024/a.txt", "one"), write("2024#/b.txt", "two"), write("news/c.txt", "three")
    write("records.jsonl", '{"id": "2024", "text": "four"}')
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run("import", tmp_path, store=store)
        shutil.rmtree(tmp_path / "news")
        assert "ambiguous" in cli("remove", "2024", status=2).stderr
        assert "Would remove 1 document" in cli("remove", "--id=2024", "--dry-run").stderr
        cli("remove", "./2024", "news")
        assert [doc.text for doc in store.documents()] == ["two", "four"]


def test_names_that_only_a_removed_document_had_go_too(tmp_path):
    secret, other = Document("a", id="a"), Document("b", id="b")
    secret.add("Key/Zebediah", 0, 1)
    secret.add("Key/Note", 0, 1, quixote=1)
    other.add("Key/Note", 0, 1, plain=1)
    with standoff.open_store(tmp_path / "s.db") as store:
        standoff.run("import", [secret, other], store=store)
        store.remove(Selection("a"))
        assert store.database.execute('SELECT plain FROM "Key/Note"') == 1
    left = (tmp_path / "s.db").read_bytes()
    assert b"Zebediah" not in left and b"quixote" not in left


def test_a_removal_on_a_full_disk_says_what_happened(cli, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run("import", ["small", "word " * 200_000], store=store)
    said = cli("remove", "1", status=2, preexec_fn=limit).stderr
    assert "is removed, but its text is still in the file" in said and "intact" not in said


def test_prune_says_what_it_erases_and_frees(cli, toy, write, tmp_path):
    gone, _ = write("in/gone.txt", "word " * 20_000), write("in/kept.txt", "one")
    with standoff.open_store(tmp_path / "standoff.db") as store:
        for name in ("Words", "Slow"):
            standoff.run(toy(tmp_path / f"{name}.yaml", name), gone.parent, store=store)
        gone.unlink()
        foreseen = cli("prune", "--dry-run").stdout
        assert "gone.txt" in foreseen and "1 unused expensive result" in foreseen
        assert store.count_documents() == 2
        assert store.prune(["Slow"]).bytes > 200_000
        assert [(doc.id, set(doc.layers)) for doc in store.documents()] == [
            ("kept.txt", {"Paragraph", "Word"})
        ]


def test_prune_rewrites_the_file_only_if_it_has_erased_something(write, tmp_path, monkeypatch):
    gone, path = write("in/gone.txt", "Zebediah"), tmp_path / "s.db"
    with standoff.open_store(path) as store:
        standoff.run("import", [gone, "word " * 200_000], store=store)
        run, statements = store.database.execute, []
        monkeypatch.setattr(store.database, "execute", statements.append)
        store.prune()
        assert statements == []
        gone.unlink()
        monkeypatch.setattr(store.database, "execute", lambda sql: "checkpoint" in sql)
        with pytest.raises(StandoffError, match="repeat the command"):
            store.prune()
        monkeypatch.setattr(store.database, "execute", run)
        store.prune()
        assert not [file for file in tmp_path.glob("s.db*") if b"Zebediah" in file.read_bytes()]


def test_a_date_that_cannot_be_compared_passes_no_filter():
    dates = {"a": "March 1999", "b": "1/4/2030", "c": 1_900_000_000, "d": "2024-05", "e": 2019}
    docs = [Document(id, id=id, metadata={"date": date}) for id, date in dates.items()]
    with standoff.open_store(":memory:") as store:
        standoff.run("import", docs, store=store)
        assert store.remove(Selection(since="2024")) == store.remove(Selection(until="2020"))
        assert [doc.id for doc in store.documents()] == ["a", "b", "c"]


def test_what_could_not_be_read_of_a_removed_file_is_forgotten(write, tmp_path):
    cluster = '{"id": "c", "documents": [{"id": "d", "text": "one"}]}'
    write("in/zebediah.jsonl", f"{cluster}\n{{broken")
    (tmp_path / "in" / "quixote.txt").write_bytes(b"\xff")
    (tmp_path / "other.txt").write_bytes(b"\xff")
    with standoff.open_store(tmp_path / "s.db") as store:
        inputs = [tmp_path / "in", tmp_path / "other.txt"]
        assert len(standoff.run("import", inputs, store=store).failures) == 3
        store.remove(Selection(str(tmp_path / "in")))
        assert [failure.source for failure in store.failures()] == [str(inputs[1])]
    left = (tmp_path / "s.db").read_bytes()
    assert b"zebediah" not in left and b"quixote" not in left


@pytest.mark.parametrize("what", ["project", "project/in"])
def test_what_was_paid_for_a_deleted_record_follows_its_file(toy, write, tmp_path, what):
    path = write("project/in/a.jsonl", '"one"\n"two three"')
    pipeline = toy(tmp_path / "p.yaml", "Words", "Paid")
    with standoff.open_store(tmp_path / "project/s.db") as store:
        standoff.run(pipeline, path, store=store)
        path.write_text('"one"')
        assert standoff.run(pipeline, path, store=store).dropped == 1
    (tmp_path / what).rename(tmp_path / f"{what}2")
    (path,), (stored,) = tmp_path.rglob("a.jsonl"), tmp_path.rglob("s.db")
    with standoff.open_store(stored) as store:
        standoff.run(pipeline, path, store=store)
        store.remove(Selection(str(path)))
        assert store.database.execute("SELECT count(*) FROM _parts") == 0
    assert b"a.jsonl" not in stored.read_bytes()


def test_prune_keeps_the_answers_that_a_failed_document_will_need():
    @standoff.annotator(writes="Reply", expensive=True)
    def ask(doc):
        store.ledger.answers.put(doc, "ask", "first half", "paid for")
        raise ValueError("the second half timed out")

    with standoff.open_store(":memory:") as store:
        assert standoff.run(standoff.Pipeline.of(ask()), ["text"], store=store).failures
        assert store.prune().answers == 0


def test_prune_keeps_a_file_that_was_out_of_reach_at_the_migration(write, tmp_path):
    path = write("a.csv", "id,text\n1,one\n1,two")
    with standoff.open_store(":memory:") as store:
        standoff.run("import", path, store=store)
        store.database.execute("UPDATE _documents SET file_length = length(source)")
        assert store.prune().documents == []
