import time

import pytest

import standoff
from standoff import (
    Cluster,
    ClusterProcessor,
    Document,
    Pipeline,
    Processor,
    SetupError,
    StandoffError,
    annotator,
)


@annotator(writes="Word.size")
def words(doc: Document, size=1):
    doc.add("Word", 0, 1, size=size)


def failure_of(function, **declared):
    with pytest.raises(StandoffError) as raised:
        Pipeline.of(words(), annotator(**declared)(function)())("text")
    return str(raised.value)


def test_a_function_is_a_processor_with_parameters():
    assert Pipeline.of(words(size="3"))("text")["Word"].column("size") == (3,)


def test_a_step_reads_only_what_it_declares():
    assert 'it reads "Word"' in failure_of(lambda doc: doc["Word"], writes="A")
    peek = lambda doc: doc["Word"][0]["size"]  # noqa: E731
    assert 'it reads "Word.size"' in failure_of(peek, reads="Word", writes="A")


def test_a_step_writes_only_what_it_declares():
    assert 'it writes "B"' in failure_of(lambda doc: doc.add("B", 0, 1), writes="A")
    assert 'it writes "A.x"' in failure_of(lambda doc: doc.add("A", 0, 1, x=1), writes="A")


def test_a_finished_layer_takes_no_more_rows():
    grow = lambda doc: doc.add("Word", 1, 2)  # noqa: E731
    assert '"Word" is finished' in failure_of(grow, reads="Word", writes="Word.more")


def test_a_bad_value_names_the_step_the_feature_and_the_line():
    def careless(doc):
        doc.add("A", 0, 1, thing=object())

    message = failure_of(careless, writes="A.thing")
    assert 'step "careless": feature "A.thing"' in message
    assert "test_execution.py:" in message


def test_a_failed_batch_is_retried_singly():
    sizes = []

    class Picky(Processor):
        writes = ("A",)
        batch_size = 3

        def process_batch(self, docs):
            sizes.append(len(docs))
            for doc in docs:
                doc.add("A", 0, int(doc.text))

    report = standoff.run(Pipeline.of(Picky()), ["1", "x", "0", "01"])
    assert sizes == [3, 1, 1, 1, 1]
    assert (report.documents, [failure.document for failure in report.failures]) == (3, ["2"])


def test_a_failure_of_setup_stops_the_run(toy, tmp_path):
    with pytest.raises(SetupError, match='step "Broken" could not start: RuntimeError: no model'):
        standoff.run(toy(tmp_path / "p.yaml", "Broken"), ["a", "b"])


def test_the_callers_document_is_untouched_and_its_layers_get_a_set():
    given = Document("text")
    given.add("Word", 1, 2)
    done = Pipeline.of(words())(given)
    assert (done["Word"].texts(), done["Source/Word"].texts()) == (["t"], ["e"])
    assert list(given.layers) == ["Word"]


def test_a_step_that_reads_a_clusters_work_belongs_to_the_cluster(toy, tmp_path):
    pipeline = standoff.load(toy(tmp_path / "p.yaml", "Words", "Sizes", "Longest", "Large", "Long"))
    assert [step.name for step in pipeline.steps[pipeline.document_steps :]] == ["Longest", "Large"]
    cluster = pipeline(Cluster([Document("a lengthy"), Document("b c")]))
    assert [doc["Large"].texts() for doc in cluster] == [["lengthy"], []]
    assert cluster.records("Summary")[0]["sentence"].text == "lengthy"


def test_a_secret_stays_out_of_messages_and_the_store(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("TOY_KEY", "hunter2")
    with standoff.open_store(tmp_path / "s.db") as store:
        path = toy(tmp_path / "p.yaml", "Words", "Paid")
        assert "bad key ***" in standoff.run(path, ["fine", "leak"], store=store).failures[0].cause
        monkeypatch.setenv("TOY_KEY", "another")
        assert standoff.run(path, ["fine"], store=store).reused["Paid"] == 1
    assert b"hunter2" not in (tmp_path / "s.db").read_bytes()


def test_habits_from_spacy_get_a_hint():
    assert 'such as doc["Token"]' in failure_of(lambda doc: list(doc), writes="A")
    dotted = lambda doc: doc["Word"][0].size  # noqa: E731
    assert 'annotation["size"]' in failure_of(dotted, reads="Word.size", writes="A")


def test_a_change_to_metadata_is_an_error():
    def careless(doc):
        doc.metadata["topic"] = "sport"

    assert "it changes `metadata`" in failure_of(careless, writes="A")


def test_what_a_cluster_step_returns_is_not_lost_in_silence():
    class Careless(ClusterProcessor):
        writes = ("A",)

        def process(self, cluster):
            return ["a summary"]

    [failure] = standoff.run(Pipeline.of(Careless()), ["a", "b"]).failures
    assert "it returns a list, which would be lost" in failure.cause


def test_identical_failures_are_told_once():
    @annotator(writes="A")
    def broken(doc):
        raise ValueError("no luck")

    report = standoff.run(Pipeline.of(broken()), list(map(str, range(131))))
    with pytest.raises(StandoffError) as raised:
        report.raise_failures()
    first, rest = str(raised.value).splitlines()
    assert "no luck" in first and rest.startswith('130 more failed in step "broken"')


def test_a_setup_that_outlasts_the_timeout_stops_the_run():
    class Stuck(Processor):
        writes = ("A",)
        timeout = 0.2

        def setup(self):
            time.sleep(60)

    with pytest.raises(SetupError, match="could not start: it took longer than its `timeout`"):
        standoff.run(Pipeline.of(Stuck()), ["a", "b"], workers=1)
