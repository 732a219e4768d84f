"""Which stored documents an export gets."""

import json

import pytest

import standoff
from standoff import Cluster, Document, Selection


@pytest.fixture
def store(toy, tmp_path):
    public = Document("one three", id="a", source="s", metadata={"public": True})
    private = Document("seventeen", id="b", source="s")
    clusters = [Cluster([public, private], id=id, source="s") for id in "xy"]
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run(toy(tmp_path / "p.yaml", "Words", "Sizes", "Longest"), clusters, store=store)
        standoff.run(toy(tmp_path / "alone.yaml", "Words"), [public, private], store=store)
        yield store


def test_a_pipeline_with_no_clusters_can_be_exported(store, cli, tmp_path):
    cli("export", "--format=jsonl", "--out=out", "--pipeline=alone")
    (path,) = (tmp_path / "out").iterdir()
    assert [json.loads(line)["id"] for line in path.read_text().splitlines()] == ["a", "b"]


def test_a_filter_holds_for_the_members_of_clusters(store):
    found = list(store.annotated(Selection(pipeline="p", metadata={"public": True})))
    assert [(doc.id, "share" in doc["Word"].features) for doc in found] == [("a", True)] * 2
