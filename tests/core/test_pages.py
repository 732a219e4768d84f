import errno
from pathlib import Path

import pytest

import standoff
from standoff import Document, StandoffError
from standoff.pages import write_page


def test_a_failed_write_leaves_the_old_page(tmp_path, monkeypatch):
    def fill_the_disk(path, _):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    write_page(page := tmp_path / "page.html", "document", Document("old"))
    before = page.read_bytes()
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(StandoffError, match="No space"):
        write_page(page, "document", Document("new"))
    assert (page.read_bytes(), list(tmp_path.iterdir())) == (before, [page])


def test_a_page_in_a_folder_of_inputs_is_no_source(tmp_path, write):
    write("a.txt", "One.")
    write_page(tmp_path / "page.html", "document", Document("One."))
    assert [doc.id for doc in standoff.read(tmp_path)] == ["a.txt"]
