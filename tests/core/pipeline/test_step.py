import re
from threading import Lock
from urllib.parse import quote_plus

import pytest

import standoff
from standoff import Pipeline, SetupError, StandoffError, annotator


@annotator(writes="Mark")
def marks(doc, labels: dict[str, str] = {}, pattern: re.Pattern = re.compile("")):  # noqa: B006
    pass


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"labels": {"a": "x", "b": "y"}}, {"labels": {"b": "y", "a": "x"}}),
        ({"pattern": "a|" * 200 + "b"}, {"pattern": "a|" * 200 + "c"}),
    ],
)
def test_parameters_that_may_act_differently_have_different_keys(first, second):
    assert len({Pipeline.of(marks(**each)).steps[0].identity for each in (first, second)}) == 2


def test_a_set_is_recorded_in_one_order():
    @annotator(writes="Mark")
    def cued(doc, cues: set[str]):
        pass

    assert Pipeline.of(cued(cues=set("gfedcba"))).parameters == {"cued": {"cues": list("abcdefg")}}


@pytest.mark.parametrize("used_before", [False, True])
def test_a_file_that_is_edited_after_loading_is_noticed(toy, write, tmp_path, used_before):
    write("list.txt", "one")
    pipeline = standoff.load(toy(tmp_path / "p.yaml", "Words", "Listed with: {words: list.txt}"))
    if used_before:
        pipeline("one two")
    write("list.txt", "two")
    with standoff.open_store(":memory:") as store, pytest.raises(SetupError, match="Load it again"):
        standoff.run(pipeline, ["one two"], store=store)


@pytest.mark.parametrize("key", ["s3cret\n", "s3cret/+="])
def test_a_secret_is_hidden_as_libraries_print_it(toy, tmp_path, monkeypatch, key):
    monkeypatch.setenv("TOY_KEY", key)
    step = standoff.load(toy(tmp_path / "p.yaml", "Words", "Paid")).steps[1]
    message = step.without_secrets(f"bad header {key.encode()!r} in /?key={quote_plus(key)}")
    assert "s3cret" not in message


def test_two_folders_each_have_their_own_helper(write):
    for end in (1, 2):
        write(f"{end}/helper_of_marks.py", f"END = {end}")
        write(
            f"{end}/marks.py",
            """
            from helper_of_marks import END
            from standoff import annotator

            @annotator(writes="Mark")
            def marks(doc):
                doc.add("Mark", 0, END)
            """,
        )
        pipeline = standoff.load(write(f"{end}/p.yaml", "steps: [{use: ./marks.py:marks}]"))
        assert pipeline("abc")["Mark"].texts() == ["abc"[:end]]


def test_a_step_that_cannot_be_sent_to_a_worker_is_one_message():
    @annotator(writes="Mark")
    def locked(doc, lock=None):
        pass

    with pytest.raises(SetupError, match='step "locked" cannot be sent'):
        standoff.run(Pipeline.of(locked(lock=Lock())), ["a"], workers=1)


def test_an_error_on_import_or_in_setup_has_its_line(toy, write, tmp_path):
    write("bad.py", "import os\nos.nothing")
    with pytest.raises(StandoffError, match=r"cannot be imported.*\(bad.py:2\)"):
        standoff.load(write("p.yaml", "steps: [{use: ./bad.py:A}]"))
    with pytest.raises(SetupError, match=r"no model \(toy_steps.py:"):
        standoff.load(toy(tmp_path / "p.yaml", "Broken"))("a")


def test_an_imported_layer_that_no_document_has_is_pointed_out(toy, tmp_path, caplog):
    doc = standoff.Document("one")
    doc.add("Key/Word", 0, 3)
    standoff.run(toy(tmp_path / "p.yaml", "Words", "Sizes", "Long rename: {Listed: Key/Any}"), doc)
    assert not caplog.text
    mistyped = "Listed with: {words: p.yaml}, rename: {Word: Key/Wrd}"
    standoff.run(toy(tmp_path / "q.yaml", mistyped), doc)
    assert 'reads "Key/Wrd", which no document has. Did you mean "Key/Word"?' in caplog.text
