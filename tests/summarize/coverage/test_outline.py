"""What a summary takes from one document that is not news."""

from functools import partial

import pytest

import standoff

HISTORY = """The parties met in Oslo in March. A clerk recorded two hours of testimony.
Several letters were filed late. Counsel asked for a short delay in April."""
RULE = """Under settled law, a tenant who claims a deposit from a landlord must show that the
tenant paid the deposit, that the tenancy has ended, and that the landlord kept the deposit."""
DETAILS = " ".join(f"Someone mentioned {1900 + n}." for n in range(80))


@pytest.fixture(scope="module")
def summarize():
    return partial(standoff.summarize, pipeline=standoff.load("summarize"))


@pytest.mark.parametrize(("heading", "is_used"), [("IV. Order", True), ("Exhibits", False)])
def test_a_section_that_sums_up_is_used_wherever_it_stands(summarize, write, heading, is_used):
    order = "A landlord must return a deposit to a tenant within a month."
    text = f"{HISTORY}\n\n{RULE}\n\n{DETAILS}\n\n## {heading}\n\n{order}"
    assert (order in summarize(write("case.md", text), words=30).text) is is_used


@pytest.mark.parametrize(
    "point",
    [
        "We hold that a landlord must return a deposit within a month.",
        "It was agreed that a landlord must return a deposit within a month.",
    ],
)
def test_a_sentence_that_states_the_point_is_used_wherever_it_stands(summarize, point):
    assert point in summarize(f"{HISTORY} {RULE} {point}", words=30).text


def test_minutes_give_what_their_own_body_decided(summarize, write):
    start = "# Board meeting\n\n## Call to order\n\nAnn Lee welcomed twelve members at six."
    decision = "After discussion, the board decided to close a branch library on Mondays."
    text = summarize(
        write("minutes.md", f"{start}\n\n## Hours\n\n{HISTORY} {decision}"), words=25
    ).text
    assert decision in text and "welcomed" not in text


def test_detail_from_far_down_does_not_fill_the_room(summarize):
    lead = "Quill is a small editor for plain text."
    detail = "Quill reads plain text files in one pass when the editor starts on a slow terminal."
    assert detail not in summarize(f"{lead} {DETAILS} {detail}", words=25).text
    assert detail in summarize(f"{lead} {DETAILS} {detail}", query="slow terminal").text


def test_a_routine_section_is_left_out_even_if_all_documents_share_it(summarize, write):
    licence = "## Licence\n\nAnyone may copy and sell this software under the terms of Acme."
    leads = ["Quill is a small editor for plain text.", "Slate draws charts from large tables."]
    files = [write(f"{n}.md", f"# Tool\n\n{lead}\n\n{licence}") for n, lead in enumerate(leads)]
    assert "Acme" not in summarize(files, words=20).text


@pytest.mark.parametrize(
    ("heading", "is_routine"),
    [("How to contribute", True), ("Copyright & licence", True), ("Contact tracing", False)],
)
def test_a_routine_word_in_a_longer_name_makes_no_routine_section(
    summarize, write, heading, is_routine
):
    text = f"# Report\n\n## {heading}\n\nNurses called four hundred people in May."
    (sentence,) = summarize(write("report.md", text)).sentences
    assert bool(sentence.features.get("boilerplate")) is is_routine


def test_title_pages_are_passed_over_in_any_language(summarize):
    notice = "Dieses Dokument darf frei kopiert und weitergegeben werden."
    lead = "Der Hafen von Arden wurde vor dreihundert Jahren von Fischern gegründet."
    text = f"{notice}\n\n1 Einführung . . . . . . . . 1\n\n{lead}"
    assert summarize(text, sentences=1, language="de").text == lead
