import pytest

from standoff.testing import document
from standoff_nlp.coreference import PersonMention
from standoff_summarize.profile.definitions import defining_sentences


def defines(text):
    start = text.index("Lee")
    doc = document(text, Sentence=[text])
    return bool(defining_sentences(doc, [PersonMention(start, start + 3, "alias")]))


@pytest.mark.parametrize(
    "text",
    [
        "Lee is a pilot.",
        "Lee was born in Oslo.",
        "Lee is widely considered a genius.",
        "Lee became the first to land.",
        "Lee is one of our best.",
        "Lee, 54, a pilot, spoke.",
        "Lee, who flies, spoke.",
        "Lee is best\nknown for radar.",
        "Lee has served as mayor.",
        "Lee has been a pilot.",
        "Lee was elected in May.",
        "Lee founded the club.",
        "Lee grew up by the sea.",
        "They met former Oslo mayor Lee.",
    ],
)
def test_each_of_the_fourteen_patterns_finds_a_definition(text):
    assert defines(text)


@pytest.mark.parametrize("text", ["Lee is absent.", "Lee said that Bo is a pilot."])
def test_a_sentence_that_only_mentions_the_person_is_no_definition(text):
    assert not defines(text)
