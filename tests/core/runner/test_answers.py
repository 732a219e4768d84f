import asyncio
import sys
import threading

import pytest

import standoff
from standoff import Document, Pipeline, SetupError, StandoffError, annotator, kept_answer


def asking(layer, send, **declarations):
    """Make a step, named after its layer, whose request is the document's text."""

    async def step(doc):
        doc.add_record(layer, value=await kept_answer(doc, doc.text, send))

    step.__name__ = layer
    return annotator(writes=f"{layer}.value", **declarations)(step)


def test_two_processors_that_make_one_request_each_get_their_own_answer():
    french = asking("French", lambda: asyncio.sleep(0, "oui"))
    german = asking("German", lambda: asyncio.sleep(0, "ja"))
    with standoff.open_store(":memory:") as store:
        standoff.run(Pipeline.of(french, german), [Document("yes", id="a")], store=store)
        [doc] = store.documents()
    assert [doc.records(layer)[0]["value"] for layer in ("French", "German")] == ["oui", "ja"]


def test_a_shared_request_outlives_the_document_that_sent_it():
    sent, answered = [], asyncio.Event()

    async def send():
        sent.append(1)
        return await answered.wait()

    @annotator(writes="Answer.value")
    async def ask(doc):
        asked = kept_answer(doc, "shared", send)
        if doc.text == "impatient":
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(asked, 0.01)
            answered.set()
        else:
            doc.add_record("Answer", value=await asked)

    _, patient = Pipeline.of(ask).pipe(["impatient", "patient"])
    assert (patient.records("Answer")[0]["value"], sent) == (True, [1])


def test_a_run_that_stops_starts_no_more_calls():
    started, before, waiting = [], set(threading.enumerate()), asyncio.Event()

    @annotator(writes="Answer")
    async def ask(doc):
        if doc.text.startswith("first"):
            await waiting.wait()
            raise SetupError("the key is wrong")
        started.append(doc.text)
        if len(started) == 2:
            waiting.set()
        await asyncio.sleep(60 if len(started) <= 2 else 0)

    with pytest.raises(SetupError):
        standoff.run(Pipeline.of(ask), ["first" * 20_000, "b", "c"])
    for thread in set(threading.enumerate()) - before:
        if not thread.daemon:
            thread.join()
    assert started == ["b", "c"]


def test_documents_that_failed_are_tried_together_again():
    barrier, is_down = asyncio.Barrier(2), [True]

    @annotator(writes="Answer", expensive=True, timeout=2)
    async def ask(doc):
        if is_down:
            raise StandoffError("the server is down")
        await barrier.wait()

    docs, pipeline = [Document("a", id="a"), Document("b", id="b")], Pipeline.of(ask)
    with standoff.open_store(":memory:") as store:
        assert len(standoff.run(pipeline, docs, store=store).failures) == 2
        is_down.clear()
        assert standoff.run(pipeline, docs, store=store).failures == []


def test_a_request_that_exits_fails_its_document_alone():
    async def send():
        sys.exit("no credit")

    report = standoff.run(Pipeline.of(asking("Answer", send)), ["a"])
    assert "no credit" in report.failures[0].cause
