import pickle
import socket
import subprocess
import threading
import time

import pytest

import standoff
from standoff import Document, SetupError, StandoffError
from standoff.runner.options import RunOptions
from standoff.runner.run import Run
from standoff.testing import check_processor

NOTE = "She takes aspirin 75 mg. It rained. He takes warfarin."
SENTENCES = ({"use": "tokenizer"}, {"use": "sentence-splitter"})


@pytest.fixture
def store(tmp_path):
    with standoff.open_store(tmp_path / "test.db") as store:
        yield store


def notes(*texts):
    return [Document(text, id=str(n), source="notes") for n, text in enumerate(texts)]


def extractions(doc):
    return [(each.text, each["dose"]) for each in doc["Extraction"]]


def test_quotations_become_annotations_and_inventions_are_kept_apart(server, pipeline_file):
    entries = [("ASPIRIN", "75 mg"), ("ASPIRIN", "75 mg"), ("insulin", None)]
    answer = {"extractions": [{"label": "drug", "text": t, "dose": d} for t, d in entries]}
    server.reply = lambda _: server.completion(answer)
    doc = standoff.load(pipeline_file())(NOTE)
    assert [(each.text, each.features) for each in doc["Extraction"]] == [
        ("aspirin", {"label": "drug", "dose": "75 mg", "match": "normalized"})
    ]
    assert [each["text"] for each in doc.records("Ungrounded")] == ["insulin"]
    assert standoff.run(pipeline_file(), NOTE).usage["llm"]["ungrounded_quotations"] == 1


def test_the_request_has_the_prompt_the_examples_and_a_strict_schema(server, pipeline_file):
    example = {"text": "Give heparin.", "extractions": [{"label": "drug", "text": "heparin"}]}
    standoff.load(pipeline_file(examples=[example], options={"seed": 1}))(NOTE)
    [(request, _)] = server.requests
    assert [each["role"] for each in request["messages"]] == ["system", "user", "assistant", "user"]
    assert request["messages"][0]["content"].startswith("Find drugs.")
    assert '"dose": null' in request["messages"][2]["content"]
    entry = request["response_format"]["json_schema"]["schema"]["properties"]["extractions"]
    assert entry["items"]["required"] == ["label", "text", "dose"]
    assert (request["model"], request["temperature"], request["seed"]) == ("m", 0, 1)


def test_a_long_text_goes_in_whole_sentences_with_true_offsets(server, pipeline_file):
    text = " ".join(f"On day {day} she took aspirin {day} mg." for day in range(40))
    doc = standoff.load(pipeline_file(chunk_size=100))(text)
    assert all(len(chunk) <= 100 and chunk.endswith("mg.") for chunk in server.texts)
    assert extractions(doc) == [("aspirin", f"{day} mg") for day in range(40)]
    assert all(text.startswith(each["dose"], each.end + 1) for each in doc["Extraction"])


def test_a_pattern_limits_what_is_sent(server, pipeline_file):
    path = pipeline_file(*SENTENCES, over="Sentence", where="Token[text=takes]")
    assert extractions(standoff.load(path)(NOTE)) == [("aspirin", "75 mg"), ("warfarin", None)]
    assert sorted(server.texts) == ["He takes warfarin.", "She takes aspirin 75 mg."]


def test_fields_are_filled_on_a_layers_spans(server, pipeline_file):
    server.reply = lambda text: server.completion({"medical": "takes" in text.split("target>")[1]})
    path = pipeline_file(*SENTENCES, over="Sentence", fields={"medical": {"type": "boolean"}})
    assert list(standoff.load(path)(NOTE)["Sentence"].column("medical")) == [True, False, True]
    assert "75 mg. <target>It rained.</target> He" in "".join(server.texts)


def test_a_whole_document_is_labelled(server, pipeline_file):
    server.reply = lambda _: server.completion({"label": "clinical"})
    [category] = standoff.load(pipeline_file(fields={"label": ["clinical", "legal"]}))(NOTE)[
        "Category"
    ]
    assert (category.text, category["label"]) == (NOTE, "clinical")


def test_a_blank_document_costs_nothing(server, pipeline_file):
    assert extractions(standoff.load(pipeline_file())(" \n")) == []
    assert server.texts == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"extractions": []}, "length"), "cut off"),
        ((None, "content_filter"), "refused"),
        (("I found aspirin",), "not JSON"),
        ((None,), "not JSON"),
        (({},), "no list"),
        (({"extractions": [{"label": "dog", "text": "a"}]},), "not one of the labels"),
        (({"extractions": [{"label": "drug", "text": "a", "dose": 5}]},), "no value of dose"),
    ],
)
def test_a_bad_answer_fails_its_document_alone_and_is_not_kept(
    server, pipeline_file, store, arguments, message
):
    server.reply = lambda t: server.completion(*arguments) if t == NOTE else server.quote_drugs(t)
    report = standoff.run(pipeline_file(), notes("heparin", NOTE), store=store)
    assert [(each.document, message in each.cause) for each in report.failures] == [("1", True)]
    server.reply, server.texts[:] = server.quote_drugs, []
    assert standoff.run(pipeline_file(), notes("heparin", NOTE), store=store).failures == []
    assert server.texts == [NOTE]


def test_nothing_is_paid_for_twice(server, pipeline_file, store):
    texts = [f"aspirin {dose} mg" for dose in range(20)] * 2
    report = standoff.run(pipeline_file(), notes(*texts), store=store)
    assert report.usage["llm"] == {"requests": 20, "input_tokens": 2000, "output_tokens": 200}
    standoff.run(pipeline_file(concurrency=2, max_tokens=99), notes(*texts), store=store)
    standoff.run(pipeline_file(), texts, store=store)
    assert len(server.texts) == 20
    standoff.run(pipeline_file(prompt="Other."), notes(*texts), store=store, force=True)
    assert standoff.run(pipeline_file(), notes(*texts), store=store).failures == []
    assert len(server.texts) == 40
    standoff.run(pipeline_file(), notes(texts[0]), store=store, force="llm")
    assert len(server.texts) == 41


def test_a_chunk_that_was_answered_outlives_the_failure_of_another(server, pipeline_file, store):
    text = "She takes aspirin daily, " + "and so on " * 6 + "for ever. He takes warfarin as well."
    server.reply = lambda t: (500, {}, {}) if "warfarin" in t else server.quote_drugs(t)
    assert "500" in standoff.run(pipeline_file(chunk_size=100), text, store=store).failures[0].cause
    server.reply, server.texts[:] = server.quote_drugs, []
    standoff.run(pipeline_file(chunk_size=100), text, store=store)
    assert server.texts == ["He takes warfarin as well."]
    assert store.query("Extraction").count() == 2


def test_eight_requests_are_in_flight(server, pipeline_file):
    together, active, most = threading.Barrier(8, timeout=20), set(), []

    def reply(text):
        active.add(text)
        most.append(len(active))
        together.wait()
        active.remove(text)
        return server.quote_drugs(text)

    server.reply = reply
    assert len(list(standoff.load(pipeline_file()).pipe(map(str, range(32))))) == 32
    assert max(most) == 8


def test_a_rate_limit_is_waited_out(server, pipeline_file):
    times = []

    def reply(text):
        times.append(time.monotonic())
        return (429, {"Retry-After": "1"}, {}) if len(times) == 1 else server.quote_drugs(text)

    server.reply = reply
    assert len(standoff.load(pipeline_file(retries=1))(NOTE)["Extraction"]) == 2
    assert times[1] - times[0] >= 0.99


def test_a_time_out_is_a_failure(server, pipeline_file):
    server.reply = lambda _: time.sleep(2)
    with pytest.raises(StandoffError, match="request_timeout"):
        standoff.load(pipeline_file(request_timeout=0.1))(NOTE)


def test_a_kill_loses_no_answer_that_arrived(server, pipeline_file, program, cli, write, tmp_path):
    write("notes.jsonl", "\n".join(f'{{"id": {n}, "text": "aspirin {n} mg"}}' for n in range(6)))
    last, killed = threading.Event(), threading.Event()

    def reply(text):
        if len(server.texts) == 4:  # one at a time, so three answers have arrived
            last.set()
            killed.wait(60)
        return server.quote_drugs(text)

    server.reply, arguments = reply, ["run", pipeline_file(concurrency=1), "notes.jsonl"]
    with subprocess.Popen([program, *arguments], cwd=tmp_path, stderr=subprocess.DEVNULL) as run:
        assert last.wait(60)
        run.kill()
    killed.set()
    assert "requests 3," in cli(*arguments, "--dry-run").stderr
    assert 'Usage of step "llm": requests 3, input tokens 300' in cli(*arguments).stderr
    assert len(server.texts) == 7


def test_a_dry_run_counts_the_requests_that_a_pattern_leaves(server, pipeline_file, store):
    pipeline = standoff.load(pipeline_file(*SENTENCES, over="Sentence", where="Token[text=takes]"))
    report = Run(pipeline, notes(NOTE, NOTE, "No."), store, RunOptions(dry_run=True)).finish()
    assert report.usage["llm"]["requests"] == 2
    assert report.usage["llm"]["input_tokens"] > 100
    assert (server.texts, store.count_documents()) == ([], 0)


def test_only_its_own_key_is_sent_and_it_is_never_shown(server, pipeline_file, monkeypatch, store):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    standoff.load(pipeline_file())(NOTE)
    monkeypatch.setenv("STANDOFF_LLM_KEY", "swordfish")
    server.reply = lambda _: (401, {}, {"error": {"message": "Bad key: swordfish"}})
    with pytest.raises(SetupError, match=r"Bad key: \*\*\*.*STANDOFF_LLM_KEY"):
        standoff.run(pipeline_file(), NOTE, store=store)
    sent = [headers["Authorization"] for _, headers in server.requests]
    assert sent == ["Bearer none", "Bearer swordfish"]
    assert b"swordfish" not in pickle.dumps(standoff.load(pipeline_file()))


def test_a_server_that_is_down_stops_the_run_with_one_message(pipeline_file):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        path = pipeline_file(url=f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        with pytest.raises(SetupError, match="cannot be reached"):
            standoff.run(path, list(map(str, range(100))))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"url": "localhost:8080"}, "whole address"),
        ({"url": "http://me:secret@127.0.0.1/v1"}, "no password"),
        ({"options": {"stream": True}}, '"stream"'),
        ({"labels": {}}, "either `labels`"),
        ({"labels": {"drug": ["text"]}}, 'has "text" already'),
        ({"examples": [{"text": "a", "extractions": [{"label": "x", "text": "a"}]}]}, "example"),
    ],
)
def test_a_mistake_is_found_before_anything_is_sent(pipeline_file, given, message):
    with pytest.raises(StandoffError, match=message):
        standoff.load(pipeline_file(**given))


def test_workers_run_the_steps_around_it(server, pipeline_file, store):
    path = pipeline_file(*SENTENCES, over="Sentence")
    texts = [f"{NOTE} Day {day}." for day in range(20)]
    assert standoff.run(path, notes(*texts), store=store, workers=1).failures == []
    assert [len(doc["Extraction"]) for doc in store.documents()] == [2] * 20


def test_it_keeps_the_contract(pipeline_file):
    assert check_processor(standoff.load(pipeline_file()).steps[0].processor, [NOTE]) is None
