"""`standoff dedupe`."""

import json
from pathlib import Path

import pytest

FIRST = "A barge struck the bridge. The ferry sank.\n"
SECOND = "The school closed.\n\nThe bridge was struck by a barge.\n"


@pytest.fixture(autouse=True)
def reports(write):
    return write("reports/a.txt", FIRST), write("reports/b.txt", SECOND)


def test_it_prints_what_remains_and_says_where_the_rest_stands(cli):
    done = cli("dedupe", "reports")
    assert done.stdout == f"{FIRST}\nThe school closed.\n"
    assert "- b.txt:20  The bridge was struck by a barge.\n  = a.txt:0  A barge" in done.stderr
    hits = cli("query", "Nugget", "--json").stdout.splitlines()
    assert [json.loads(hit)["features"]["concept"] for hit in hits] == [0, 0]
    assert cli("dedupe", "reports").stdout == done.stdout


def test_json_gives_offsets_and_known_documents_are_not_output(cli):
    done = cli("dedupe", "reports/b.txt", "--known", "reports/a.txt", "--json")
    result = json.loads(done.stdout)
    assert result["text"] == "The school closed."
    [removed] = result["removed"]
    assert SECOND[removed["start"] : removed["end"]] == "The bridge was struck by a barge."
    [cover] = removed["covered_by"]
    assert cover.pop("source").endswith("a.txt")
    assert cover == {"document": "a.txt", "start": 0, "end": 26}
    assert {piece["document"] for piece in result["concepts"][0]} == {"a.txt", "b.txt"}


def test_out_and_html_write_files_and_leave_the_inputs(cli, tmp_path, reports):
    cli("dedupe", "reports", "--out", "clean", "--html", "page.html")
    written = {path.name: path.read_text() for path in (tmp_path / "clean").iterdir()}
    assert written == {"a.txt": FIRST, "b.txt": "The school closed.\n"}
    assert "struck by a barge" in (tmp_path / "page.html").read_text()
    assert [path.read_text() for path in reports] == [FIRST, SECOND]


@pytest.mark.parametrize(
    "arguments",
    [
        ["reports", "--out", "reports", "--force"],
        ["reports", "--out", "reports/clean"],
        ["reports/b.txt", "--out", "reports"],
        ["reports/b.txt", "--html", "reports/b.txt"],
    ],
)
def test_nothing_is_written_among_the_inputs(cli, reports, arguments):
    assert "Choose another place" in cli("dedupe", *arguments, status=2).stderr
    assert [path.read_text() for path in reports] == [FIRST, SECOND]


def test_only_the_lexical_pipeline_runs_without_the_embedding_model(cli, tmp_path):
    from standoff.models import cache_folder

    (tmp_path / "cache").mkdir()
    for entry in cache_folder().iterdir():
        if entry.name != "huggingface":
            (tmp_path / "cache" / entry.name).symlink_to(entry)
    offline = {"STANDOFF_CACHE": str(tmp_path / "cache"), "STANDOFF_OFFLINE": "1"}
    assert "all-MiniLM-L6-v2" in cli("dedupe", "reports", env=offline, status=2).stderr
    done = cli("dedupe", "reports", "--pipeline", "dedupe-lexical", env=offline)
    assert "was struck" not in done.stdout


def test_explain_says_why_each_near_repeat_stayed(cli, write):
    write("reports/c.txt", "A barge struck the bridge twice.\n")
    write("reports/d.txt", "A barge never struck the bridge.\n")
    arguments = ["dedupe", "reports/c.txt", "reports/d.txt"]
    assert "kept:" not in cli(*arguments).stderr
    lines = ["+ d.txt:0  A barge never struck the bridge.", "  ~ c.txt:0  A barge struck"]
    done = cli(*arguments, "--explain")
    assert "\n".join(lines) in done.stderr
    assert '  kept: it adds "never"' in done.stderr
    [kept] = json.loads(cli(*arguments, "--explain", "--json").stdout)["near_repeats"]
    assert (kept["document"], kept["resembles"]["document"]) == ("d.txt", "c.txt")


def test_json_tells_apart_two_files_with_one_name(cli, write):
    write("later/a.txt", FIRST)
    removed = json.loads(cli("dedupe", "reports", "later", "--json").stdout)["removed"][-1]
    sources = [place["source"] for place in (removed, *removed["covered_by"])]
    assert {Path(source).parent.name for source in sources} == {"later", "reports"}


def test_a_file_that_is_both_known_and_an_input_is_only_known(cli):
    result = json.loads(cli("dedupe", "reports", "--known", "reports/a.txt", "--json").stdout)
    assert [document["document"] for document in result["documents"]] == ["b.txt"]
    assert [removed["document"] for removed in result["removed"]] == ["b.txt"]


def test_stored_documents_can_be_known_by_their_dates(cli, write):
    write("old.jsonl", json.dumps({"id": "old", "date": "2024-03-01", "text": FIRST}))
    cli("dedupe", "old.jsonl")
    done = cli("dedupe", "reports/b.txt", "--known-until", "2024-03-01")
    assert done.stdout == "The school closed.\n"
