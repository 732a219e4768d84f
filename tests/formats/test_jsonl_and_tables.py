import csv
import sys

import pyarrow.parquet
import pytest

from standoff import Document, StandoffError
from standoff_formats.tables import BATCH_DOCUMENTS


def table(files, name):
    with (files.folder / "out" / name).open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def test_json_lines_loses_nothing(files, annotated):
    pair = annotated.layer("Key/Pair").add_fragments(
        [(0, 2), (8, 12)], odd="\x0c", n=[1, 1.0, True]
    )
    annotated.add_record("Concept", members={"all": [pair, annotated["Entity"][1]]})
    back, losses = files.again(annotated, "jsonl")
    assert (back.id, back.text, back.metadata, losses) == (
        "trip.txt",
        annotated.text,
        annotated.metadata,
        "",
    )
    pair, bo = back.records("Source/Concept")[0]["members"]["all"]
    assert (pair.text, pair["odd"], bo.text) == ("Go Oslo", "\x0c", "Bo")
    assert back["Source/Token"][3]["head"].text == "Go"
    files.assert_survives(back, "jsonl")


def test_a_reference_to_nothing_is_refused(files):
    layers = '{"A": [{"start": 0, "end": 1, "features": {"to": {"@ref": ["A", 5]}}}]}'
    assert "does not exist" in files.refusal(
        "a.jsonl", f'{{"standoff": 1, "text": "a", "layers": {layers}}}'
    )


def test_csv_has_a_table_for_each_layer_with_every_documents_features(files, annotated):
    other = Document("Rome", id="other")
    other.add("Entity", 0, 4, text="city", score=-1)
    files.export([annotated, other], "csv")
    first, *_, last = table(files, "Entity.csv")
    assert (first["document"], first["start"], first["text"], first["label"]) == (
        "trip.txt",
        "8",
        "Oslo",
        "GPE",
    )
    assert (last["text"], last["text_"], last["score"], last["label"]) == ("Rome", "city", "-1", "")
    assert table(files, "Token.csv")[3]["head"] == "Token#0"
    assert table(files, "documents.csv")[0]["text"] == annotated.text


def test_no_csv_cell_can_run_as_a_formula(files):
    doc = Document("=1+1", id="@id", metadata={"-key": "\t+2"})
    files.export(doc, "csv")
    assert table(files, "documents.csv") == [
        {"document": "'@id", "source": "", "text": "'=1+1", "'-key": "'\t+2"}
    ]


def test_parquet_columns_are_typed(files):
    documents = [Document("=a"), Document("b")]
    documents[0].add("Mark", 0, 2, score=1, mixed="x", big=2**60, both=2**60)
    documents[1].add("Mark", 0, 1, score=0.5, mixed=[1], sure=True, big=1, both=0.5)
    files.export(documents, "parquet")
    read = pyarrow.parquet.read_table(files.folder / "out/Mark.parquet").to_pydict()
    assert (read["text"], read["end"], read["score"]) == (["=a", "b"], [2, 1], [1.0, 0.5])
    assert (read["mixed"], read["sure"]) == (['"x"', "[1]"], [None, True])
    assert (read["big"], read["both"]) == ([2**60, 1], [str(2**60), "0.5"])


def test_without_pyarrow_the_error_gives_the_install_command(files, annotated, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(StandoffError, match="pip install pyarrow"):
        files.export(annotated, "parquet")


def test_a_column_that_first_comes_late_is_empty_in_earlier_rows(files):
    documents = [Document('say "a"\r\nb', id=str(n)) for n in range(BATCH_DOCUMENTS + 1)]
    documents[-1].metadata = {"late": True}
    files.export(documents, "csv")
    first, *_, last = table(files, "documents.csv")
    assert (first["text"], first["late"], last["late"]) == ('say "a"\r\nb', "", "true")


def test_vectors_are_lists_of_floats_in_parquet_and_json_in_csv(files):
    doc = Document("a b")
    doc.add_layer("Sentence", [0, 2], [1, 3]).set_vectors("vector", [[0.5, 2], [float("nan")] * 2])
    files.export(doc, "parquet")
    files.export(doc, "csv")
    read = pyarrow.parquet.read_table(files.folder / "out/Sentence.parquet").to_pydict()
    assert read["vector"] == [[0.5, 2.0], None]
    assert [row["vector"] for row in table(files, "Sentence.csv")] == ["[0.5,2.0]", ""]
