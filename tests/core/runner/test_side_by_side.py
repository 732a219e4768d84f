"""Several pipelines in one store."""

import sqlite3
from contextlib import closing

import pytest

import standoff
from standoff import Cluster, Document, Selection, StandoffError

PAIRS = "Words with: {pattern: '\\w\\w'}"


@pytest.fixture
def store(tmp_path):
    with standoff.open_store(tmp_path / "s.db") as store:
        yield store


@pytest.fixture
def run(toy, tmp_path, store):
    def run(name, *steps, inputs=None, **options):
        given = inputs or [Document("a three", id="d", source="s")]
        return standoff.run(toy(tmp_path / f"{name}.yaml", *steps), given, store=store, **options)

    return run


def found(store, pattern, pipeline=None):
    return [hit.text for hit in store.query(pattern, Selection(pipeline=pipeline))]


def sql(store, statement):
    with closing(sqlite3.connect(store.database.path)) as connection:
        return connection.execute(statement).fetchall()


def test_a_name_means_the_newest_result_and_any_pipelines_on_request(run, store):
    run("whole", "Words")
    assert not run("pairs", PAIRS).withdrawn
    assert (found(store, "Word"), found(store, "Word", "whole")) == (["th", "re"], ["a", "three"])
    assert store.document("d", pipeline="whole")["Word"].texts() == ["a", "three"]
    assert sql(store, "SELECT text FROM Word") == [("th",), ("re",)]
    by_pipeline = "SELECT text FROM pipeline_Word WHERE pipeline = 'whole'"
    assert sql(store, by_pipeline) == [("a",), ("three",)]
    assert [each.made_by.pipeline for each in store.list_layers()] == ["pairs"]
    assert [each.made_by.pipeline for each in store.list_layers("whole")] == ["whole"]
    assert not run("whole", "Words").ran
    assert found(store, "Word") == ["a", "three"]
    with pytest.raises(StandoffError, match='Did you mean "whole"'):
        found(store, "Word", "hole")


def test_features_come_from_the_newest_result_that_has_them(run, store):
    run("whole", "Words", "Sizes")
    run("pairs", PAIRS)
    assert found(store, "Word[size=5]") == ["three"]
    assert store.document("d", ["Word.size"])["Word"].column("size") == (1, 5)
    run("same", "Words with: {pattern: '[a-z]+'}", "Paid")
    assert store.document("d")["Word"][1].features == {"size": 5, "paid": 0}


def test_references_lead_into_the_rows_that_they_were_made_from(run, store):
    run("whole", "Words", "Sizes", "Long")
    run("pairs", PAIRS)
    doc = store.document("d")
    assert (doc["Word"].texts(), doc["Long"][0]["word"].text) == (["th", "re"], "three")
    assert doc["Word@whole"].column("size") == (1, 5)
    assert found(store, "Long[word.text=three]") == ["three"]


def test_equal_results_are_stored_once(run, store):
    run("first", "Words", "Sizes")
    assert run("second", "Words", "Sizes", "Long").ran == {"Long": 1}
    assert run("third", "Words with: {pattern: '[a-z]+'}").ran == {"Words": 1}
    assert sql(store, "SELECT count(*) FROM _parts") == [(3,)]


def test_fifty_edits_of_a_list_do_not_grow_the_store(run, store, write):
    words = [f"w{number}" for number in range(300)]
    docs, sizes = [Document(" ".join(words), id=str(n), source="s") for n in range(3)], []
    for edit in range(50):
        write("list.txt", " ".join(words[edit : edit + 50]))
        run("p", "Words", "Listed with: {words: list.txt}", inputs=docs)
        sizes += sql(store, "PRAGMA page_count")
    assert sizes[-1] == sizes[9]
    assert sql(store, "SELECT count(*) FROM _steps") == [(2,)]


def test_an_edit_withdraws_what_other_pipelines_made_of_the_old_text(run, store):
    run("first", "Words", "Sizes", "Longest")
    report = run("second", "Words", inputs=[Document("edited", id="d", source="s")])
    assert report.withdrawn == {("first", step): 1 for step in ("Words", "Sizes", "Longest")}
    assert (found(store, "Word"), len(list(store.summaries()))) == (["edited"], 1)


def test_a_cluster_keeps_its_layers_when_a_member_is_run_alone(run, store, write, contents):
    folder = write("in/a.txt", "one three").parent
    write("in/b.txt", "seven")
    run("p", "Words", "Sizes", "Longest", inputs=folder)
    before = contents(store)[1][0]
    run("p", PAIRS, "Sizes", "Longest", inputs=folder / "a.txt")
    assert contents(store)[1][0] == before


def test_each_cluster_is_whole_where_its_conditions_disagree(run, store):
    steps = "Words when: {desk: a}", f"{PAIRS}, when: {{desk: b}}", "Sizes", "Longest"
    doc = Document("a three", id="d", source="s")
    inputs = [Cluster([doc], id=desk, source="s", metadata={"desk": desk}) for desk in "ab"]
    run("p", *steps, inputs=inputs)
    assert not run("p", *steps, inputs=inputs).ran
    words = [cluster.documents[0]["Word"] for cluster in store.clusters()]
    assert [(each.texts(), each.column("share")) for each in words] == [
        (["a", "three"], (1 / 6, 5 / 6)),
        (["th", "re"], (0.5, 0.5)),
    ]
    assert found(store, "Word[share>0.4]") == ["three", "th", "re"]


def test_imported_annotations_stay_when_the_file_comes_without_them(run, store, write):
    text, marks = write("gold/a.txt", "Ann left"), write("gold/a.ann", "T1\tPerson 0 3\tAnn\n")
    standoff.run("import", text.parent, store=store)
    (layer,) = [name for name in store.document(1).layers if name.endswith("/Person")]
    run("p", "Words", inputs=text.parent, format="text")
    marks.unlink()
    assert not run("p", "Words", inputs=text.parent).ran
    write("gold/a.txt", "Bo came")
    assert "standoff remove" in run("p", "Words", inputs=text.parent).failures[0].cause
    assert store.document(1)[layer].texts() == ["Ann"]


def test_mended_gold_annotations_leave_other_results_alone(run, store, write):
    folder = write("gold/a.txt", "Ann left").parent
    write("gold/a.ann", "T1\tPerson 0 3\tAnn\n")
    run("p", "Words", inputs=folder)
    write("gold/a.ann", "T1\tPerson 0 8\tAnn left\n")
    standoff.run("import", folder, store=store)
    layers = {name.rpartition("/")[2]: it.texts() for name, it in store.document(1).layers.items()}
    assert (layers["Person"], layers["Word"]) == (["Ann left"], ["Ann", "left"])


def test_summarize_takes_nothing_from_other_pipelines(run, store, root, write):
    news = root / "examples" / "news" / "coast-radio.txt"
    rules = """
        steps:
          - use: tokenizer
          - use: sentence-splitter
          - {use: gazetteer, with: {entries: {weather: [storm]}}}
        """
    standoff.run(write("mine.yaml", rules), news, store=store)
    run("paying", "Words", "Paid", inputs=news)
    standoff.run("annotate", news, store=store)
    report = standoff.run("summarize", news, store=store, language="en")
    assert not {"tokenizer", "parser", "ner"} & set(+report.ran) and not report.failures
    doc = store.document(1)
    assert len(doc["Mention"]) and len(doc["Lookup"]) and "paid" in doc["Word"].features
    assert not +standoff.run("annotate", news, store=store).ran


def test_a_cluster_layer_counts_once_under_the_newest_pipeline(run, store):
    for name in ("first", "second"):
        run(name, "Words", "Sizes", "Longest")
    assert [hit.pipeline for hit in store.query("Word[share>0]")] == ["second"] * 2


def test_a_result_is_reported_as_withdrawn_only_by_the_last_pipeline_to_drop_it(run):
    run("first", "Words", "Sizes")
    run("second", "Words", "Sizes")
    assert not run("first", "Words").withdrawn
    assert run("second", "Words").withdrawn == {("second", "Sizes"): 1}
