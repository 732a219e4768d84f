import pytest

import standoff
from standoff import Document, StandoffError


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_no_id_leads_outside_the_folder_or_onto_another_document(tmp_path):
    ids = [
        "../up",
        str(tmp_path / "root"),
        "..",
        "",
        "a\\b\0",
        "CON",
        ".hidden",
        "é" * 300,
        "A",
        "a",
        "a.txt",
        "a-2",
    ]
    documents = [Document(f"Text {number}", id=id) for number, id in enumerate(ids)]
    standoff.export(documents, "bdocjs", tmp_path / "out")
    assert names(tmp_path) == ["out"]
    assert len({name.casefold() for name in names(tmp_path / "out")}) == len(ids)
    assert {doc.text for doc in standoff.read(tmp_path / "out")} == {doc.text for doc in documents}


def test_an_interrupted_export_leaves_nothing(tmp_path):
    def interrupted():
        yield Document("One.", id="a")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        standoff.export(interrupted(), "brat", tmp_path)
    assert names(tmp_path) == []


def test_other_work_is_replaced_only_by_force(tmp_path):
    (tmp_path / "a.txt").write_text("Mine.")
    doc = Document("Yours.", id="a")
    with pytest.raises(StandoffError, match="--force"):
        standoff.export([doc], "brat", tmp_path)
    assert names(tmp_path) == ["a.txt"]
    standoff.export([doc], "brat", tmp_path, force=True)
    assert standoff.export([doc], "brat", tmp_path).documents == 1
    assert (tmp_path / "a.txt").read_text() == "Yours."


def test_a_link_in_the_folder_is_not_written_through(tmp_path):
    (outside := tmp_path / "outside.txt").write_text("Mine.")
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.txt").symlink_to(outside)
    standoff.export([Document("Yours.", id="a")], "brat", tmp_path / "out", force=True)
    assert outside.read_text() == "Mine."


def test_chosen_layers_are_written_and_references_to_others_reported(tmp_path):
    doc = Document("Ann")
    doc.add("Key/Name", 0, 3, word=doc.add("Token", 0, 3))
    report = standoff.export([doc, doc], "jsonl", tmp_path, layers=["Key/*"])
    assert report.losses == {'references to "Token" are left out, since it is not exported': 2}
    assert "Source/Token" not in next(standoff.read(tmp_path))


def test_a_mistyped_layer_is_an_error_and_not_an_empty_export(tmp_path):
    doc = Document("Ann")
    doc.add("Entity", 0, 3)
    with pytest.raises(StandoffError, match='Did you mean "Entity"'):
        standoff.export([doc], "jsonl", tmp_path, layers=["Entty"])
    assert names(tmp_path) == []


def test_a_name_with_combining_marks_is_kept(tmp_path):
    standoff.export([Document("A", id="भारत")], "gate-xml", tmp_path)
    assert names(tmp_path) == ["भारत.xml"]
