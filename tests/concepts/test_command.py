"""`standoff dedupe`."""

import json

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
