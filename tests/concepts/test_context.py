"""The text around a sentence decides what it means."""

import pytest

import standoff
from standoff import Document

OTHER_SUBJECT = {
    "pronoun": ("John Reed led the bank. He resigned.", "Paul Ortiz ran the club. He resigned."),
    "unresolved pronoun": ("Rain fell all day. It was awful.", "Nobody came. It was awful."),
    "description": (
        "Acme Corp. makes anvils. The company filed for bankruptcy.",
        "Globex Inc. sells lamps. The company filed for bankruptcy.",
    ),
    "surname": (
        "Mary Smith chairs the board. Smith resigned.",
        "John Smith keeps the goal. Smith resigned.",
    ),
    "demonstrative": (
        "Taxes will rise. This plan angered voters.",
        "Parks will close. This plan angered voters.",
    ),
    "heading": (
        "Aspirin\n\nThe maximum dose is four tablets.",
        "Ibuprofen\n\nThe maximum dose is four tablets.",
    ),
    "order": ("Open the valve. Wait ten minutes.", "Close the lid. Wait ten minutes."),
    "list item": ("These are allowed:\n- knives\n- ropes", "These are banned:\n- knives\n- ropes"),
    "speech": (
        'Ann Lee spoke first. "The wall is safe."',
        'Ann Lee fell silent, and Bo Kim answered. "The wall is safe."',
    ),
    "another story": (
        "A fire broke out in Leeds. Two people were injured.",
        "A bus crashed in Lima. Two people were injured.",
    ),
    "French": (
        "Marie Dupont dirigeait la banque depuis dix ans dans la capitale. Elle a démissionné.",
        "Claire Martin présidait le club depuis trois ans dans la région. Elle a démissionné.",
    ),
}


@pytest.mark.parametrize("passages", OTHER_SUBJECT.values(), ids=OTHER_SUBJECT)
def test_the_same_words_about_another_subject_stay(passages):
    assert tuple(standoff.dedupe(passages)) == passages


def test_sections_of_one_document_keep_their_own_sentences():
    text = "\n\n".join(OTHER_SUBJECT["heading"])
    assert list(standoff.dedupe(text)) == [text]


def test_a_pronoun_for_the_same_person_is_a_repeat():
    passages = ["John Reed led the bank. He resigned.", "John Reed was born in Ohio. He resigned."]
    assert standoff.dedupe(passages)[1] == "John Reed was born in Ohio."


def test_a_repeated_sentence_stays_if_a_kept_one_needs_it_as_antecedent():
    passages = ["Ann Lee won the race.", "Ann Lee won the race. She thanked the crowd."]
    assert list(standoff.dedupe(passages)) == ["", passages[1]]


def test_a_whole_copy_goes_with_its_heading_and_pronouns():
    text = "Race report\n\nAnn Lee won the race. She thanked the crowd. It was a fine day."
    assert list(standoff.dedupe([text, text])) == [text, ""]


@pytest.mark.parametrize(("date", "dropped"), [("2020-03-02", 1), ("2020-04-07", 0)])
def test_yesterday_is_read_by_the_date_of_its_document(date, dropped):
    docs = [
        Document("The dam burst yesterday.", metadata={"date": d}) for d in ("2020-03-02", date)
    ]
    assert len(standoff.dedupe(docs).removed) == dropped


def test_in_another_language_only_repeated_passages_go_and_a_notice_says_so():
    text = "Der Sturm hat am Dienstag die Brücke beschädigt. Sie bleibt drei Wochen gesperrt."
    result = standoff.dedupe([text, text + " Die Fähren fahren stündlich.", text])
    assert list(result) == [text, "Die Fähren fahren stündlich.", ""]
    assert "Only English" in result.notices[0]
    assert "(de)" in result.notices[0]


def test_the_same_words_in_two_languages_are_not_copies():
    french = Document("Les pains sont chauds.", metadata={"language": "fr"})
    english = Document(french.text, metadata={"language": "en"})
    assert not standoff.dedupe([french, english]).removed
