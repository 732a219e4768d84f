import pytest

from standoff import StandoffError
from standoff_text import ENGLISH, WordLists


def test_a_list_takes_in_others_from_its_file_and_its_fallback(write):
    lists = WordLists(write("a.toml", 'a = "@t.b @seasons"\n[t]\nb = "in_fact"'), ENGLISH)
    assert lists.in_order("a") == ["in fact", "spring", "summer", "autumn", "winter"]
    assert lists.classes("t") == {"in fact": "b"}


def test_an_unknown_list_gets_a_suggestion():
    with pytest.raises(StandoffError, match='Did you mean "weekdays"'):
        ENGLISH.words("weekday")


def test_a_broken_file_is_named(write):
    with pytest.raises(StandoffError, match=r"a\.toml"):
        WordLists(write("a.toml", "a = ")).words("a")
