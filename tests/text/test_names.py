import pytest

from standoff_text import Gender, NameUse, group_names, parse_name


def name(text):
    return parse_name(tuple(text.split()))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann Lee", "Dr. Ann B. Lee 's"),
        ("Ann Beth Lee", "A. B. Lee"),
        ("William Lee", "Bill Lee"),
        ("Jonathan Lee", "Jon Lee"),
        ("Jörg Müller", "Joerg Muller"),
        ('Anthony " T.J. " Lee', "T.J. Lee"),
        ("F. Ann Lee", "Ann Lee"),
        ("Jan van der Berg", "Jan Van Der Berg"),
    ],
)
def test_forms_of_one_name_match(one, other):
    assert name(one).matches(name(other)) and name(other).matches(name(one))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ann Lee", "Tom Lee"),
        ("Ann Lee", "Ann Berg"),
        ("Tom W. Lee", "Tom H. W. Lee"),
        ("Tom Lee Jr.", "Tom Lee Sr."),
        ("Mr. Tom Lee", "Mrs. Tom Lee"),
        ("Paul Lee", "Paula Lee"),
        ("Paul Lee", "Pauline Lee"),
    ],
)
def test_names_of_different_people_do_not_match(one, other):
    assert not name(one).matches(name(other)) and not name(other).matches(name(one))


@pytest.mark.parametrize(
    ("text", "gender"),
    [
        ("Ingrid Lee", Gender.FEMALE),
        ("Mr. Ingrid Lee", Gender.MALE),
        ("Dr. James", Gender.NEUTRAL),
        ("Xqz Lee", Gender.NEUTRAL),
    ],
)
def test_gender_comes_from_the_title_and_then_the_given_name(text, gender):
    assert name(text).gender == gender


def test_aliases_short_forms_and_acronyms_share_an_entity():
    people = ["Robert Lund", "Ann Lund", "Mr. Lund", "Bob Lund's"]
    bodies = ["Coastal Roads Agency", "Acme Corp.", "CRA", "Acme"]
    uses = [NameUse(parse_name(text), "PERSON") for text in people]
    entities = group_names(uses + [NameUse(parse_name(text), "ORG") for text in bodies])
    assert list(map(entities.index, entities)) == [0, 1, 0, 0, 4, 5, 4, 5]
