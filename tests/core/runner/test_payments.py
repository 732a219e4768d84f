"""An expensive step is never called twice for the same content."""

import pickle
from pathlib import Path

import pytest

import standoff
from standoff import ClusterProcessor, Document, Pipeline, Processor, Selection, annotator

CALLS = []


@annotator(writes="Word")
def words(doc, end=1, unused=0):
    doc.add("Word", 0, end)


class Ask(Processor):
    reads = ("Word",)
    writes = ("Reply.prompt",)
    expensive = True
    operational = ("device",)
    batch_size = 8
    prompt: str = "A"
    concurrency: int = 1
    device: str = "cpu"
    cache: Path | None = None

    def process_batch(self, docs):
        CALLS.extend(doc.text for doc in docs)
        for doc in docs:
            assert doc.text != "raise"
            doc.add("Reply", 0, 1, prompt=self.prompt)
            if self.cache:
                (self.cache / doc.text).write_text("kept")
        return {doc: "refused" for doc in docs if doc.text == "bad"}


class AskAll(ClusterProcessor):
    reads = ("Word",)
    writes = ("Verdict.prompt", "Mark")
    expensive = True
    prompt: str = "A"

    def process(self, cluster):
        CALLS.append("cluster")
        cluster.add_record("Verdict", prompt=self.prompt)
        cluster.documents[1].add("Mark", 0, 1)


@pytest.fixture
def store(tmp_path):
    CALLS.clear()
    with standoff.open_store(tmp_path / "s.db") as store:
        yield store


@pytest.fixture
def run(store):
    def run(step, *texts, first=None, **options):
        docs = [Document(text, id=str(n), source="s") for n, text in enumerate(texts or ["one"])]
        pipeline = Pipeline.of(first or words(), step, name="p")
        return standoff.run(pipeline, docs, store=store, **options)

    return run


def test_going_back_to_an_earlier_prompt_is_free(run, store):
    run(Ask())
    assert "--force" in run(Ask(prompt="B")).failures[0].cause
    run(Ask(prompt="B"), force=True)
    assert run(Ask()).reused == {"words": 1, "Ask": 1}
    assert (CALLS, store.document("0")["Reply"].column("prompt")) == (["one"] * 2, ("A",))
    assert store.prune().paid_results == 1
    assert not +run(Ask()).ran and run(Ask(prompt="B")).failures


def test_a_cluster_step_is_paid_once_too(run, store):
    for prompt, force in (("A", False), ("B", True), ("A", False)):
        assert not run(AskAll(prompt=prompt), "one", "two", force=force).failures
    (cluster,) = store.clusters()
    assert (CALLS, cluster.records("Verdict").column("prompt")) == (["cluster"] * 2, ("A",))
    assert [len(doc["Mark"]) for doc in cluster] == [0, 1]


def test_copies_are_free_within_a_batch_across_batches_and_across_runs(run):
    run(Ask(), "one", "one", *"abcdefgh", "one")
    run(Ask(), "one", "one", *"abcdefgh", "one", "a")
    assert "".join(CALLS) == "oneabcdefgh"


def test_only_what_it_reads_counts(run, tmp_path):
    (tmp_path / "cache").mkdir()
    run(Ask(cache=tmp_path / "cache"))
    for step in (Ask(cache=tmp_path / "cache"), Ask(concurrency=8), Ask(device="cuda")):
        assert not run(step, first=words(unused=step.concurrency), language="en").failures
    assert CALLS == ["one"]
    assert run(Ask(), first=words(end=2)).failures


def test_an_edit_by_another_pipeline_keeps_what_was_paid(run, store):
    run(Ask())
    standoff.run(Pipeline.of(words()), [Document("edited", id="0", source="s")], store=store)
    assert run(Ask(), "edited").failures and not run(Ask()).failures
    assert CALLS == ["one"]


def test_a_batch_fails_some_documents_and_keeps_the_rest(run):
    report = run(Ask(), *"abcdefg", "bad")
    assert (len(CALLS), report.documents, report.failures[0].cause) == (8, 7, "refused")


def test_a_batch_that_raises_is_not_paid_twice_and_its_documents_go_alone_next_time(run):
    assert (len(run(Ask(), *"abcdefg", "raise").failures), len(CALLS)) == (8, 8)
    assert run(Ask(), *"abcdefg", "raise").documents == 7


@pytest.mark.parametrize("paid", [Ask(), AskAll()])
@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_a_run_that_stops_in_a_later_step_keeps_what_it_paid_for(store, paid, error):
    class Later(ClusterProcessor if isinstance(paid, AskAll) else Processor):
        writes = ("Later",)

        def setup(self):
            raise error

    with pytest.raises((standoff.SetupError, KeyboardInterrupt)):
        standoff.run(Pipeline.of(words(), paid, Later(), name="p"), ["one", "two"], store=store)
    calls = CALLS.copy()
    report = standoff.run(Pipeline.of(words(), paid, name="p"), ["one", "two"], store=store)
    assert calls and calls == CALLS and not report.failures
    assert store.prune().paid_results == 0


def test_answers_are_kept_by_request_and_go_with_their_document(run, store):
    answers, doc = store.ledger.answers, Document("one", id="0", source="s")
    pickle.loads(pickle.dumps(answers)).put(doc, "step", "request", {"said": "Zebediah"})
    run(Ask())
    assert answers.get(doc, "step", ["request", "other"]) == {"request": {"said": "Zebediah"}}
    assert store.prune(dry_run=True).answers == 1
    store.remove(Selection("0"))
    assert b"Zebediah" not in store.database.path.read_bytes()
    assert answers.get(doc, "step", ["request"]) == {}
