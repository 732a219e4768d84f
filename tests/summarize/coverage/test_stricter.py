import pytest

import standoff
from standoff_summarize.coverage.stricter import REVIEWS

MANUAL = """Many programs keep their settings in files. Such files grow hard to read over the years.
People who work in offices often complain of eye strain. Quill is a small editor for settings files.
Quill checks settings files as you type. Quill can sort settings by name and remove duplicate keys.
Windows and Linux builds of Quill come out every month."""

TRIAL = """A council in Arden paid for free swimming lessons in every primary school last year.
Pupils also took a course in first aid from Ingrid Halloran. Rain fell for most of one dull week.
Free swimming lessons in Arden schools doubled attendance at council pools after the course.
Similarly, free swimming lessons raised attendance at a primary school in nearby Ellery."""


@pytest.fixture(scope="module")
def chosen():
    pipeline = standoff.load("summarize")

    def sentences(source, **options):
        summary = standoff.summarize(source, pipeline=pipeline, **options)
        return [sentence.text for sentence in summary.sentences]

    return sentences


def test_a_manual_opens_with_the_definition_of_its_subject(chosen):
    text = f"Winters can be long in northern towns. {MANUAL}"
    assert chosen(text, words=30)[0] == "Quill is a small editor for settings files."


def test_a_paper_opens_with_what_its_authors_present(chosen):
    aim = "Here, we present a crawler that counts university staff from public web pages."
    text = f"""We all know that universities shape science. We lack good counts of their staff.
    {aim} We ran it on two hundred departments."""
    assert chosen(text, words=25)[0] == aim


@pytest.mark.parametrize("words", [30, 40, 50])
def test_a_definite_phrase_or_weak_tie_comes_only_with_its_context(chosen, words):
    text = " ".join(chosen(TRIAL, words=words))
    assert text.startswith("A council")
    assert "after the course" not in text or "a course" in text
    assert "Similarly" not in text or "after the course. Similarly" in text


def test_reviews_praise_once_and_make_each_point_once(chosen):
    reviews = [
        "The room was great and very quiet at night.",
        "Our room was excellent, with a view over rooftops.",
        "We loved our room and its wonderful old furniture.",
        "My room had a nice balcony facing south.",
        "The room had a broken shower with cold water.",
        "Nobody came to mend the shower in our room for days.",
        "A room costs far too much during summer weekends.",
        "Our room smelled of smoke from a bar downstairs.",
        "Each room has a kettle, a fridge and a safe.",
        "The room key stopped working twice during our stay.",
    ]
    assert len(reviews) >= REVIEWS
    text = " ".join(chosen(reviews, words=80))
    assert sum(word in text for word in ("great", "excellent", "wonderful", "nice")) == 1
    assert text.count("shower") == 1
