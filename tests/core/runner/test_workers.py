import pytest

import standoff


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("raise", "ValueError: as asked (toy_steps.py:"),
        ("exit", "SystemExit: 3"),
        ("hoard", "MemoryError"),
        ("kill", "its process crashed"),
        ("hang", "longer than its `timeout` of 3 s"),
    ],
)
def test_a_bad_plugin_costs_only_its_document(cli, toy, write, tmp_path, text, cause):
    for number, each in enumerate(["a", "b", text, "d", "e"], 1):
        write(f"in/{number}.txt", each)
    workers = [] if text == "kill" else ["--workers", 2]  # the default protects too
    done = cli("run", toy(tmp_path / "p.yaml", "Words", "Moody"), "in", *workers, status=1)
    assert '3.txt: step "Moody": ' in done.stderr
    assert cause in done.stderr
    assert "chatter" not in done.stdout
    with standoff.open_store(tmp_path / "standoff.db") as store:
        assert ["Mood" in doc for doc in store.documents()] == [True, True, False, True, True]
        assert [failure.document for failure in store.failures()] == ["3.txt"]


def test_a_crash_spares_the_other_batches_in_flight(toy, tmp_path):
    texts = [f"{'kill' if number in (2, 9) else 'fine'} {number}" for number in range(12)]
    report = standoff.run(toy(tmp_path / "p.yaml", "Slow", "Moody"), texts, workers=2)
    assert [failure.document for failure in report.failures] == ["3", "10"]
    assert report.ran == {"Slow": 12, "Moody": 10}


@pytest.mark.parametrize("pipeline", ["annotate", "summarize"])
def test_results_do_not_depend_on_the_workers(root, contents, pipeline):
    found = []
    for workers in (0, 1, 2):
        with standoff.open_store(":memory:") as store:
            report = standoff.run(pipeline, root / "examples/news", store=store, workers=workers)
            found.append(contents(store))
        assert (report.documents, report.failures) == (5, [])
    assert found[0] == found[1] == found[2]


def test_a_failure_of_setup_in_a_worker_is_one_message(cli, toy, write, tmp_path):
    done = cli("run", toy(tmp_path / "p.yaml", "Broken"), write("a.txt", "a"), status=2)
    assert done.stderr.count("no model") == 1
