import standoff
from standoff import Document, Selection
from standoff_evaluate.diff import Labelling, compare, compare_stored


def test_a_document_with_an_empty_ann_file_counts(write, tmp_path):
    for name, lines in [("a", "T1\tPerson 0 3\tAnn\n"), ("b", "")]:
        write(f"in/{name}.txt", "Ann left.")
        write(f"in/{name}.ann", lines)
    docs = list(standoff.read(tmp_path / "in"))
    for doc in docs:
        doc.add("Model/Person", 0, 3)
    with standoff.open_store(":memory:") as store:
        standoff.run("import", docs, store=store)
        diff = compare_stored(store, "Source/Person", "Model/Person", Labelling(), Selection())
    assert (diff.documents, diff.total.correct, diff.total.spurious) == (2, 1, 1)


def test_heads_must_agree_and_make_no_rows_of_their_own():
    doc = Document("a b c")
    for name, heads in [("Key/Token", [1, 1, 1]), ("Token", [2, 1, 1])]:
        tokens = doc.add_layer(name, [0, 2, 4], [1, 3, 5], dep=["x", "ROOT", "x"])
        tokens.set_links("head", tokens, heads)
    diff = compare([doc], ["Key/Token"], ["Token"], Labelling(["head", "dep"]))
    assert {label: counts.strict.f1 for label, counts in diff.labels.items()} == {
        "ROOT": 1,
        "x": 0.5,
    }
    (wrong,) = diff.disagreements
    assert (wrong.outcome, wrong.key.label, wrong.response.label) == (
        "mislabelled",
        "x/2-3",
        "x/4-5",
    )


def test_a_split_annotation_is_cut_at_its_pieces():
    doc = Document("take the bins out")
    doc.layer("Key/Verb").add_fragments([(0, 4), (14, 17)])
    (missing,) = compare([doc], ["Key/Verb"], ["Verb"]).disagreements
    assert [text for text, is_marked in missing.cut(missing.key) if is_marked] == ["take", "out"]
