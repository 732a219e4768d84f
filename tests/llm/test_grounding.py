import random

import pytest

from standoff_llm.grounding import Quotation, ground


def found(text, *quotations):
    places = ground(text, [Quotation(each) for each in quotations])
    return [place and (text[place.start : place.end], place.match) for place in places]


@pytest.mark.parametrize(
    ("text", "quotation", "expected", "match"),
    [
        ("Go 🚀 to Oslo", " Oslo ", "Oslo", "exact"),
        ("他住在北京市。", "北京", "北京", "exact"),
        ("Take 5mg.", "mg", "mg", "exact"),
        ("I don’t\r\n  take it", "DON'T take", "don’t\r\n  take", "normalized"),
        ("Take 5mg.", "5 mg", "5mg", "normalized"),
        ("He said «no».", '"no"', "«no»", "normalized"),
        ("Oslo is cold", "“Oslo”", "Oslo", "normalized"),
        ("the ﬁrst Stra\u00adße", "first STRASSE", "ﬁrst Stra\u00adße", "normalized"),
        ("a cafe\u0301 here", "café", "cafe\u0301", "normalized"),
        ("5–10 mg", "5-10 mg", "5–10 mg", "normalized"),
        ("pain in the left knee", "pain in left knees", "pain in the left knee", "approximate"),
        ("She takes ibuprofin.", "ibuprofen", "ibuprofin", "approximate"),
        ("an inter-\r\nnational firm", "international", "inter-\r\nnational", "approximate"),
        ("long-\nterm use", "long-term use", "long-\nterm use", "normalized"),
        ("ရန်ကုန်မြို့", "ရန်ကုန်", "ရန်ကုန်", "exact"),
        ("Lee, Ann came", "Lee Ann.", "Lee, Ann", "approximate"),
    ],
)
def test_a_quotation_is_placed_on_the_texts_own_characters(text, quotation, expected, match):
    assert found(text, quotation) == [(expected, match)]


@pytest.mark.parametrize(
    ("text", "quotation"),
    [
        ("Annual report", "Ann"),
        ("Take 2.5 mg", "5 mg"),
        ("Take 25 mg", "5 mg"),
        ("Take 1,200 mg", "Take 1"),
        ("Take 10 mg daily", "Take 20 mg daily"),
        ("10⁶ cells", "106 cells"),
        ("level <5 mg", "level 5 mg"),
        ("it was -5 degrees", "was 5 degrees"),
        ("The patient has hypotension", "The patient has hypertension"),
        ("hip adduction", "hip abduction"),
        ("It is not safe", "It is safe"),
        ("takes vitamin D", "vitamin A"),
        ("Ann Lee came", "Ann Lea"),
        ("Anything", ""),
        ("Anything", "..."),
    ],
)
def test_what_the_text_does_not_say_is_not_placed(text, quotation):
    assert found(text, quotation) == [None]


def starts(text, *quotations):
    return [place.start for place in ground(text, [Quotation(*each) for each in quotations])]


def test_repeats_are_placed_in_order():
    assert starts("Aspirin, then aspirin.", ["aspirin"], ["aspirin"]) == [0, 14]


def test_a_repeat_is_sought_after_the_quotation_before_it():
    assert starts("Bo met Ann. Bo left.", ["Ann"], ["Bo"]) == [7, 12]


def test_an_exact_occurrence_is_preferred():
    assert starts("Tell us of the US.", ["US"]) == [15]


def test_two_labels_may_share_a_place():
    assert starts("Oslo, Oslo", ["Oslo", "city"], ["Oslo", "port"]) == [0, 0]


def test_changes_of_case_spacing_and_quotation_marks_never_lose_a_quotation(root):
    text, chance = (root / "examples/news/coast-radio.txt").read_text("utf-8"), random.Random(0)
    words = text.split()
    for _ in range(300):
        first = chance.randrange(len(words))
        original = words[first : first + chance.randint(1, 8)]
        changed = chance.choice([" ", "  ", "\n", "\xa0"]).join(original).swapcase()
        [(placed, _)] = found(text, changed.replace("'", "’").replace('"', "”"))
        assert placed.lower().split() == [word.lower() for word in original]
