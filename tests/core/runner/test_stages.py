import asyncio
import os
import pickle
import time

import pandas as pd
import pytest

import standoff
from standoff import Cluster, Document, Pipeline, Processor, StandoffError, annotator, count_usage


class Sizes(Processor):
    """Records the size of the batch that each document was in, and the process."""

    layer: str

    @property
    def writes(self):
        return (f"{self.layer}.size", f"{self.layer}.process")

    def process_batch(self, docs):
        for doc in docs:
            doc.add(self.layer, 0, 0, size=len(docs), process=os.getpid())


class PaidSizes(Sizes):
    expensive = True
    batch_size = 2


@annotator(writes="Length.value")
async def length(doc):
    await asyncio.sleep(0.01 / len(doc.text))
    count_usage(characters=len(doc.text))
    doc.add("Length", 0, 0, value=len(doc.text))


def test_an_expensive_step_does_not_shrink_the_batches_before_it():
    docs = Pipeline.of(Sizes(layer="Cheap"), PaidSizes(layer="Paid")).pipe(
        "abcde"[:n] for n in range(5)
    )
    sizes = [(doc["Cheap"][0]["size"], doc["Paid"][0]["size"]) for doc in docs]
    assert sizes == [(5, 2), (5, 2), (5, 2), (5, 2), (5, 1)]


def test_a_worker_limit_holds_for_its_own_step_alone(tmp_path):
    def meet(doc):
        """Wait until a second process is in this step too."""
        (tmp_path / str(os.getpid())).touch()
        while len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.01)

    def note(doc):
        doc.add("Limited", 0, 0, process=os.getpid())

    free = annotator(writes="Free", timeout=60)(meet)
    limited = annotator(writes="Limited.process", max_workers=1)(note)
    docs = Pipeline.of(free, limited).pipe(["a" * 100_000] * 4, workers=2)
    assert len({doc["Limited"][0]["process"] for doc in docs}) == 1


def test_an_async_step_keeps_order_fails_documents_singly_and_counts_usage():
    report = standoff.run(Pipeline.of(length), ["a", "", "abc"])
    assert [(each.document, each.cause[:12]) for each in report.failures] == [("2", "ZeroDivision")]
    assert report.usage["length"] == {"characters": 4}
    assert [d["Length"][0]["value"] for d in Pipeline.of(length).pipe(["a", "abc"])] == [1, 3]


def test_an_async_step_runs_inside_a_callers_event_loop():
    async def notebook_cell():
        return Pipeline.of(length)("abc")

    assert asyncio.run(notebook_cell())["Length"][0]["value"] == 3


def test_an_async_step_obeys_its_timeout():
    async def stuck(doc):
        await asyncio.sleep(60)

    with pytest.raises(StandoffError, match=r"`timeout` of 0\.01 s"):
        Pipeline.of(annotator(writes="A", timeout=0.01)(stuck))("a")


def test_a_cluster_step_may_be_async():
    async def size(cluster):
        cluster.add_record("Size", value=len(cluster))

    cluster = Pipeline.of(annotator(writes="Size.value")(size))(Cluster([Document("a")]))
    assert cluster.records("Size")[0]["value"] == 1


@pytest.mark.parametrize(
    ("texts", "ids"),
    [
        (["a", "a", Document("b", id="own")], ["1", "2", "own"]),
        ({"x": "a", 7: "a"}, ["x", "7"]),
        (pd.Series(["a", "b"], index=[5, 5]), ["5", "5"]),
    ],
)
def test_pipe_keeps_keys_as_ids(texts, ids):
    assert [doc.id for doc in Pipeline.of(Sizes(layer="A")).pipe(texts)] == ids


def test_pipe_is_lazy():
    endless = iter(lambda: "word " * 1000, None)
    assert next(Pipeline.of(Sizes(layer="A")).pipe(endless)).id == "1"


def test_pipe_names_what_failed_after_yielding_the_rest():
    docs = Pipeline.of(Sizes(layer="A")).pipe(pd.Series(["a", None, "b"]))
    assert [next(docs).id, next(docs).id] == ["0", "2"]
    with pytest.raises(StandoffError, match=r'document "1".*not a text'):
        next(docs)


def test_a_pipeline_that_has_run_can_be_pickled():
    annotate = standoff.load("annotate")
    before = annotate("Ann left Oslo.").to_json()
    assert len(pickled := pickle.dumps(annotate)) < 20_000
    assert pickle.loads(pickled)("Ann left Oslo.").to_json() == before


def test_an_async_step_calls_an_async_pipeline_only_through_a_thread():
    async def mark(doc):
        doc.add("A", 0, 1)

    async def directly(doc):
        inner(doc.text)

    async def through_a_thread(doc):
        doc.add("B", 0, len((await asyncio.to_thread(inner, doc.text))["A"]))

    inner = Pipeline.of(annotator(writes="A")(mark))
    with pytest.raises(StandoffError, match="to_thread"):
        Pipeline.of(annotator(writes="B")(directly))("ab")
    assert Pipeline.of(annotator(writes="B")(through_a_thread))("ab")["B"].texts() == ["a"]
