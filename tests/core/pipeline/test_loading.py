import contextlib
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import standoff
from standoff import Document, Pipeline, StandoffError
from standoff_nlp import Parser, Tokenizer


def problems(path, **settings):
    with pytest.raises(StandoffError) as raised:
        standoff.load(path, settings)
    return str(raised.value).replace(f"{path.parent}/", "").splitlines()


def test_every_problem_has_its_line_and_a_suggestion(write):
    path = write(
        "news.yaml",
        """
        steps:
          - use: tokeniser
          - use: gazetteer
            name: drugs
            with:
              list: drugs.def
          - use: ner
            wehn: {language: en}
        """,
    )
    assert sorted(problems(path)) == [
        'news.yaml:2: there is no processor "tokeniser". Did you mean "tokenizer"?',
        'news.yaml:6: step "drugs" has no parameter "list". Did you mean "lists"?',
        'news.yaml:8: step 3 has no key "wehn". Did you mean "when"?',
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", 'p.yaml:1: the pipeline needs the key "steps"'),
        ("- use: ner", "p.yaml:1: the pipeline should be a mapping"),
        ("steps: [ner]", "step 1 should be a mapping, such as `use: ...`"),
        ("steps:\n- use: ner\n  use: parser", 'p.yaml:3: found duplicate key "use"'),
        ("steps:\n\t- use: ner", "p.yaml:2: YAML is indented with spaces"),
        ("steps: [{name: a}]", "needs either `use:` or `include:`"),
        ("steps: [{include: p.yaml}]", "includes itself"),
        ("steps: [{include: none.yaml}]", "none.yaml: No such file"),
        ("steps: [{use: ./none.py:A}]", "none.py: No such file"),
        ("steps: [{use: ner}]", 'reads "Token", which no earlier step writes. Add `- use: token'),
        ("steps: [{use: ner}, {use: tokenizer}]", 'Move step "tokenizer" before it'),
        ("steps: [{use: tokenizer}, {use: parser}, {use: sentence-splitter}]", '"parser" does'),
        ("steps: [{use: tokenizer, rename: {Tokn: A}}]", 'to rename. Did you mean "Token"'),
        ("steps: [{use: tokenizer, rename: {Token: Key/Token}}]", "belongs to the input"),
        ("steps: [{use: tokenizer, when: {a: {is: b}}}]", 'has a bad "when"'),
        ("steps: [{include: annotate, with: {nr.model: a}}]", 'Did you mean "ner"'),
        ("steps: !!python/object/apply:os.getcwd []", "p.yaml"),
        ("steps: " + "[" * 5000, "p.yaml:1"),
        (
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "more than the limit",
        ),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_explained(write, text, message):
    assert message in problems(write("p.yaml", text))[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_loads(tmp_path, encoding):
    path = tmp_path / "p.yaml"
    path.write_bytes(
        "steps:\r\n  - use: tokenizer\r\n    when: {language: no}\r\n".encode(encoding)
    )
    assert str(*standoff.load(path).steps[0].conditions) == "language is nb"


PIECES = "steps: use: include: with: when: rename: not: name: - [ ] { } , &a *a ! ? | ' 1 null"
PIECES = [*PIECES.split(), "tokenizer", "annotate", "<<:", "2020-13-45", "\n", "\n  ", "\0"]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(["", "steps:\n- ", "steps:\n- use: tokenizer\n  "]), st.data())
def test_any_file_loads_or_gets_a_message(write, start, data):
    text = start + " ".join(data.draw(st.lists(st.sampled_from(PIECES), max_size=10)))
    with contextlib.suppress(StandoffError):
        assert standoff.load(write("p.yaml", text)).name == "p"


def test_an_include_passes_on_renames_conditions_and_parameters(toy, write, tmp_path):
    toy(tmp_path / "inner.yaml", "Words", "Sizes")
    outer = write(
        "outer.yaml",
        """
        steps:
          - include: inner.yaml
            with: {Sizes.extra: 10}
            rename: {Word: Term}
            when: {year: [2020, 2021]}
        """,
    )
    pipeline = standoff.load(outer)
    assert pipeline(Document("ab", metadata={"year": "2020"}))["Term"].column("size") == (12,)
    assert "Term" not in pipeline("ab")


def test_steps_that_exclude_each_other_write_one_layer(toy, tmp_path):
    steps = "Words when: {kind: code}, with: {pattern: '.'}", "Words when: {kind: {not: code}}"
    pipeline = standoff.load(toy(tmp_path / "p.yaml", *steps))
    assert pipeline(Document("ab", metadata={"kind": "code"}))["Word"].texts() == ["a", "b"]
    assert pipeline("ab")["Word"].texts() == ["ab"]


def test_a_step_whose_writer_is_left_out_fails(toy, tmp_path):
    pipeline = standoff.load(toy(tmp_path / "p.yaml", "Words when: {kind: code}", "Sizes"))
    with pytest.raises(StandoffError, match='step "Sizes": it reads "Word", and `when` leaves'):
        pipeline("ab")


def test_paths_are_read_from_where_they_were_given(toy, write, tmp_path, monkeypatch):
    write("sub/list.txt", "one")
    write("list.txt", "two")
    path = toy(tmp_path / "sub/p.yaml", "Words", "Listed with: {words: list.txt}")
    monkeypatch.chdir(tmp_path)
    assert standoff.load(path)("one two")["Listed"].texts() == ["one"]
    assert standoff.load(path, {"Listed.words": "list.txt"})("one two")["Listed"].texts() == ["two"]


def test_a_secret_cannot_be_written_in_a_file(toy, tmp_path):
    (problem,) = problems(toy(tmp_path / "p.yaml", "Words", "Paid with: {key: hunter2}"))
    assert "TOY_KEY" in problem
    assert "hunter2" not in problem


def test_a_step_that_two_includes_share_runs_once(write):
    path = write("p.yaml", "steps: [{use: tokenizer}, {include: annotate}, {include: annotate}]")
    names = [step.name for step in standoff.load(path).steps]
    assert names == [step.name for step in standoff.load("annotate").steps]


def test_threads_share_a_pipeline():
    annotate, texts = standoff.load("annotate"), [f"Ann sold {n} cars in Oslo." for n in range(40)]
    with ThreadPoolExecutor(4) as threads:
        found = [doc["Entity"].texts() for doc in threads.map(annotate, texts)]
    assert found == [annotate(text)["Entity"].texts() for text in texts]


def test_an_english_step_refuses_other_text():
    with pytest.raises(StandoffError, match='it handles en, and this text is in "fi"'):
        Pipeline.of(Tokenizer, Parser)(Document("Hyvää päivää.", metadata={"language": "fi"}))


def test_an_edit_is_seen_in_a_neighbouring_folder_that_has_no_init_file(write):
    write(
        "step.py",
        """
        from standoff import annotator
        from plain_folder import size

        mark = annotator(writes="A")(lambda doc: doc.add("A", 0, size.SIZE) and None)
        """,
    )
    pipeline = write("p.yaml", "steps: [{use: './step.py:mark'}]")
    found = []
    for size in ("1", "2 + 0"):
        write("plain_folder/size.py", f"SIZE = {size}")
        found += standoff.load(pipeline)("abc")["A"].texts()
    assert found == ["a", "ab"]
