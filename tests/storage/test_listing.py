"""Layers listed as tuples say what loaded documents say."""

import pytest

import standoff
from standoff import Correction, Document, Selection
from standoff.io import listed_layers

LAYERS = ["Word", "Listed", "Long", "Key/Name"]


@pytest.fixture(scope="module")
def store(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("listing")
    docs = [Document(text, id=text) for text in ("Ann-Marie left", "Bo came", "", "pick it up")]
    docs[0].add("Key/Name", 0, 9, label="person", size=[1])
    docs[3].layer("Key/Name").add_fragments([(0, 4), (8, 10)], label="verb")
    with standoff.open_store(":memory:") as store:
        standoff.run(toy(folder / "a.yaml", "Words", "Sizes", "Long"), docs, store=store)
        standoff.run(toy(folder / "b.yaml", "Words with: {pattern: '[^ ]+'}"), docs, store=store)
        store.correct(Correction(document="Bo came", layer="Word", start=0, end=2, action="reject"))
        yield store


@pytest.mark.parametrize("features", [["label"], ["size", "label"], ["listed"], []])
@pytest.mark.parametrize("corrected", [True, False])
@pytest.mark.parametrize("pipeline", [None, "a", "b"])
def test_every_reading_agrees_with_the_documents(store, pipeline, corrected, features):
    selection = Selection(pipeline=pipeline, corrected=corrected)
    listed = store.listed([(Selection(), ["Word"]), (selection, LAYERS)], features)
    loaded = [listed_layers(doc, LAYERS, features) for doc in store.documents(selection)]
    assert [doc.readings[1] for doc in listed] == loaded
    assert loaded[3]["Key/Name"][0][:3] == (0, 10, ((0, 4), (8, 10)))


@pytest.mark.parametrize(
    ("sought", "found"),
    [
        ("STRASSE", "a"),
        ("москва", "b"),
        ("end.*", "c"),
        ("%", ""),
        ("TITLED", "b"),
        ("\udc80", "c"),
    ],
)
def test_a_search_ignores_case_in_any_script_and_reads_long_texts(sought, found):
    docs = [
        Document("Die Straße", id="a"),
        Document("МОСКВА", id="b", metadata={"title": "Untitled"}),
        Document("\0" + "x" * 16_381 + "end.* \udc80", id="c"),
    ]
    with standoff.open_store(":memory:") as store:
        standoff.run("import", docs, store=store)
        assert "".join(info.id for info in store.list_documents(Selection(search=sought))) == found
