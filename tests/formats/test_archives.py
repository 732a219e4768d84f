import bz2
import gzip
import lzma
import tarfile
import zipfile
from io import BytesIO

import pytest

from standoff_formats import archives


def zipped(members):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_is_read_by_its_inner_suffix(files, suffix, library):
    doc = files.read(f"a.jsonl.{suffix}", library.compress(b'{"text": "Yes."}\n'))
    assert (doc.id, doc.text) == ("a.jsonl:1", "Yes.")


def test_a_zip_is_read_like_a_folder(files):
    members = {"n/10.md": "*B*", "n/2.txt": "A", "__MACOSX/n/._2.txt": "\0", "n/bad.txt": b"\xff"}
    first, second, failure = files.items("a.zip", zipped(members))
    assert [(doc.id, doc.text) for doc in (first, second)] == [("n/2.txt", "A"), ("n/10.md", "B")]
    assert failure.source.endswith("a.zip/n/bad.txt")


def test_files_that_belong_together_meet_inside_a_zip(files):
    doc = files.read("a.zip", zipped({"n/a.txt": "Oslo", "n/a.ann": "T1\tPlace 0 4\tOslo\n"}))
    assert doc["Source/Place"].texts() == ["Oslo"]


def test_a_tar_gives_its_regular_files_only(files):
    with tarfile.open(files.folder / "a.tgz", "w:gz") as tar:
        tar.add(files.write("one.txt", "One."), "./n/one.txt")
        link = tarfile.TarInfo("link.txt")
        link.type, link.linkname = tarfile.SYMTYPE, str(files.folder / "one.txt")
        tar.addfile(link)
    assert files.read("a.tgz").id == "n/one.txt"


def test_archives_nest_two_deep_and_no_more(files):
    twice = zipped({"a.txt.gz": gzip.compress(b"Yes.")})
    assert files.read("a.zip", twice).text == "Yes."
    assert "more than 2 archives" in files.refusal("b.zip", zipped({"a.zip": twice}))


@pytest.mark.parametrize("name", ["a.txt.gz", "a.zip"])
def test_an_archive_that_unpacks_too_far_is_refused(files, monkeypatch, name):
    monkeypatch.setattr(archives, "ALWAYS_ALLOWED", 1 << 20)
    text = b"a" * (2 << 20)
    packed = zipped({"a.txt": text}) if name == "a.zip" else gzip.compress(text)
    assert "200 times its size" in files.refusal(name, packed)


def test_a_download_that_was_cut_short_is_refused_whole(files):
    assert "damaged" in files.refusal("a.jsonl.gz", gzip.compress(b'{"text": "A"}\n' * 99)[:-9])
    assert "damaged" in files.refusal("a.zip", zipped({"a.txt": "A"})[:-9])
