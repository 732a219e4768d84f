import pytest

import standoff
from standoff import Document

EARLY = "An earthquake struck Arden in northern Chile and killed at least 20 people."
LATE = "The death toll from an earthquake in Arden, northern Chile, rose to 74."


@pytest.fixture(scope="module")
def pipeline():
    return standoff.load("summarize")


@pytest.mark.parametrize(
    ("text", "deaths"),
    [
        (EARLY, 20),
        (LATE, 74),
        ("Twelve people died when a bus overturned.", 12),
        ("A storm left 1,200 people dead.", 1200),
        ("Ten people were killed and more than 100 injured in a crash.", 10),
        ("A flood in 1953 killed 300 people.", None),
        ("No one was killed in the crash.", None),
        ("A 54-year-old man died on Friday.", None),
    ],
)
def test_the_dead_are_counted(pipeline, text, deaths):
    (sentence,) = standoff.summarize(text, pipeline=pipeline).sentences
    assert sentence.features.get("deaths") == deaths


def summary_of(pipeline, *reports):
    docs = [Document(text, metadata={"date": date}) for date, text in reports]
    return standoff.summarize(docs, pipeline=pipeline).text


@pytest.mark.parametrize("dates", [("2024-03-05", "2024-03-06"), (None, None)])
def test_only_the_latest_toll_is_told(pipeline, dates):
    early, late = dates
    assert summary_of(pipeline, (early, EARLY), (early, EARLY), (late, LATE)) == LATE


def test_a_toll_that_was_revised_down_is_replaced_too(pipeline):
    revised = "An earthquake in Arden, northern Chile, killed 15 people."
    assert summary_of(pipeline, ("2024-03-05", EARLY), ("2024-03-06", revised)) == revised


def test_the_tolls_of_two_events_both_stay(pipeline):
    other = "A train derailed near Rome, and three passengers died."
    text = summary_of(pipeline, ("2024-03-05", other), ("2024-03-06", EARLY))
    assert other in text and EARLY in text
