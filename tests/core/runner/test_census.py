"""Records that are deleted from a file, or inserted in it."""

import json

import pytest

import standoff
from standoff import Document, Selection

STEPS = "Words", "Sizes", "Longest"


@pytest.fixture
def store():
    with standoff.open_store(":memory:") as store:
        yield store


@pytest.fixture
def run(toy, write, store, tmp_path):
    def run(*records, steps=STEPS, **options):
        path = write("news.jsonl", "\n".join(map(json.dumps, records)))
        return standoff.run(toy(tmp_path / "p.yaml", *steps), path, store=store, **options)

    return run


def texts(store):
    return sorted(doc.text for doc in store.documents())


@pytest.mark.parametrize(
    "record",
    [
        lambda text: {"text": text},
        lambda text: {"text": text, "id": text},
        lambda text: {"text": text, "id": "the same"},
        lambda text: {"id": text, "documents": [text]},
    ],
)
def test_the_store_follows_its_file(run, store, record):
    for words in (["one", "three", "two"], ["three"], ["four", "three"]):
        run(*map(record, words))
        assert texts(store) == words
        assert {doc.text for cluster in store.clusters() for doc in cluster} == set(words)


def test_nothing_goes_unless_its_file_was_read_whole(run, store, toy, tmp_path):
    run("one", "two", "three")
    assert run("one", 2).failures
    part = Document("one", id="news.jsonl:1", source=str(tmp_path / "news.jsonl"))
    standoff.run(toy(tmp_path / "q.yaml", "Words"), [part], store=store)
    assert texts(store) == ["one", "three", "two"]


def test_a_limit_drops_nothing(cli, toy, write, tmp_path):
    arguments = "run", toy(tmp_path / "p.yaml", "Words"), write("a.jsonl", '"one"\n"two"\n"six"')
    cli(*arguments, "--workers", 0)
    write("a.jsonl", '"one"\n"two"')
    assert "Dropped" not in cli(*arguments, "--limit", 1).stderr
    assert "Dropped 1 document" in cli(*arguments).stderr


def test_a_file_with_a_longer_name_is_another_file(toy, write, store, tmp_path):
    files = [write(name, name) for name in ("notes", "notes (2)", "notes#2", "notes2")]
    for inputs in (files, files[0]):
        standoff.run(toy(tmp_path / "p.yaml", "Words"), inputs, store=store)
    assert store.count_documents() == 4


def test_a_file_read_from_another_folder_is_the_same_file(toy, write, store, tmp_path):
    files = write("in/a/x.txt", "one"), write("in/a/y.jsonl", '"two"\n{"documents": ["six"]}')
    for inputs in (tmp_path / "in", files):
        assert not standoff.run(toy(tmp_path / "p.yaml", "Words"), inputs, store=store).dropped
    assert [texts(store).count(text) for text in ("one", "two")] == [1, 1]


def test_a_record_with_expensive_results_goes_only_by_force(run, store):
    steps = "Words", "Paid"
    run("one", "two", steps=steps)
    assert "--force" in run("one", steps=steps).failures[0].cause
    assert texts(store) == ["one", "two"]
    assert run("one", steps=steps, force=True).dropped == 1


def test_a_summary_outlives_its_record_until_that_is_removed(run, store):
    run({"id": "a", "text": "one"}, {"id": "b", "text": "Zebediah"})
    run({"id": "a", "text": "one"})
    assert [summary.text for summary in store.summaries()] == ["Zebediah", "one"]
    assert store.remove(Selection("b")) == (0, 1)
    assert [summary.text for summary in store.summaries()] == ["one"]


def test_removing_a_file_takes_the_members_of_its_clusters(run, store, tmp_path):
    run({"documents": ["one", "two"]})
    assert store.remove(Selection(str(tmp_path / "news.jsonl"))) == (2, 1)
