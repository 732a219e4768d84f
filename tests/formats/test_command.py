import subprocess
import sys
from pathlib import Path

import standoff

PROGRAM = Path(sys.executable).with_name("standoff")


def export(files, *arguments):
    command = [PROGRAM, "export", "--out", "out", *arguments]
    return subprocess.run(command, cwd=files.folder, capture_output=True, text=True)


def test_annotations_survive_the_store(files):
    files.write("in/a.txt", "🚀 Ann\r\nmet Bo")
    files.write("in/a.ann", "T1\tName 2 5;11 13\tAnn Bo\nT2\tMeet 7 10\tmet\nE1\tMeet:T2 Who:T1\n")
    files.write("in/b.txt", "Not wanted.")
    with standoff.open_store(files.folder / "standoff.db", create=True) as store:
        standoff.run(standoff.Pipeline.of(), files.folder / "in", store=store)
    run = export(files, "--format", "brat", "--document", "a.txt")
    assert (run.returncode, run.stderr) == (0, "Wrote 1 document to the folder out, in 4 files.\n")
    assert files.contents(files.read("out")) == files.contents(files.read("in/a.txt"))


def test_files_are_converted_with_no_store_and_a_bad_one_is_named(files):
    files.write("in/a.txt", "# Title\n\nText.")
    files.write("in/b.txt", b"\xff")
    run = export(files, "in", "--from", "markdown", "--format", "brat")
    assert run.returncode == 1
    assert "b.txt: it is not UTF-8" in run.stderr
    assert 'In 1 document: the values of "Heading.level" became text' in run.stderr
    assert files.read("out").text == "Title\n\nText."
    assert not (files.folder / "standoff.db").exists()
