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
