import pytest
from distributed import Future, LocalCluster

import standoff
from standoff import SetupError
from standoff.runner import remote
from standoff.runner.packed_steps import PackedSteps


@pytest.fixture(scope="module")
def scheduler():
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, silence_logs=50, **options) as cluster:
        yield cluster.scheduler_address


def test_results_equal_a_local_runs_though_a_worker_is_killed(scheduler, toy, write, contents):
    marker = write("list.txt", "three").with_name("killed")
    steps = "Words", "Listed with: {words: list.txt}", "Slow", "Moody", "Sizes", "Long", "Longest"
    path, found = toy(marker.with_name("p.yaml"), *steps), []
    texts = [*(f"one three {number}" for number in range(20)), f"once {marker}", "raise"]
    for address in (scheduler, None):
        with standoff.open_store(":memory:") as store:
            report = standoff.run(path, texts, store=store, scheduler=address)
            found.append((contents(store), report.failures))
        assert marker.exists()
        assert (report.documents, report.clusters) == (21, 1)
    assert found[0] == found[1]


def test_a_worker_needs_none_of_the_users_files(write, tmp_path):
    write("own/list.txt", "b")
    write("own/reading_of_lists.py", "def read(path): return path.read_text()")
    write(
        "own/marks.py",
        """
        from pathlib import Path
        from reading_of_lists import read
        from standoff import annotator

        @annotator(writes="Mark.word")
        def marks(doc, words: Path):
            doc.add("Mark", 0, 1, word=read(words))
        """,
    )
    path = write("own/p.yaml", "steps: [{use: ./marks.py:marks, with: {words: list.txt}}]")
    packed = PackedSteps.of(standoff.load(path).steps, with_files=True, with_secrets=False)
    path.parent.rename(tmp_path / "gone")
    pipeline = standoff.Pipeline(packed.unpack(tmp_path / "worker"), "p")
    assert pipeline("a")["Mark"].column("word") == ("b",)


def test_a_bad_address_is_one_message(toy, tmp_path):
    with pytest.raises(SetupError, match="the Dask scheduler at nonsense://"):
        standoff.run(toy(tmp_path / "p.yaml", "Words"), ["a"], scheduler="nonsense://")


def test_a_run_stops_when_its_last_worker_goes_away(toy, tmp_path, monkeypatch):
    for name in ("SECONDS_WITHOUT_WORKERS", "SECONDS_BETWEEN_CHECKS"):
        monkeypatch.setattr(remote, name, 0.2)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
    with LocalCluster(n_workers=1, threads_per_worker=1, processes=False, **options) as cluster:

        def texts():
            yield from map(str, range(10))
            cluster.sync(cluster.workers[0].close)
            yield from map(str, range(10))

        path = toy(tmp_path / "p.yaml", "Slow")
        with pytest.raises(SetupError, match="it has no workers"):
            standoff.run(path, texts(), scheduler=cluster.scheduler_address)


def test_a_worker_that_dies_just_after_its_result_was_fetched_costs_nothing(
    scheduler, toy, tmp_path, monkeypatch
):
    fetch, lost = Future._result, []

    async def fetch_and_lose(future, raiseit=True):
        result = await fetch(future, raiseit)
        if not lost:
            lost.append(future)
            future._state.lose()
        return result

    monkeypatch.setattr(Future, "_result", fetch_and_lose)
    report = standoff.run(toy(tmp_path / "p.yaml", "Words"), ["a"], scheduler=scheduler)
    assert (len(lost), report.documents, report.failures) == (1, 1, [])


def test_models_and_async_steps_outlive_a_killed_worker(scheduler, toy, write, contents):
    write(
        "sizes.py",
        """
        from standoff import annotator, kept_answer

        @annotator(reads="Quantity", writes="Asked.count", expensive=True)
        async def asked(doc):
            async def send():
                return len(doc["Quantity"])

            doc.add_record("Asked", count=await kept_answer(doc, doc.text, send))
        """,
    )
    steps = "{include: extract}, {use: embedder}, {include: moody.yaml}, {use: ./sizes.py:asked}"
    path, found = write("p.yaml", f"steps: [{steps}]"), []
    toy(path.with_name("moody.yaml"), "Moody")
    texts = ["Ann Lee paid $3m on 4 May 2020.", f"once {path.with_name('killed')}"]
    for address in (scheduler, None):
        with standoff.open_store(":memory:") as store:
            assert standoff.run(path, texts, store=store, scheduler=address).documents == 2
            found.append(contents(store))
        assert path.with_name("killed").exists()
    assert found[0] == found[1]
