import pytest

import standoff
from standoff import Document
from standoff.tasks.summary_text import MarkdownWriter, TextWriter

THEFT = "The mayor stole five million dollars from the flood fund."
REPLY = """
    From: a@example.org
    Subject: Pier

    {}

    On Sun, 3 Mar 2024 at 09:00, Bo Berg <b@example.org> wrote:
    > The launch of the new ferry will take place on 2 May at the north
    > pier. The mayor of Port Ellery will open the new ferry terminal.
    """
TABLE = "| Port | Report |\n|---|---|\n| Arden | A storm flooded the harbour of Arden. |\n"


@pytest.mark.parametrize("marks", ["''", "“”"])
def test_a_quoted_claim_never_comes_without_its_speaker(any_summarizer, marks):
    speech = f"{marks[0]}This is a scandal. {THEFT} He must go,{marks[1]} Ray said."
    assert (
        any_summarizer(f"Bo Ray attacked the mayor. {speech}").text == "Bo Ray attacked the mayor."
    )
    summary = any_summarizer(speech)
    assert not summary.text and "quoted speech" in summary.notices[0]


def test_a_whole_quotation_needs_its_speaker_too(any_summarizer):
    assert "stole" not in any_summarizer(f'Rain fell on Arden. "{THEFT}" So Bo Ray claims.').text


def test_a_block_quotation_is_not_told_as_the_writers_own_claim(any_summarizer, write):
    text = f"A leaflet attacked the mayor.\n\n> {THEFT}\n"
    assert any_summarizer(write("post.md", text)).text == "A leaflet attacked the mayor."


def test_a_profile_states_no_quoted_claim():
    text = "Ann Lee runs Arden. 'It is bad. Ann Lee stole the flood fund. She must go,' Ray said."
    summary = standoff.summarize(text, person="Ann Lee", pipeline="summarize-profile")
    assert summary.text == "Ann Lee runs Arden."


def test_marks_round_a_whole_text_are_no_quotation(any_summarizer):
    assert "Arden" in any_summarizer('"A storm flooded Arden. Two boats sank."').text


def test_quoted_mail_is_left_out_unless_there_is_nothing_else(any_summarizer, write):
    reply = "The launch has moved to 9 June."
    assert any_summarizer(write("reply.eml", REPLY.format(reply))).text == reply
    assert "2 May" in any_summarizer(write("bare.eml", REPLY.format(""))).text


def test_tables_notes_and_code_are_left_out_unless_there_is_nothing_else(any_summarizer, write):
    prose = "Two boats sank in Oslo."
    rest = (
        f"{TABLE}\n```\nA script prints this line.\n```\n\n[^1]: Divers found both boats later.\n"
    )
    assert any_summarizer(write("mixed.md", f"{prose}[^1]\n\n{rest}")).text.startswith(prose)
    assert len(any_summarizer(write("mixed.md", f"{prose}[^1]\n\n{rest}")).sentences) == 1
    assert any_summarizer([write("table.md", TABLE), prose]).text == prose
    assert "flooded" in any_summarizer(write("table.md", TABLE)).text


def test_subtitles_give_their_words_alone(any_summarizer, write):
    cues = ["The council voted on Monday", "<i>to close the old bridge.</i>"]
    text = "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{cue}\n\n" for n, cue in enumerate(cues, 1)
    )
    summary = any_summarizer(write("talk.srt", text))
    assert summary.text == "The council voted on Monday to close the old bridge."


def test_each_sentence_cites_its_page(any_summarizer):
    doc = Document("A storm flooded Arden. Insurers paid 45 million euros.", id="report.pdf")
    doc.add_layer("Layout/Page", [0, 23], [22, len(doc.text)], number=[3, 4])
    summary = any_summarizer(doc)
    assert [sentence.page for sentence in summary.sentences] == [3, 4]
    notes = TextWriter().write(summary, named=False).splitlines()[-2:]
    assert notes == ["[1] report.pdf, page 3", "[2] report.pdf, page 4"]
    assert "[^2]: report.pdf, page 4" in MarkdownWriter().write(summary, named=False)
