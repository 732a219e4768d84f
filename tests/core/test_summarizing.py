import pytest

import standoff
from standoff import Cluster, Document, StandoffError

TEXT = "The ferry sank at dawn. Prices rose in March. Nobody voted."
LEAD = {"pipeline": "summarize-lead"}


def test_a_summary_stands_alone_with_its_sources():
    summary = standoff.summarize([TEXT], words=5)
    (sentence,) = summary.sentences
    assert (summary.pipeline, summary.documents, summary.summary_id) == ("summarize", 1, None)
    assert str(summary) == TEXT[sentence.start : sentence.end]


def test_a_length_replaces_a_clusters_own_of_another_unit():
    cluster = Cluster([Document(TEXT)], metadata={"words": 5})
    assert len(standoff.summarize(cluster, **LEAD).sentences) == 1
    assert len(standoff.summarize(cluster, sentences=2, **LEAD).sentences) == 2


def test_several_clusters_need_summarize_each():
    clusters = [Cluster([Document(TEXT)], id=id) for id in "ab"]
    assert [summary.id for summary in standoff.summarize_each(clusters, **LEAD)] == ["a", "b"]
    with pytest.raises(StandoffError, match="summarize_each"):
        standoff.summarize(clusters, **LEAD)


def test_no_input_gives_an_empty_summary_and_a_notice():
    summary = standoff.summarize([], **LEAD)
    assert (summary.text, summary.notices) == ("", ["There is no document."])


def test_a_bad_input_is_named_and_stops_only_itself(tmp_path):
    summary = standoff.summarize([tmp_path / "lost.txt", TEXT], **LEAD)
    assert len(summary.sentences) == 3
    assert "lost.txt" in summary.notices[0]
    with pytest.raises(StandoffError, match=r"lost\.txt"):
        standoff.summarize(tmp_path / "lost.txt", **LEAD)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"words": 5, "percent": 5}, "one length"),
        ({"words": 0}, "above 0"),
        ({"query": "a", "person": "b"}, "not both"),
        ({"query": " "}, "some text"),
        ({"pipeline": "annotate"}, "makes no summary"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(StandoffError, match=message):
        standoff.summarize(TEXT, **options)
