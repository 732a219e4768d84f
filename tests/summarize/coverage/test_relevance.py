from functools import partial

import pytest

import standoff
from standoff_summarize.coverage.questions import asks_one_question

CLIMATE = """Carbon dioxide and methane trap heat in the atmosphere. Emissions of these greenhouse
gases rose again last year. A local choir sang at the opening of a library."""
GERMAN = """Eine Sturmflut hat am Dienstag den Hafen von Hamburg überschwemmt. Die Feuerwehr rückte
zu mehr als 300 Einsätzen aus. Der Hafen bleibt bis Freitag geschlossen."""


@pytest.fixture(scope="module")
def summarize():
    with standoff.open_store(":memory:", create=True) as store:
        yield partial(standoff.summarize, pipeline=standoff.load("summarize"), store=store)


@pytest.fixture(scope="module")
def news(root):
    return list(standoff.read(root / "examples" / "news"))


@pytest.mark.parametrize(
    ("query", "asks"),
    [
        ("When will St. Brannock's reopen?", True),
        ("who leads the opposition", True),
        ("In 1921, what was built?", True),
        ("sea wall", False),
        ("Flood defences. What was tried? Include the costs.", False),
        ("Why do walls fail? Where?", False),
    ],
)
def test_one_question_is_told_from_a_topic(query, asks):
    assert asks_one_question(query) is asks


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How strong was the wind?", "130 kilometres an hour"),
        ("How many vessels were lost?", "Eleven boats"),
        ("Who leads the opposition?", "Priya Raman"),
    ],
)
def test_a_question_gets_its_answer_first_and_no_padding(summarize, news, question, answer):
    summary = summarize(news, query=question)
    assert answer in summary.sentences[0].text and len(summary.text.split()) < 60


def test_a_question_with_no_answer_says_so(summarize, news):
    summary = summarize(news, query="Who painted the Sistine Chapel?")
    assert (summary.text, summary.notices) == (
        "",
        ['Nothing answers "Who painted the Sistine Chapel?"'],
    )


def test_a_doubtful_answer_comes_with_a_notice(summarize):
    text = "A storm flooded Arden. Two people were injured."
    assert "clearly" in summarize(text, query="How many people died?").notices[0]
    assert not summarize(text, query="How many people were injured?").notices


def test_an_answer_with_a_pronoun_follows_its_referent_if_there_is_room(summarize):
    who, what = "Ann Lee runs the harbour.", "She was born in Bergen in 1970."
    options = {"inputs": f"Rain fell. {who} {what}", "query": "When was she born?"}
    assert summarize(**options).text.splitlines() == [who, what]
    assert summarize(**options, sentences=1).text == what


def test_a_quoted_answer_comes_with_its_speaker_or_not_at_all(summarize):
    speech = "'This is a scandal. The mayor stole five million dollars. He must go,' Ray said."
    options = {"inputs": f"Rain fell. {speech}", "query": "How much did the mayor steal?"}
    assert " ".join(summarize(**options).text.splitlines()) == speech
    summary = summarize(**options, sentences=1)
    assert not summary.text and "The shortest needs 3" in summary.notices[0]


def test_a_table_answers_if_the_prose_does_not(summarize, write):
    text = "Rain fell.\n\n| Fact |\n|---|\n| The Tern Bridge is 420 metres long. |\n"
    assert "420" in summarize(write("facts.md", text), query="How long is the Tern Bridge?").text


def test_a_topic_in_a_mixed_folder_stops_when_relevance_runs_out(summarize, news):
    chosen = summarize([*news, CLIMATE], query="greenhouse gases").sentences
    assert chosen and all(each.text in " ".join(CLIMATE.split()) for each in chosen)
    assert not any("choir" in each.text for each in chosen)


def test_a_topic_is_matched_by_meaning(summarize, news):
    assert "electricity" in summarize(news, query="blackout").text


def test_a_broad_topic_gets_a_covering_summary(summarize, news):
    summary = summarize(news, query="the flood in Port Ellery")
    assert len(summary.text.split()) > 80 and len({s.document for s in summary.sentences}) > 1


def test_a_topic_that_nothing_matches_gives_no_summary(summarize, news):
    summary = summarize(news, query="zebra")
    assert (summary.text, summary.notices) == ("", ['Nothing matches "zebra".'])


@pytest.mark.parametrize("query", ["COVID-19", "U.S.", "AT&T", "1,200"])
def test_a_query_matches_a_token_that_has_punctuation_inside(summarize, query):
    text = f"The harbour closed after a storm. A new report mentions {query} in its last chapter."
    assert query in summarize(text, query=query, sentences=1).text


def test_another_language_is_matched_by_stems(summarize):
    assert summarize(GERMAN, query="Wie oft rückte die Feuerwehr aus?").text.startswith(
        "Die Feuerwehr"
    )
    assert summarize(GERMAN, query="Wer malte das Bild?").notices[0].startswith("Nothing answers")
