import shutil
import sqlite3
from contextlib import closing

import pytest

import standoff
from standoff import Cluster, Document, Selection
from standoff_storage.tables.pieces import PIECE


@pytest.fixture(scope="module")
def path(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("views")
    first = Document("🚀 pick it up", id="a", metadata={"date": "2024-03-09", "draft": True})
    first.layer('Key/"; DROP').add_fragments([(2, 6), (10, 12)], text="mine", Start=1)
    second = Document("lengthy", id="b", metadata={"date": "2025-01-01T10:00", "year": 2025})
    second.add('Key/"; DROP', 0, 3, other=[1])
    steps = "Words", "Sizes", "Longest", "Long rename: {Long: Documents}"
    with standoff.open_store(folder / "s.db") as store:
        standoff.run(toy(folder / "p.yaml", *steps), [first, second], store=store)
    return folder / "s.db"


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def test_a_layer_has_its_text_and_the_features_of_every_step(path):
    assert sql(path, "SELECT document, start, end, text, size FROM Word") == [
        ("a", 2, 6, "pick", 4),
        ("a", 7, 9, "it", 2),
        ("a", 10, 12, "up", 2),
        ("b", 0, 7, "lengthy", 7),
    ]


def test_a_clusters_features_join_their_layer(path):
    query = "SELECT pipeline, text FROM Word JOIN cluster_Word USING (document, source, ordinal)"
    assert sql(path, f"{query} WHERE share > 0.4") == [("p", "lengthy")]


def test_awkward_names_and_fragments_survive(path):
    assert sql(path, 'SELECT text, text_2, Start_2, other FROM "Key/""; DROP"') == [
        ("pick up", "mine", 1, None),
        ("len", None, None, "[1]"),
    ]
    assert sql(path, "SELECT view FROM layers WHERE layer = 'Documents'") == [("Documents_2",)]


def test_summaries_and_members_have_views(path):
    assert sql(path, "SELECT summary_id, summary FROM summaries") == [(1, "lengthy")]
    assert sql(path, "SELECT document, start, end FROM summary_sentences") == [("b", 0, 7)]
    assert sql(path, "SELECT position, document FROM cluster_members") == [(0, "a"), (1, "b")]


@pytest.mark.parametrize(
    ("filters", "ids"),
    [
        ({"since": "2024-04"}, "b"),
        ({"until": "2024"}, "a"),
        ({"since": "2024-03-09", "until": "2025-01-01"}, "ab"),
        ({"metadata": {"year": "2025"}}, "b"),
        ({"metadata": {"draft": True}}, "a"),
        ({"documents": "b", "clusters": "inputs"}, "b"),
        ({"clusters": ["other"]}, ""),
        ({"search": "🚀 PICK"}, "a"),
        ({"search": "NGTH"}, "b"),
        ({"search": "l%y"}, ""),
    ],
)
def test_filters_choose_documents(path, filters, ids):
    with standoff.open_store(path) as store:
        assert [doc.id for doc in store.documents(Selection(**filters))] == list(ids)


def test_documents_are_listed_in_any_order(path):
    with standoff.open_store(path) as store:
        assert [each.id for each in store.list_documents(order="length")] == ["b", "a"]
        assert [each.id for each in store.list_documents(order="date", descending=True)] == [
            "b",
            "a",
        ]


def test_a_long_text_is_whole_wherever_it_is_cut(toy, tmp_path):
    edges = [0, 5, PIECE - 1, PIECE, PIECE + 1, 2 * PIECE, 2 * PIECE + 8]
    spans = [(start, end) for start in edges for end in edges if start <= end]
    for first in ("an earlier draft ", "é🚀 "):
        text = (first + "".join(map(str, range(PIECE))))[: edges[-1]]
        doc = Document(text, id="long", source="s")
        doc.add_layer("Key/Span", *zip(*spans, strict=True))
        doc.layer("Key/Broken").add_fragments([(0, 2), (PIECE - 1, PIECE + 1)])
        with standoff.open_store(tmp_path / "s.db") as store:
            standoff.run(toy(tmp_path / "p.yaml", "Words"), [doc], store=store)
            assert store.document("long").text == text
            assert [hit.text for hit in store.query("Word")][-1] == text.split()[-1]
    found = sql(tmp_path / "s.db", 'SELECT start, end, text FROM "Key/Span"')
    assert sorted(found) == [(start, end, text[start:end]) for start, end in spans]
    broken = f"é🚀 {text[PIECE - 1 : PIECE + 1]}"
    assert sql(tmp_path / "s.db", 'SELECT text FROM "Key/Broken"') == [(broken,)]
    assert sql(tmp_path / "s.db", "SELECT text FROM documents") == [(text,)]


def test_a_document_that_is_twice_in_a_cluster_has_rows_for_both(toy, tmp_path):
    twice = Cluster([Document("one", id="a", source="s") for _ in range(2)])
    with standoff.open_store(tmp_path / "s.db") as store:
        standoff.run(toy(tmp_path / "p.yaml", "Words", "Sizes", "Longest"), twice, store=store)
    assert sql(tmp_path / "s.db", "SELECT share FROM cluster_Word") == [(0.5,), (0.5,)]


@pytest.mark.parametrize("view", ["Word", "pipeline_Word"])
def test_one_documents_rows_are_found_without_reading_the_others(path, tmp_path, view):
    with closing(sqlite3.connect(shutil.copy(path, tmp_path))) as connection:
        connection.execute("UPDATE _parts SET data = 'no JSON' WHERE document_id = 1")
        found = connection.execute(f"SELECT text FROM {view} WHERE document = 'b'").fetchall()
    assert found == [("lengthy",)]
