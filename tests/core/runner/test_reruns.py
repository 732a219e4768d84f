import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standoff
from standoff import Cluster, Document
from standoff.runner.options import RunOptions
from standoff.runner.run import Run
from standoff.tasks.running import summarized


def docs(*texts):
    return [Document(text, id=str(number), source="s") for number, text in enumerate(texts)]


@pytest.fixture
def store():
    with standoff.open_store(":memory:") as store:
        yield store


@pytest.fixture
def run(toy, tmp_path, store):
    def run(steps, inputs=None, name="p", **options):
        path = toy(tmp_path / f"{name}.yaml", *steps)
        return standoff.run(path, inputs or docs("one three", "seven"), store=store, **options)

    return run


def test_a_second_run_reuses_everything(run, store, contents):
    steps = ["Words", "Sizes", "Longest"]
    first, before = run(steps), contents(store)
    second = run(steps)
    assert (second.ran, second.reused) == ({}, first.ran)
    assert contents(store) == before
    assert [summary.text for summary in store.summaries()] == ["three"]


def test_an_edit_redoes_that_document_and_keeps_earlier_summaries(run, store):
    run(["Words", "Sizes", "Longest"])
    report = run(["Words", "Sizes", "Longest"], docs("one three", "seventy"))
    assert report.ran == {"Words": 1, "Sizes": 1, "Longest": 1}
    assert [summary.text for summary in store.summaries()] == ["three", "seventy"]


def test_a_changed_step_redoes_its_dependants_only(run, write):
    steps = ["Words", "Listed with: {words: list.txt}", "Sizes", "Long"]
    write("list.txt", "one")
    run(steps)
    write("list.txt", "three")
    assert run(steps).ran == {"Listed": 2, "Long": 2}


def test_a_pipeline_that_loses_its_cluster_steps_loses_their_results(run, store):
    run(["Words", "Sizes", "Longest"])
    run(["Words", "Sizes"])
    assert [layer.layer for layer in store.list_layers() if layer.in_clusters] == []


def test_two_files_of_one_name_keep_their_own_results(toy, store, tmp_path):
    for folder, step in (("a", "Words"), ("b", "Slow")):
        (tmp_path / folder).mkdir()
        standoff.run(toy(tmp_path / folder / "p.yaml", step), docs("one"), store=store)
    assert set(store.document("0").layers) == {"Word", "Slow"}


def test_a_failure_is_recorded_never_cached_and_leaves_no_old_output(run, store):
    run(["Words"])
    for _ in range(2):
        assert len(run(["Words with: {pattern: '('}"]).failures) == 2
    assert (len(store.failures()), store.document("0").layers) == (2, {})
    run(["Words"])
    assert store.failures() == []


def test_an_unreadable_file_is_recorded_until_it_is_mended(run, store, write):
    path = write("in/a.txt", "\0")
    assert run(["Words"], [path.parent]).failures == store.failures() != []
    write("in/a.txt", "text")
    run(["Words"], [path.parent])
    assert store.failures() == []


@pytest.mark.parametrize(
    ("steps", "inputs"),
    [
        (["Words", "Paid with: {extra: 1}"], None),
        (["Words with: {pattern: e}", "Paid"], None),
        (["Words", "Paid"], docs("edited", "too")),
    ],
)
def test_expensive_results_go_only_by_force(run, store, contents, steps, inputs):
    run(["Words", "Paid"])
    before = contents(store)
    assert "--force" in run(steps, inputs).failures[0].cause
    assert contents(store) == before
    assert not run(steps, inputs, force=True).failures
    assert contents(store) != before


def test_forcing_a_step_redoes_it_but_spares_expensive_dependants(run):
    run(["Words", "Sizes", "Long", "Paid"])
    assert run(["Words", "Sizes", "Long", "Paid"], force=["Sizes"]).ran == {"Sizes": 2, "Long": 2}
    assert run(["Words", "Sizes", "Long", "Paid"], force=["Words"]).reused == {"Paid": 2}
    assert run(["Words", "Sizes", "Long", "Paid"], force=["Paid"]).ran == {"Paid": 2}


def test_editing_a_local_file_or_what_it_imports_outdates_its_results(write, store):
    write("settings_of_marks.py", "END = 1")
    source = """
        from settings_of_marks import END
        from standoff import annotator

        @annotator(writes="Mark")
        def marks(doc):
            doc.add("Mark", 0, END)
        """
    write("marks.py", source)
    path, found = write("p.yaml", "steps: [{use: ./marks.py:marks}]"), []
    for name, text in [
        ("", ""),
        ("settings_of_marks.py", "END = 1+1"),
        ("marks.py", source.replace("0", "1")),
    ]:
        if name:
            write(name, text)
        standoff.run(path, docs("abc"), store=store)
        found += store.document("0")["Mark"].texts()
    assert found == ["a", "ab", "b"]


def test_a_document_is_in_many_clusters(toy, store, tmp_path):
    first, second, third = docs("one", "three", "eleven")
    items = [Cluster([first, second], id="a"), Cluster([second, third], id="b")]
    pipeline = standoff.load(toy(tmp_path / "p.yaml", "Words", "Sizes", "Longest"))
    assert [each.text for _, each in summarized(Run(pipeline, items, store))] == ["three", "eleven"]
    shares = [[doc["Word"][0]["share"] for doc in cluster] for cluster in store.clusters()]
    assert shares == [[3 / 8, 5 / 8], [5 / 11, 6 / 11]]
    assert store.count_documents() == 3


def test_a_dry_run_gives_reasons_and_changes_nothing(run, store, contents, toy, tmp_path):
    run(["Words", "Sizes", "Long"])
    before = contents(store)
    pipeline = standoff.load(toy(tmp_path / "p.yaml", "Words", "Sizes with: {extra: 1}", "Long"))
    report = Run(pipeline, docs("one three"), store, RunOptions(dry_run=True)).finish()
    assert list(report.reasons) == [
        ("Sizes", "its parameters changed"),
        ("Long", "what it reads changed"),
    ]
    assert contents(store) == before


pipelines = st.tuples(
    st.sampled_from(["Words", "Words with: {pattern: '\\w\\w'}", "Words with: {pattern: '('}"]),
    st.sampled_from(["", "Listed with: {words: list.txt}"]),
    st.sampled_from(["Sizes", "Sizes with: {extra: 2}", "Sizes when: {kind: a}"]),
    st.sampled_from(["", "Long when: {kind: a}", "Long", "Long rename: {Long: Big}"]),
    st.sampled_from(["", "Longest"]),
).map(lambda steps: list(filter(None, steps)))
corpora = st.lists(
    st.tuples(st.sampled_from(["one three", "seven one", ""]), st.sampled_from("ab")),
    min_size=2,
    max_size=2,
)
states = st.tuples(pipelines, corpora, st.sampled_from(["one", "seven three"]))


@settings(max_examples=20)
@given(st.lists(st.tuples(states, st.sampled_from("pq"), st.integers(1, 3)), max_size=4), states)
def test_after_any_history_results_equal_a_clean_runs(toy, contents, tmp_path_factory, past, last):
    folder = tmp_path_factory.mktemp("history")

    def results(store, state, name="p", interrupt_at=None):
        steps, corpus, listed = state
        (folder / "list.txt").write_text(listed)
        inputs = [
            Document(text, id=str(n), source="s", metadata={"kind": kind})
            for n, (text, kind) in enumerate(corpus)
        ]
        calls = iter(range(interrupt_at - 1 if interrupt_at else 99))

        def progress(_):
            if next(calls, None) is None:
                raise KeyboardInterrupt

        pipeline = standoff.load(toy(folder / f"{name}.yaml", *steps))
        run = Run(pipeline, inputs, store, RunOptions(progress=progress))
        made = [[t.whole().contents() for t in doc.tables.values()] for doc in run.documents()]
        return made, run.report.failures

    with standoff.open_store(":memory:") as used, standoff.open_store(":memory:") as clean:
        for state, name, interrupt_at in past:
            with contextlib.suppress(KeyboardInterrupt):
                results(used, state, name, interrupt_at)
        assert results(used, last) == results(clean, last) == results(used, last)
        if all(name == "p" for _, name, _ in past):
            assert contents(used)[0] == contents(clean)[0]
