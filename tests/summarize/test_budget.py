import pytest

from standoff import StandoffError
from standoff_summarize.budget import Budget, count_words


@pytest.mark.parametrize(
    ("sentences", "percent", "wanted"), [(4, 20, 1), (4, 1, 1), (10, 25, 3), (7, 100, 7)]
)
def test_a_percentage_rounds_to_at_least_one_sentence(sentences, percent, wanted):
    assert Budget.of({"percent": percent}, sentences) == Budget(wanted, "sentences")


def test_bytes_are_those_of_the_printed_lines():
    budget, lines = (
        Budget(len("Åsa gick.\nBo kom.".encode()), "bytes"),
        ["Åsa\r\n gick.", "Bo kom."],
    )
    assert sum(map(budget.cost, lines)) == budget.capacity


def test_text_without_spaces_counts_as_many_words():
    assert count_words("暴风雨切断了岛上的电力") == 6


@pytest.mark.parametrize(
    "length",
    [
        {"words": 0},
        {"words": "ten"},
        {"sentences": True},
        {"percent": 101},
        {"percent": float("nan")},
        {"words": 5, "bytes": 5},
    ],
)
def test_an_impossible_length_is_refused_by_name(length):
    with pytest.raises(StandoffError, match=next(iter(length))):
        Budget.of(length, 10)
