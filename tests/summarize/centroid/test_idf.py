import json

import standoff
from standoff import Cluster, Document
from standoff_text import general_idfs

TEXTS = ["The harbour flooded.", "The harbour reopened.", "Harbours silt up."]


def idfs(source):
    pipeline = standoff.load("summarize-centroid", {"tfidf.idf": source})
    cluster = pipeline(Cluster(map(Document, TEXTS)))
    return {record["term"]: record["idf"] for record in cluster.records("Term")}


def test_rarer_words_have_higher_global_idfs():
    common, rare, unknown = general_idfs(["year", "harbour", "qzxv"], "en")
    assert 0 < common < rare < unknown


def test_a_term_in_every_document_has_a_low_local_idf():
    local = idfs("local")
    assert 0 < local["harbour"] < local["flood"] / 5


def test_a_table_built_from_a_store_gives_that_stores_idfs(cli, tmp_path):
    with standoff.open_store(tmp_path / "standoff.db") as store:
        standoff.run("summarize-lead", TEXTS, store=store)
    cli("idf", "--out", "idf.json")
    table = json.loads((tmp_path / "idf.json").read_text())
    assert (table["documents"], table["frequencies"]["harbour"]) == (3, 3)
    assert idfs(tmp_path / "idf.json") == idfs("local")
    assert "holds something else" in cli("idf", "--out", "standoff.db", status=2).stderr
