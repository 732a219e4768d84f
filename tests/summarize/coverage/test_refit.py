import json

import pytest

import standoff
from standoff import StandoffError

TOWNS = ["Arden", "Belford", "Corby", "Denham", "Elgin", "Frome", "Goole", "Hythe"]


def report(town):
    return (
        f"A storm flooded the harbour of {town}. Volunteers delivered blankets by boat. "
        "Repairs will cost 12 million euros. Schools stayed open."
    )


def test_a_refit_learns_what_the_references_prefer(cli, write, tmp_path):
    records = (
        {"id": town, "documents": [report(town)], "references": ["Repairs cost 12 million euros."]}
        for town in TOWNS
    )
    clusters = write("clusters.jsonl", "\n".join(map(json.dumps, records)))
    assert "8 clusters" in cli("refit", clusters, "--out", "mine.json").stderr
    settings = {"ngram-weights.weights": tmp_path / "mine.json"}
    assert "storm" in standoff.summarize(report("Ilkley"), sentences=1).text
    assert "Repairs" in standoff.summarize(report("Ilkley"), sentences=1, settings=settings).text


def test_a_refit_needs_references(cli, write, tmp_path):
    done = cli("refit", write("a.txt", report("Arden")), "--out", "mine.json", status=2)
    assert "references" in done.stderr and not (tmp_path / "mine.json").exists()


def test_a_refit_overwrites_nothing_but_weights(cli, write):
    source = write("a.txt", report("Arden"))
    assert "not a weights file" in cli("refit", source, "--out", source, status=2).stderr
    assert source.read_text() == report("Arden")


@pytest.mark.parametrize(
    "content", ["", "[1]", '{"features": {"a": [0]}, "bias": [], "output": []}']
)
def test_a_bad_weights_file_is_named(write, content):
    settings = {"ngram-weights.weights": write("bad.json", content)}
    with pytest.raises(StandoffError, match=r"bad\.json: not a weights file"):
        standoff.summarize(report("Arden"), settings=settings)
