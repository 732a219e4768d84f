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
        lambda text: {"text": text, "id": "the same"},
        lambda text: {"documents": [text]},
    ],
)
def test_records_with_no_id_follow_their_file(run, store, record):
    for words in (["one", "three", "two"], ["three"], ["four", "three"]):
        run(*map(record, words))
        assert texts(store) == words
        assert {doc.text for cluster in store.clusters() for doc in cluster} == set(words)


def test_records_with_ids_stay_until_they_are_pruned(run, store):
    records = [{"id": number, "text": f"word {number}"} for number in range(100)]
    run(*records)
    assert "Kept 97 documents" in str(run(*records[:3]))
    run(*records[:4])
    assert (store.count_documents(), len(store.prune().documents)) == (100, 96)
    assert store.count_documents() == 4


def test_an_inserted_line_redoes_nothing_else(run, store):
    run("one", "two", "three")
    assert run("new", "one", "edited", "three").ran["Words"] == 2
    numbers = {info.id: info.number for info in store.list_documents()}
    assert numbers == {f"news.jsonl:{line}": n for line, n in enumerate([4, 1, 2, 3], 1)}


def test_a_bad_line_after_a_deletion_doubles_nothing(run, store):
    run("one", "two", "three")
    assert run("two", "three", 4).failures
    assert texts(store) == ["three", "two"]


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
    assert (texts(store), len(store.list_clusters())) == (["one", "six", "two"], 1)


def test_a_dropped_record_keeps_its_expensive_results(run, store):
    steps = "Words", "Paid"
    run("one", "two", steps=steps)
    assert run("one", steps=steps).dropped == 1
    assert run("one", "two", steps=steps).reused["Paid"] == 2


@pytest.mark.parametrize("id", [{}, {"id": "b"}])
def test_a_summary_outlives_its_record_until_that_is_removed(run, store, id):
    run({"text": "one"}, {"text": "Zebediah", "patient": 7, **id})
    run({"text": "one"})
    assert [summary.text for summary in store.summaries()] == ["Zebediah", "one"]
    assert store.remove(Selection(metadata={"patient": 7})) == (len(id), 1)
    assert [summary.text for summary in store.summaries()] == ["one"]


def test_removing_a_file_takes_the_members_of_its_clusters(run, store, tmp_path):
    run({"documents": ["one", "two"]})
    assert store.remove(Selection(str(tmp_path / "news.jsonl"))) == (2, 1)


def test_a_run_from_the_store_does_not_take_a_record_for_back_in_its_file(run, store, tmp_path):
    records = [{"id": number, "text": f"word {number}"} for number in range(3)]
    run(*records)
    run(records[0])
    standoff.run(tmp_path / "p.yaml", list(store.originals()), store=store)
    assert len(store.prune().documents) == 2
