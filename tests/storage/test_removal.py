import pytest

import standoff
from standoff import Selection, StandoffError
from standoff_storage import index, removal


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


def test_re_runs_do_not_fill_the_index(toy, tmp_path, monkeypatch):
    monkeypatch.setattr(removal, "WORTH_TIDYING", 1)
    path = toy(tmp_path / "p.yaml", "Words")
    with standoff.open_store(":memory:") as store:
        for _ in range(10):
            standoff.run(path, ["one two"], store=store, force=["Words"])
        (term,) = index.hashed("Word", "text", ["one"])
        assert store.database.execute(f"SELECT count(*) FROM _terms('\"{term}\"')") < 7
        assert [hit.text for hit in store.query("Word[text=one]")] == ["one"]
