import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from standoff import Cluster, Document, Failure, ReadOptions, StandoffError
from standoff.io import reading
from standoff.io.inputs import read_inputs


def read(*inputs, **options):
    return list(read_inputs(inputs, ReadOptions(**options)))


def write(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content)


def test_a_folder_is_read_in_counting_order_without_hidden_and_system_files(tmp_path):
    skipped = [".git/config", ".DS_Store", "Thumbs.db", "~$a.docx", "2.txt~"]
    write(tmp_path, dict.fromkeys(["10.txt", "2.txt", "sub/1.txt", *skipped], b"A"))
    write(tmp_path, {"standoff.db": b"SQLite format 3\0"})
    assert [doc.id for doc in read(tmp_path)] == ["2.txt", "10.txt", "sub/1.txt"]


def test_unreadable_files_are_named_and_the_rest_go_on(tmp_path):
    write(tmp_path, {"a.txt": b"\xff", "d.txt": b"Fine."})
    (tmp_path / "b.txt").symlink_to("gone.txt")
    os.mkfifo(tmp_path / "c.txt")
    *failures, doc = read(tmp_path)
    assert [Path(failure.source).name for failure in failures] == ["a.txt", "gone.txt", "c.txt"]
    assert doc.text == "Fine."


def test_a_file_is_read_once_however_it_is_reached(tmp_path):
    write(tmp_path, {"a.txt": b"A"})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert len(read(tmp_path, tmp_path / "a.txt")) == 1


def test_documents_that_share_an_id_keep_separate_identities(tmp_path):
    record = b'{"id": "x", "text": "A"}\n'
    write(tmp_path, {"a.jsonl": record * 2, "b.jsonl": record})
    assert len({(doc.source, doc.id) for doc in read(tmp_path)}) == 3


def test_a_document_given_in_two_clusters_stays_one():
    same, other = (Document(text, id="x", source="mine") for text in "AB")
    clusters = read(Cluster([same, other]), Cluster([same]))
    assert [doc.source for each in clusters for doc in each] == ["mine", "mine (2)", "mine"]


def test_a_missing_file_is_named_by_its_whole_path():
    assert read(Path("missing.txt"))[0].source == str(Path("missing.txt").resolve())


def test_a_string_is_text_even_if_it_names_a_file():
    assert read(__file__)[0].text == __file__


@pytest.mark.parametrize("given", [b"Yes.", b'{"text": "Yes."}\n', b"<html><p>Yes.</p></html>"])
def test_standard_input_is_known_by_its_content(monkeypatch, given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert [doc.text for doc in read(Path("-"))] == ["Yes."]


def test_a_mistyped_format_stops_everything():
    with pytest.raises(StandoffError, match='Did you mean "markdown"'):
        read("A", format="markdwn")


def test_the_size_limit_is_for_a_whole_file_or_for_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", 100)
    write(tmp_path, {"a.txt": b"a" * 101, "b.jsonl": b'"a"\n' * 50, "c.jsonl": b"a" * 101})
    first, *documents, last = read(tmp_path)
    assert all(isinstance(each, Failure) and "limit" in each.cause for each in (first, last))
    assert len(documents) == 50


def test_reading_text_imports_no_library_of_another_format(tmp_path):
    write(tmp_path, {"a.txt": b"A"})
    script = (
        "import sys, pathlib, standoff; list(standoff.read(pathlib.Path())); print(*sys.modules)"
    )
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    )
    heavy = {b"lxml", b"trafilatura", b"markdown_it", b"docx", b"pypdfium2", b"spacy", b"pyarrow"}
    assert not heavy & set(run.stdout.split())
