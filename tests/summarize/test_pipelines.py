from pathlib import Path

import pytest

import standoff
from standoff import Document, StandoffError

LANGUAGES = Path(__file__).with_name("languages")
DISTINCT = ["The ferry sank at dawn.", "Prices rose in March.", "Nobody voted.", "A dog barked."]


@pytest.fixture(scope="module", params=["summarize-centroid", "summarize-single", "summarize-lead"])
def summarize(request):
    pipeline = standoff.load(request.param)
    return lambda inputs, **options: standoff.summarize(inputs, pipeline=pipeline, **options)


@pytest.fixture(scope="module")
def news(root):
    return list(standoff.read(root / "examples" / "news"))


def test_a_word_limit_is_kept_in_whole_sentences(summarize, news):
    summary, texts = summarize(news, words=50), {doc.id: doc.text for doc in news}
    assert 35 <= len(summary.text.split()) <= 50
    for sentence in summary.sentences:
        assert texts[sentence.document][sentence.start : sentence.end] == sentence.text
        assert sentence.text.endswith(".")


def test_a_byte_limit_counts_utf_8(summarize):
    assert 100 < len(summarize(LANGUAGES / "lv.txt", bytes=260).text.encode()) <= 260


def test_four_sentences_at_a_fifth_give_one(summarize):
    assert len(summarize(" ".join(DISTINCT), percent=20).sentences) == 1


def test_a_repeated_sentence_is_chosen_once(summarize):
    summary = summarize(" ".join([DISTINCT[0]] * 2 + DISTINCT), sentences=3)
    assert len({sentence.text for sentence in summary.sentences}) == 3
    assert [repeat.text for repeat in summary.sentences[0].repeats] == [DISTINCT[0]] * 2


@pytest.mark.parametrize("text", ["", "..."])
def test_nothing_to_say_gives_an_empty_summary_and_a_notice(summarize, text):
    summary = summarize(text)
    assert (summary.text, summary.notices) == ("", ["There is no sentence to summarise."])


def test_a_length_that_fits_no_sentence_says_what_would(summarize):
    assert summarize(DISTINCT[0], words=2).notices == [
        "No sentence fits in 2 words. The shortest needs 5."
    ]


def test_a_hard_wrapped_sentence_is_one_line_and_a_heading_none(summarize):
    assert summarize("Rates\n\nThe bank cut\nrates today.").text == "The bank cut rates today."


@pytest.mark.parametrize("pipeline", ["summarize-single", "summarize-centroid"])
@pytest.mark.parametrize("code", ["fi", "sv", "lv", "lt"])
def test_other_languages_keep_the_news_and_drop_the_asides(pipeline, code):
    (doc,) = standoff.read(LANGUAGES / f"{code}.txt")
    lead, _, shopkeeper, _, library = (paragraph.text for paragraph in doc["Paragraph"])
    first, *rest = standoff.summarize(doc, sentences=3, pipeline=pipeline).text.splitlines()
    assert doc.language == code
    assert lead.startswith(first)
    assert len([line for line in rest if line not in shopkeeper + library]) == 2


def dated():
    dates = ["2020-03-01", None, "2020-01-01", "2020-02-01"]
    return [Document(text, metadata={"date": d}) for text, d in zip(DISTINCT, dates, strict=True)]


def test_the_oldest_document_comes_first_and_undated_ones_last():
    summary = standoff.summarize(dated(), pipeline="summarize-centroid")
    assert summary.text.splitlines() == [DISTINCT[n] for n in (2, 3, 0, 1)]


def test_a_feature_can_choose_the_opening_sentence():
    settings = {"sentence-order.first": "query_similarity"}
    summary = standoff.summarize(
        dated(), query="ferry", pipeline="summarize-single", settings=settings
    )
    assert summary.text.splitlines() == [DISTINCT[n] for n in (0, 2, 3, 1)]


def test_the_baseline_starts_from_the_newest_document():
    summary = standoff.summarize(dated(), sentences=2, pipeline="summarize-lead")
    assert summary.text.splitlines() == [DISTINCT[0], DISTINCT[3]]


def test_a_query_steers_the_summary_or_says_that_it_cannot(news):
    options = {"sentences": 1, "pipeline": "summarize-single"}
    assert "Schools" in standoff.summarize(news, query="When do schools open?", **options).text
    assert "matches the query" in standoff.summarize(news, query="zebras", **options).notices[0]


def test_an_option_that_the_pipeline_does_not_use_gets_a_notice():
    summary = standoff.summarize(DISTINCT[0], query="ferry", pipeline="summarize-centroid")
    assert "ignores --query" in summary.notices[0]


def test_a_file_that_is_no_idf_table_stops_the_run(write):
    settings = {"tfidf.idf": write("idf.json", "[1, 2]")}
    with pytest.raises(StandoffError, match=r"idf\.json: it is no IDF table"):
        standoff.summarize(DISTINCT[0], pipeline="summarize-single", settings=settings)


def test_the_redundancy_remover_can_stand_in_for_the_ngram_filter(write):
    pipeline = write(
        "mixed.yaml",
        """
        steps:
          - include: dedupe-lexical
          - use: sentence-position
          - use: sentence-scorer
          - use: sentence-selector
          - use: sentence-order
        """,
    )
    summary = standoff.summarize([DISTINCT[0], " ".join(DISTINCT[:2])], pipeline=pipeline)
    assert summary.text.splitlines() == DISTINCT[:2]
    assert [repeat.text for repeat in summary.sentences[0].repeats] == [DISTINCT[0]]
