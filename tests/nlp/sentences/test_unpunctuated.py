import pytest

import standoff
from standoff_nlp import split_sentences
from standoff_nlp.sentences import unpunctuated

TALK = [
    "so today we are going to talk about the new bridge",
    "the council voted on monday to close the old one because the steel is rusting",
    "they think that the repairs will take about two years",
    "in the meantime a ferry will run every half hour from the north pier",
    "it will cost two pounds for adults and one pound for children",
    "the mayor said that she hopes the government will pay for half of the work",
    "but nothing has been agreed yet",
    "some shop owners are worried that they will lose a lot of trade during the works",
    "i spoke to one of them this morning in her bakery",
    "she has been there for thirty years and has never seen the street so quiet",
    "we will hear more about that after the weather",
]


def pieces(text, language="en"):
    return [text[start:end] for start, end in split_sentences(text, language)]


def test_most_cuts_in_a_transcript_fall_between_its_sentences():
    cuts = [piece.split()[:4] for piece in pieces(" ".join(TALK))[1:]]
    right = [cut for cut in cuts if cut in [sentence.split()[:4] for sentence in TALK]]
    assert len(right) >= 4
    assert len(right) / len(cuts) >= 0.6


@pytest.mark.parametrize("language", ["en", "de"])
def test_every_piece_of_an_endless_text_has_the_length_of_a_sentence(language, monkeypatch):
    monkeypatch.setattr(unpunctuated, "WORDS_AT_ONCE", 100)
    lengths = [len(piece.split()) for piece in pieces(" ".join(TALK * 3), language)]
    assert unpunctuated.SHORTEST <= min(lengths) <= max(lengths) <= unpunctuated.LONGEST


@pytest.mark.parametrize("joint", [", ", " and "])
def test_a_long_written_sentence_stays_whole(joint):
    text = f"{joint.join(TALK[:5]).capitalize()}."
    assert pieces(text) == [text]


def test_a_transcript_has_a_summary():
    summary = standoff.summarize([standoff.Document(" ".join(TALK))], words=50)
    assert 15 <= len(summary.text.split()) <= 50
