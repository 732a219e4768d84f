"""Documents that are in several clusters, or twice in one, or that move between them."""

import pytest

import standoff
from standoff import Cluster, Document
from standoff.runner import batches

STEPS = "Words", "Sizes", "Longest"


def doc(name, text="one three"):
    return Document(text, id=name, source="s")


@pytest.fixture
def store():
    with standoff.open_store(":memory:") as store:
        yield store


def test_a_shared_document_is_processed_once(toy, store, tmp_path):
    items = [Cluster([doc("a"), doc(name)], id=name) for name in "bcd"]
    report = standoff.run(toy(tmp_path / "p.yaml", *STEPS), items, store=store)
    assert report.ran == {"Words": 4, "Sizes": 4, "Longest": 3}
    assert [len(cluster.documents[0]["Word"].column("share")) for cluster in store.clusters()] == [
        2
    ] * 3


def test_a_shared_document_fails_once(toy, store, tmp_path):
    items = [Cluster([doc("a", "raise"), doc(name)], id=name) for name in "bc"]
    report = standoff.run(toy(tmp_path / "p.yaml", "Moody", *STEPS), items, store=store)
    assert [failure.document for failure in report.failures] == ["a"]
    assert [len(cluster) for cluster in store.clusters()] == [1, 1]


def test_forcing_a_step_leaves_every_cluster_its_results(
    toy, store, tmp_path, contents, monkeypatch
):
    monkeypatch.setattr(batches, "BATCH_WEIGHT", 1)
    path = toy(tmp_path / "p.yaml", *STEPS)
    items = [Cluster([doc("a"), doc(name)], id=name) for name in "bc"]
    standoff.run(path, items, store=store)
    before = contents(store)
    assert standoff.run(path, items, store=store, force=["Words"]).ran["Words"] == 3
    assert contents(store) == before


def test_a_document_that_leaves_a_cluster_spares_its_new_results(toy, store, tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_WEIGHT", 1)
    monkeypatch.setattr("standoff.runner.dispatch.Dispatcher._window", lambda _: 5)  # as workers do
    path = toy(tmp_path / "p.yaml", *STEPS)
    standoff.run(path, Cluster([doc("a"), doc("moved")], id="first", source="c"), store=store)
    for gap in range(1, 10):
        between = [Cluster([doc(f"{gap}.{n}")], id=f"{gap}.{n}") for n in range(gap)]
        first, moved = Cluster([doc("a")], id="first", source="c"), doc("moved", f"edit {gap}")
        standoff.run(path, Cluster([doc("a"), moved], id="first", source="c"), store=store)
        standoff.run(path, [first, *between, Cluster([doc("moved")], id="last")], store=store)
        assert "Summary" in next(store.clusters())
