import json

import pytest

import standoff

LEAD = ("--pipeline", "summarize-lead")


@pytest.fixture
def stored(tmp_path):
    with standoff.open_store(tmp_path / "standoff.db") as store:
        for id, text, pipeline in (
            ("sea", "The ferry sank at dawn.", "summarize-lead"),
            ("sea", "The ferry sank at dawn.", "summarize-single"),
            ("town", "Ferrymen went on strike.", "summarize-lead"),
        ):
            cluster = standoff.Cluster([standoff.Document(text, id="report")], id=id)
            standoff.summarize(cluster, pipeline=pipeline, store=store)


def test_a_briefing_has_headlines_counts_sources_and_a_page(cli, root, tmp_path):
    inputs = (root / "examples/news", root / "tests/summarize/languages/sv.txt")
    out = cli("summarize", *inputs, "--group-by", "story", "--html", "page.html").stdout
    assert out.splitlines()[0].endswith("(5 sources)")
    assert "Storm slog ut strömmen på Granskär (1 source)\n===" in out
    assert out.endswith("\n\n[1] sv.txt\n")
    assert "Ingen skadades" in (tmp_path / "page.html").read_text("utf-8")


def test_the_summary_of_each_document_is_headed_by_its_name_alone(cli, write):
    files = [write(name, "The ferry sank at dawn.") for name in ("a.txt", "b.txt")]
    out = cli("summarize", *files, "--group-by", "document", "--pipeline", "summarize-lead").stdout
    assert out.startswith("a.txt\n=====\n")


def test_json_has_a_line_for_each_cluster_and_notices_name_theirs(cli, write):
    clusters = [{"id": "a", "documents": ["Hi. Ann left."]}, {"id": "b", "documents": [""]}]
    done = cli(
        "summarize", write("in.jsonl", "\n".join(map(json.dumps, clusters))), *LEAD, "--json"
    )
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["summary_id"], first["summary"]) == ("a", 1, "Hi.\nAnn left.")
    assert first["sentences"][1].items() >= {"document": "1", "start": 4, "end": 13}.items()
    assert second["summary"] == ""
    assert "b: There is no sentence to summarise." in done.stderr


def test_a_terminal_gets_no_control_characters(cli):
    out = cli("summarize", "-", *LEAD, input="The \x1b[2J ferry sank.").stdout
    assert "\\x1b[2J ferry" in out


def test_two_lengths_are_refused_before_anything_is_stored(cli, tmp_path):
    assert "one length" in cli("summarize", "-", "--words", 5, "--bytes", 5, status=2).stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("filters", "numbers"),
    [
        ((), "123"),
        (("--cluster", "town"), "3"),
        (("--words", "dawn FERRY", *LEAD), "1"),
        (("--words", "ferr"), ""),
    ],
)
def test_stored_summaries_are_listed_by_filter(cli, stored, filters, numbers):
    rows = cli("summaries", *filters).stdout.splitlines()[1:]
    assert "".join(row.split()[0] for row in rows) == numbers


def test_one_summary_is_shown_with_scores_and_sources(cli, stored):
    assert cli("summaries", 3).stdout == (
        "Ferrymen went on strike. [1]\n    score 1.000, characters 0-24\n\n[1] report\n"
    )
    assert "no summary 9" in cli("summaries", 9, status=2).stderr
