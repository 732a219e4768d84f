import json

import pytest

from standoff import StandoffError
from standoff_evaluate.summaries.comparison import compare
from standoff_evaluate.summaries.scores import bootstrap

CLUSTERS = [
    {"id": "a", "documents": ["The ferry sank."], "references": ["The ferry sank."]},
    {"id": "b", "documents": ["Prices rose."], "references": ["Prices fell."]},
]


@pytest.fixture
def lines(write):
    return lambda name, records: write(name, "\n".join(map(json.dumps, records)))


def test_the_interval_holds_the_mean_and_narrows_with_more_clusters():
    few, many = bootstrap([0, 1] * 5), bootstrap([0, 1] * 200)
    assert few.low < many.low < many.mean == 50 < many.high < few.high
    assert many.high == pytest.approx(50 + 1.96 * 50 / 20, abs=0.6)


def test_one_table_has_files_pipelines_and_the_baseline(cli, lines):
    lines("mine.jsonl", [{"id": "b", "summary": "Prices fell."}])
    options = ("--predictions", "mine.jsonl", "--pipeline", "summarize-centroid")
    done = cli("evaluate", "summaries", lines("in.jsonl", CLUSTERS), *options, status=1)
    assert [row.split()[:2] for row in done.stdout.splitlines()] == [
        ["recall", "ROUGE-1"],
        ["mine.jsonl", "50.00"],
        ["summarize-centroid", "75.00"],
        ["summarize-lead", "75.00"],
    ]
    assert "mine.jsonl gave no summary of 1 cluster" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_predictions_are_read_as_windows_saves_them(lines, tmp_path, encoding):
    records = [{"id": each["id"], "summary": each["references"][0]} for each in CLUSTERS]
    (path := tmp_path / "mine.jsonl").write_text("\r\n".join(map(json.dumps, records)), encoding)
    assert compare(lines("in.jsonl", CLUSTERS), [], [path])[0].rouge["2"]["f1"].mean == 100


@pytest.mark.parametrize(
    ("clusters", "predictions", "message"),
    [
        ([{"id": "a", "documents": ["Hi."]}], [], "no cluster with references"),
        ([CLUSTERS[0]] * 2, [], 'two clusters have the id "a"'),
        (CLUSTERS, [{"id": "z", "summary": ""}], 'no summary has the "id"'),
        (CLUSTERS, [{"id": "a", "summary": ""}] * 2, 'two summaries have the id "a"'),
        (CLUSTERS, [{"id": "a", "text": ""}], 'needs an "id" and a "summary"'),
    ],
)
def test_data_that_cannot_be_scored_is_refused(lines, clusters, predictions, message):
    with pytest.raises(StandoffError, match=message):
        compare(lines("in.jsonl", clusters), [], [lines("mine.jsonl", predictions)])
