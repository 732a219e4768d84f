import socket

import pytest

import standoff
from standoff import Document, SetupError


def test_a_rejected_key_stops_a_long_document_at_once(server, pipeline_file):
    server.reply = lambda _: (401, {}, {"error": {"message": "no"}})
    text = " ".join(f"On day {day} she took aspirin {day} mg." for day in range(120))
    with pytest.raises(SetupError):
        standoff.load(pipeline_file(chunk_size=100, concurrency=2))(text)
    assert len(server.requests) < 10


def test_a_key_is_hidden_even_where_a_message_is_cut(server, pipeline_file, monkeypatch):
    monkeypatch.setenv("STANDOFF_LLM_KEY", key := "sk-" + "1234567890" * 4)
    server.reply = lambda _: (400, {}, {"error": {"message": "x" * 270 + key}})
    [failure] = standoff.run(pipeline_file(), ["aspirin"]).failures
    assert "x***" in failure.cause


def test_settings_for_openai_go_to_no_other_server(server, pipeline_file, monkeypatch):
    for name in ("ORG_ID", "PROJECT_ID", "ADMIN_KEY"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Gateway: private\nauthorization: private")
    monkeypatch.setenv("STANDOFF_LLM_KEY", "own")
    standoff.load(pipeline_file())("aspirin")
    [(_, headers)] = server.requests
    assert "private" not in str(headers)
    assert headers["Authorization"] == "Bearer own"


def test_an_answer_that_no_feature_can_hold_is_not_kept(server, pipeline_file):
    pipeline = pipeline_file(fields={"age": {"type": "number"}})
    with standoff.open_store(":memory:") as store:
        for answer, failures in [('{"age": NaN}', 1), ('{"age": 3}', 0)]:
            server.reply = lambda _, answer=answer: server.completion(answer)
            report = standoff.run(pipeline, [Document("Ann", id="a")], store=store)
            assert len(report.failures) == failures
    assert len(server.requests) == 2


@pytest.mark.parametrize("content", ['{"age": 3.0}', '```json\n{"age": 3}\n```\n'])
def test_a_right_answer_in_another_spelling_is_not_thrown_away(server, pipeline_file, content):
    server.reply = lambda _: server.completion(content)
    doc = standoff.load(pipeline_file(fields={"age": {"type": "integer"}}))("Ann is three.")
    assert repr(doc["Category"][0]["age"]) == "3"


def test_a_server_that_answers_only_in_prose_is_not_paid_for_every_document(server, pipeline_file):
    server.reply = lambda _: server.completion("I found aspirin.")
    with pytest.raises(SetupError, match="structured output"):
        standoff.run(pipeline_file(concurrency=2), list(map(str, range(100))))
    assert len(server.requests) < 30


def test_documents_that_the_model_declines_do_not_stop_the_rest(server, pipeline_file):
    declined = server.completion("I cannot help with that.")
    server.reply = lambda text: declined if text.isdigit() else server.quote_drugs(text)
    report = standoff.run(pipeline_file(concurrency=1), [*map(str, range(25)), "aspirin"])
    assert len(report.failures) == 25
    assert "aspirin" in server.texts


def test_a_choice_may_be_written_as_a_number(server, pipeline_file):
    server.reply = lambda _: server.completion({"stars": 3})
    examples = [{"text": "Awful.", "values": {"stars": 1}}]
    doc = standoff.load(pipeline_file(fields={"stars": [1, 2, 3]}, examples=examples))("Lovely.")
    assert doc["Category"][0]["stars"] == "3"


def test_settings_that_cannot_change_a_whole_answer_cost_nothing(server, pipeline_file):
    options = {"seed": 1, "top_p": 0.5, "max_completion_tokens": 10}
    with standoff.open_store(":memory:") as store:
        standoff.run(pipeline_file(options=options), ["aspirin"], store=store)
        stated = pipeline_file(options=options, temperature=0)
        assert standoff.run(stated, ["aspirin"], store=store).failures == []
        options = dict(reversed(options.items())) | {"max_completion_tokens": 99}
        again = pipeline_file(options=options, temperature=0)
        assert standoff.run(again, ["aspirin"], store=store, force=True).failures == []
    assert len(server.requests) == 1


def test_a_server_on_this_machine_is_not_reached_through_a_proxy(
    server, pipeline_file, monkeypatch
):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert standoff.load(pipeline_file())("aspirin")["Extraction"]


@pytest.mark.parametrize("key", ["sk-one\nsk-two", "“sk-quoted”"])
def test_a_key_that_no_header_can_hold_is_named_and_not_shown(pipeline_file, monkeypatch, key):
    monkeypatch.setenv("STANDOFF_LLM_KEY", key)
    with pytest.raises(SetupError, match="STANDOFF_LLM_KEY") as raised:
        standoff.run(pipeline_file(), ["aspirin"])
    assert "sk-" not in str(raised.value)
