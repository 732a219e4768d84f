"""The text around a sentence decides what it means."""

from itertools import permutations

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
    "another year": (
        "In 2020 things went badly. Acme lost five million dollars.",
        "A rival appeared on the market in 2023. Acme lost five million dollars.",
    ),
    "another patient": (
        "Ann Lee called. A nurse from Oslo gave two injections.",
        "Tom Berg came in with a broken leg. A nurse from Oslo gave two injections.",
    ),
    "general statement about two kinds": (
        "Statins lower cholesterol. Side effects include nausea and rash.",
        "Beta blockers slow the heart. Side effects include nausea and rash.",
    ),
    "general statement about two things": (
        "The kettle holds two litres. Spare parts are available for five years.",
        "Thanks for writing. Spare parts are available for five years.",
    ),
    "general statement after notes": (
        "Feels well. Blood pressure is 120 over 80.",
        "No complaints today. Blood pressure is 120 over 80.",
    ),
    "French": (
        "Marie Dupont dirigeait la banque depuis dix ans dans la capitale. Elle a démissionné.",
        "Claire Martin présidait le club depuis trois ans dans la région. Elle a démissionné.",
    ),
}


@pytest.mark.parametrize("passages", OTHER_SUBJECT.values(), ids=OTHER_SUBJECT)
def test_the_same_words_about_another_subject_stay(passages):
    assert tuple(standoff.dedupe(passages)) == passages


@pytest.mark.parametrize(
    "limited",
    [
        "Myths\n\n{}",
        "The following claims are false:\n\n{}",
        'Ann spoke: "Much is wrong. {} It must pay."',
    ],
)
def test_a_claim_under_a_label_or_in_a_quotation_is_not_the_bare_claim(limited):
    claim = "Oslo Bank stole five million dollars from pensioners."
    for passages in permutations([limited.format(claim), claim]):
        assert tuple(standoff.dedupe(passages)) == passages


def test_a_whole_sentence_is_not_taken_for_the_cut_end_of_another():
    first = "Rumours spread. Police denied that Bo stole the car. The trial starts on Monday."
    second = "Bo stole the car. The trial starts on Monday."
    assert standoff.dedupe([first, second])[1].startswith("Bo stole the car.")


def test_a_sentence_that_relates_names_goes_whatever_precedes_it():
    fact = "Gustave Eiffel designed the Eiffel Tower."
    assert (
        standoff.dedupe([f"Paris is large. {fact}", f"Iron got cheap. {fact}"])[1]
        == "Iron got cheap."
    )


def test_a_general_statement_goes_if_nothing_narrows_its_first_copy():
    rule = "Refunds are issued within 14 days."
    result = standoff.dedupe([f"Thanks for writing. {rule}", f"Shipping is free. {rule}"])
    assert result[1] == "Shipping is free."


def test_a_long_heading_on_another_subject_keeps_what_depends_on_it(write):
    step = "Rinse with cold water and leave to dry."
    subjects = "How to clean the filter of your dishwasher", "Looking after a cast iron frying pan"
    paths = [write(f"{n}.md", f"# {subject}\n\n{step}") for n, subject in enumerate(subjects)]
    assert not standoff.dedupe(paths).removed


def test_the_underline_of_a_heading_is_no_context():
    text = "The loop statement\n{}\n\nIt repeats a block. The test comes first."
    assert "block" not in standoff.dedupe([text.format(sign * 18) for sign in "*="])[1]


@pytest.mark.parametrize(
    ("titles", "are_editions"),
    [
        (("Terms of service 2020", "Terms of service 2023"), True),
        (("Terms of service", "Terms of service for schools"), False),
        (("Hotel Alba", "Hotel Nord"), False),
    ],
)
def test_an_edition_loses_the_rules_of_the_last_and_keeps_its_figures(write, titles, are_editions):
    goods = [
        "cards",
        "books",
        "lamps",
        "chairs",
        "toys",
        "coats",
        "tools",
        "plants",
        "shoes",
        "bags",
    ]
    rules = " ".join(f"You may return unused {each} with a receipt." for each in goods)
    fee = "Standard home delivery costs 5 euros per parcel."
    paths = [write(f"{n}.md", f"# {title}\n\n{rules} {fee}") for n, title in enumerate(titles)]
    assert (
        standoff.dedupe(paths)[1].split()
        == f"{titles[1]} {'' if are_editions else rules} {fee}".split()
    )


def test_a_long_shared_passage_goes_from_its_first_sentence():
    passage = " ".join(f"Clause {n} binds the parties." for n in range(1, 25))
    result = standoff.dedupe([f"Read this first. {passage}", f"The terms have changed. {passage}"])
    assert result[1] == "The terms have changed."


def test_a_title_stays_above_its_subtitle_though_it_is_repeated():
    text = "Boat Licence\n\nVersion 2\n\nRead it all.\n\nBoat Licence\n\nYou may sail."
    assert list(standoff.dedupe(text)) == [text]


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
