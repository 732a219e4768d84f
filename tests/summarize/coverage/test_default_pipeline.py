from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import standoff

GERMAN = """Sturm legt Hafen lahm

HAMBURG (dpa) - Eine Sturmflut hat am Dienstag den Hafen überschwemmt und viele Häuser beschädigt.
Die Feuerwehr rückte zu mehr als 300 Einsätzen aus. „Wir hatten Glück. Niemand wurde verletzt“,
sagte ein Sprecher. Der Hafen bleibt bis Freitag geschlossen."""

REPORT = """A storm surge flooded about 400 homes in Port Ellery on Tuesday. Two people were
injured. Schools will stay shut for a week. The harbour board sued the town council."""


@pytest.fixture(scope="module")
def summarize():
    return partial(standoff.summarize, pipeline=standoff.load("summarize"))


@pytest.fixture(scope="module")
def news(root):
    return root / "examples" / "news"


def lines(summary):
    return [sentence.text for sentence in summary.sentences]


def test_the_example_opens_with_the_event_and_is_verbatim_without_repeats(summarize, news):
    summary = summarize(news)
    assert "storm surge" in lines(summary)[0] and "Port Ellery" in lines(summary)[0]
    assert summary.text.count("400 homes") == 1
    assert summary.text.count("barge") <= 1 and summary.text.count("pier") <= 1
    assert 80 <= len(summary.text.split()) <= 100 and not summary.notices
    for each in summary.sentences:
        assert (news / each.document).read_text("utf-8")[each.start : each.end] == each.text


@pytest.mark.parametrize("trim", [False, True])
@pytest.mark.parametrize("limit", [12, 50, 250, 2000])
def test_the_length_is_never_exceeded(summarize, news, limit, trim):
    assert 0 < len(summarize(news, words=limit, trim=trim).text.split()) <= limit
    assert 0 < len(summarize(news, bytes=7 * limit, trim=trim).text.encode()) <= 7 * limit


@pytest.mark.parametrize("count", [1, 3, 8])
def test_a_count_of_sentences_is_met(summarize, news, count):
    assert len(summarize(news, sentences=count).sentences) == count


@pytest.mark.parametrize("text", ["", " \n", "..."])
def test_nothing_to_say_gives_an_empty_summary_and_a_notice(summarize, text):
    summary = summarize(text)
    assert (summary.text, summary.notices) == ("", ["There is no sentence to summarise."])


def test_a_budget_too_small_says_what_is_needed(summarize):
    summary = summarize(REPORT, words=3)
    assert (summary.text, summary.notices) == (
        "",
        ["No sentence fits in 3 words. The shortest needs 4."],
    )


@pytest.mark.parametrize(("percent", "count"), [(20, 1), (100, 4)])
def test_a_percentage_is_rounded_to_at_least_one_sentence(summarize, percent, count):
    summary = summarize("Cats purr. Dogs bark. Birds sing. Fish swim.", percent=percent)
    assert len(summary.sentences) == count


@pytest.mark.parametrize("copies", [3, 300])
def test_a_repeated_sentence_is_chosen_once(summarize, copies):
    text = (
        "The river flooded the town. " * copies + "Schools were closed. Boats sank. Power failed."
    )
    assert len(set(lines(summarize(text, sentences=3)))) == 3
    assert len(lines(summarize(text, words=1000))) == 4


def test_fewer_sentences_than_asked_for_get_a_notice(summarize):
    summary = summarize("The river flooded the town. " * 3, sentences=2)
    assert "1 of the 2 sentences" in summary.notices[0]


def test_a_hard_wrap_is_printed_on_one_line(summarize):
    summary = summarize("The bank cut\nrates today.")
    assert (summary.text, summary.notices) == ("The bank cut rates today.", [])


def test_heading_byline_dateline_and_credit_are_left_out(summarize):
    lead = "Norway raised interest rates on Thursday."
    text = f"Rates up again\n\nBy Ann Lee\n\nOSLO (Reuters) - {lead}\n\nReporting by Ann Lee."
    assert summarize(text).text == lead


@pytest.mark.parametrize("words", range(10, 40, 6))
def test_a_pronoun_comes_only_after_its_own_sentence(summarize, words):
    named, leaning = "Ann Lee leads the opposition.", "She called for an inquiry into the flood."
    chosen = lines(summarize([REPORT, f"{named} {leaning}"], words=words))
    assert leaning not in chosen or chosen[: chosen.index(leaning)][-1:] == [named]


def test_text_with_no_sentence_is_still_summarised_with_a_notice(summarize):
    summary = summarize("- buy milk\n- call Bo")
    assert lines(summary) == ["buy milk", "call Bo"]
    assert "No complete sentence" in summary.notices[0]


def test_a_person_steers_the_summary(summarize, news):
    chosen = lines(summarize(news, person="Daniel Okoro", sentences=2))
    assert "Daniel Okoro" in chosen[0] and "Okoro" in chosen[1]


def test_who_a_person_is_comes_before_what_they_said(summarize):
    remark = "Ann Lee said on Monday that the harbour needs a new sea wall."
    who = "Ann Lee, a former engineer, has run the harbour since 2019."
    assert lines(summarize([remark, who], person="Ann Lee", sentences=1)) == [who]


def test_another_language_needs_no_model(summarize):
    summary = summarize(GERMAN, words=40)
    assert lines(summary)[0].startswith("Eine Sturmflut") and "Glück" not in summary.text
    assert "Feuerwehr" in summarize(GERMAN, query="Feuerwehr", sentences=1).text


def test_reviews_give_the_common_opinion(summarize):
    reviews = [
        "The battery life is excellent.",
        "I bought this for my aunt in Leeds.",
        "Battery life is excellent and lasts all day.",
        "The box arrived dented.",
        "I love the long battery life.",
    ]
    assert "life is excellent" in summarize(reviews, sentences=1).text


PIECES = [
    "He",
    "said",
    "Ann Lee",
    "on Monday",
    "However",
    "boats sank",
    "12",
    "🚀",
    "which",
    "also",
]
MARKS = [" ", " ", ", ", ". ", '"', "(", ")", "\n\n", " - ", "_", "?"]


@settings(max_examples=80)
@given(st.lists(st.sampled_from(PIECES + MARKS), max_size=30), st.integers(1, 30), st.booleans())
def test_any_text_gives_a_summary_within_the_length_or_a_notice(summarize, pieces, words, trim):
    summary = summarize(" ".join(pieces), words=words, trim=trim, language="en")
    assert len(summary.text.split()) <= words and (summary.text or summary.notices)


def test_entities_can_be_queried_after_summarising(cli, news):
    cli("summarize", news)
    assert "Halloran" in cli("query", "Entity[label=PERSON]").stdout


def test_a_pronoun_that_opens_one_document_never_follows_another(summarize):
    summary = summarize(["He denied the charge of fraud.", REPORT, "She blamed the weather."])
    assert {sentence.document for sentence in summary.sentences} == {"2"}


def test_one_event_told_in_two_ways_is_told_once(summarize):
    reports = [
        "The Huygens probe separated from Cassini and began a risky journey to a smoggy moon.",
        "Europe's Huygens lander separated from Cassini for a study of clouds and winds on Titan.",
        REPORT,
    ]
    assert summarize(reports, words=50).text.count("separated") <= 1


def test_the_event_opens_and_not_a_reaction_to_it(summarize):
    event = "A cargo plane crashed north of Arden on Sunday, killing both pilots, police said."
    reports = [
        "Ministers ruled out sabotage after a cargo plane crashed north of Arden, killing pilots.",
        event,
        "Unions demanded an inquiry after a cargo plane crashed near Arden, killing both pilots.",
    ]
    assert lines(summarize(reports, sentences=1)) == [event]


def test_a_surname_or_thing_comes_only_after_its_introduction(summarize):
    lead = "A storm surge flooded about 400 homes in Port Ellery."
    report = f"""{lead} A bus that carried twenty pupils and Mayor Ingrid Halloran left at noon.
    Rain fell. Several of the children were injured when the storm surge flooded Port Ellery.
    Halloran blamed the storm surge for the ruin of hundreds of homes in Port Ellery."""
    for words in range(20, 50, 5):
        chosen = summarize([lead, report], words=words).text
        assert "children" not in chosen or "Rain fell" in chosen
        assert "Halloran blamed" not in chosen or "Ingrid" in chosen.split("Halloran blamed")[0]


def test_room_is_left_rather_than_filled_with_a_scrap(summarize):
    lead = "A storm surge flooded about 400 homes in Port Ellery on Tuesday."
    detail = "Engineers had warned for years that a severe storm surge could breach old sea walls."
    assert summarize(f"{lead} {detail} Gulls were seen.", words=16).text == lead


def test_a_paper_opens_with_what_it_says_of_itself(summarize):
    aim = "In this paper, we measure how tides move sand along northern beaches."
    text = f"""Many people enjoy a walk in fine weather. Geology has a long history. {aim}
    Spring tides move twice as much sand along beaches as neap tides do."""
    assert lines(summarize(text, words=28))[0] == aim


def test_a_transcript_with_no_punctuation_gets_a_summary_and_no_notice(summarize):
    summary = summarize(
        "so today we are going to talk about the new bridge the council voted on monday to close"
        " the old one because the steel is rusting and the repairs will take about two years in the"
        " meantime a ferry will run every half hour from the north pier and tickets will cost two"
        " pounds for adults and one pound for children",
        words=40,
    )
    assert summary.text and not summary.notices


def test_a_sentence_is_whole_past_an_abbreviation(summarize):
    text = "A carrier stored the cargo for approx. 300 days under Fed. R. Civ. P. 12 in the port."
    assert summarize(f"{text} Nobody came for it.", sentences=1).text == text
