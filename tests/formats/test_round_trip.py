import json

import numpy as np
import pytest

from standoff import Document

TEXT = "🚀 Ann Lee left Oslo on Monday.\n\nBo stayed."
EDITABLE = ["brat", "gate-xml", "bdocjs", "xmi", "doccano", "prodigy", "label-studio", "jsonl"]
OTHERS = ["csv", "parquet", "docbin", "conllu", "bio", "conll-2003"]


@pytest.fixture
def doc():
    doc = Document(
        TEXT, id="notes/a b.md", source="/data/notes/a b.md", metadata={"date": "2024-05-06"}
    )
    ann = doc.add("Entity", 2, 9, label="PERSON")
    oslo = doc.add("Entity", 15, 19, label="BIG PLACE")
    doc.add("Entity", 23, 29, label="DATE")
    doc.add("Time", 23, 29, label="DATE")
    doc.add("Key/Entity", 2, 5, label="PERSON")
    doc.add("Trip", 10, 14, who=ann, stops=[oslo])
    doc.add("Relation", 2, 19, label="left", Arg1=ann, Arg2=oslo)
    doc.add("Category", 0, len(TEXT), label="travel")
    doc.add_layer("Drug", [], [])
    doc.add("Layout/ListItem", 32, 42, number="1.")
    return doc


def returned(files, doc, format, change=lambda text: text, name="*", **options):
    files.export(doc, format, **options)
    for path in (files.folder / "out").glob(name):
        content = path.read_bytes().decode()
        if path.name == "tasks.json":  # a person submits the prediction
            tasks = [task | {"annotations": task["predictions"]} for task in json.loads(content)]
            content = json.dumps(tasks)
        path.write_bytes(change(content).encode())
    return files.read("out")


def described(doc, layers, lossy):
    def plain(value):
        if isinstance(value, list):
            return list(map(plain, value))
        return (value.table.name, value.text) if hasattr(value, "table") else value

    return {
        name: [
            (
                row.text,
                {k: plain(v) for k, v in row.features.items() if k not in lossy.get(name, ())},
            )
            for row in doc[name]
        ]
        for name in layers
    }


@pytest.mark.parametrize("format", EDITABLE)
def test_an_export_leads_back_to_its_document_and_names(files, doc, format):
    back = returned(files, doc, format)
    origin, restored = back.origin, back.restored()
    assert (restored.id, restored.source, restored.text) == (doc.id, doc.source, doc.text)
    assert restored.metadata["date"] == "2024-05-06"
    assert back.source != doc.source
    assert set(doc.layers) - set(origin.layers) <= {"Layout/ListItem"}
    assert described(restored, origin.layers, {}) == described(doc, origin.layers, origin.lossy)
    assert ("Trip" in origin.lossy) == (format in ("gate-xml", "bdocjs"))
    assert "Entity" not in origin.lossy


@pytest.mark.parametrize(
    ("format", "name", "old", "new"),
    [
        ("brat", "*.ann", "Time_DATE", "Time_DAY"),
        ("doccano", "*", '"label":"Time:DATE"', '"label":"Time:DAY"'),
        ("label-studio", "*.json", '["Time:DATE"]', '["Time:DAY"]'),
    ],
)
def test_a_new_label_finds_its_layer(files, doc, format, name, old, new):
    restored = returned(files, doc, format, lambda text: text.replace(old, new), name).restored()
    assert restored["Time"].column("label") == ("DAY",)
    assert restored["Entity"][2]["label"] == "DATE"


def test_a_layer_that_was_emptied_comes_back_empty(files, doc):
    restored = returned(files, doc, "brat", lambda _: "T1\tORG 32 34\tBo\n", "*.ann").restored()
    assert [(each.text, each["label"]) for each in restored["Entity"]] == [("Bo", "ORG")]
    assert len(restored["Time"]) == 0


def test_a_task_that_nobody_reviewed_deletes_nothing(files, doc):
    back, _ = files.again(doc, "label-studio")
    assert (back.origin.id, back.origin.layers) == (doc.id, [])
    assert "Oslo" in back["Prediction/Entity"].texts()


def test_structure_and_tokens_are_labels_only_if_named(files, doc):
    doc.add("Token", 2, 5)
    back, losses = files.again(doc, "doccano")
    assert not {"Token", "Layout/ListItem"} & {*back["Source/Entity"].column("label")}
    assert '"Layout/ListItem" is left out unless --layer names it' in losses
    files.export(doc, "doccano", layers=["Layout/*"], force=True)
    assert files.read("out")["Source/Entity"].texts() == ["Bo stayed."]


@pytest.mark.parametrize("format", EDITABLE + OTHERS)
def test_vectors_are_exported_or_reported(files, format):
    doc = Document("a b", id="a")
    doc.add_layer("Token", [0, 2], [1, 3])
    doc.add_layer("Passage", [0, 2], [1, 3]).set_vectors("embedding", [[0.5, 2], [np.nan] * 2])
    report = files.export(doc, format)
    assert not report.failures
    if format in ("jsonl", "gate-xml", "bdocjs", "xmi"):
        assert files.read("out")["Source/Passage"].column("embedding") == [[0.5, 2.0], None]
    elif format not in ("csv", "parquet"):
        assert any("Passage" in loss for loss in report.losses)


def test_to_json_is_a_line_of_the_export(files, doc):
    files.export(doc, "jsonl")
    assert json.loads((files.folder / "out/documents.jsonl").read_bytes()) == doc.to_json()
