import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from standoff import Document, Pattern
from standoff.testing import apply, check_processor
from standoff_extract.times.times import Times

WEDNESDAY = "2024-03-13"
TIMES = Times()


def values(text, date=None, step=TIMES):
    doc = apply(step, Document(text, metadata={"date": date, "language": "en"}))
    return [(time.text, time["value"]) for time in doc["Time"]]


@pytest.mark.parametrize(
    ("text", "kind", "value"),
    [
        ("4 March 2021", "DATE", "2021-03-04"),
        ("Sept. 27, 1989", "DATE", "1989-09-27"),
        ("the 1st day of March, 2020", "DATE", "2020-03-01"),
        ("04-Mar-21", "DATE", "2021-03-04"),
        ("25/03/99", "DATE", "1999-03-25"),
        ("2021-03", "DATE", "2021-03"),
        ("yesterday", "DATE", "2024-03-12"),
        ("last Wednesday", "DATE", "2024-03-06"),
        ("next Monday", "DATE", "2024-03-18"),
        ("Friday next week", "DATE", "2024-03-22"),
        ("last week", "DATE", "2024-W10"),
        ("last March", "DATE", "2023-03"),
        ("last winter", "DATE", "2023-WI"),
        ("July last year", "DATE", "2023-07"),
        ("three months ago", "DATE", "2023-12"),
        ("two and a half years ago", "DATE", "2021-09"),
        ("a few years ago", "DATE", "PAST_REF"),
        ("the third quarter of 1990", "DATE", "1990-Q3"),
        ("the last Monday in May 2024", "DATE", "2024-05-27"),
        ("Thanksgiving 2023", "DATE", "2023-11-23"),
        ("the mid-1980s", "DATE", "198"),
        ("the twenty-first century", "DATE", "20"),
        ("the day before last Friday", "DATE", "2024-03-07"),
        ("150,000 years ago", "DATE", "PAST_REF"),
        ("Thu Nov 17 11:14:53 2022", "TIME", "2022-11-17T11:14:53"),
        ("minute and a half", "DURATION", "PT1M30S"),
        ("a quarter-century", "DURATION", "P25Y"),
        ("44 BC", "DATE", "BC0044"),
        ("nineteen ninety-seven", "DATE", "1997"),
        ("7.30pm tomorrow", "TIME", "2024-03-14T19:30"),
        ("12:15 a.m.", "TIME", "2024-03-13T00:15"),
        ("last night", "TIME", "2024-03-12TNI"),
        ("2024-03-05T14:30:00Z", "TIME", "2024-03-05T14:30:00"),
        ("thirty (30) days", "DURATION", "P30D"),
        ("2 1/2 years", "DURATION", "P2Y6M"),
        ("an hour and a half", "DURATION", "PT1H30M"),
        ("two decades", "DURATION", "P20Y"),
        ("several weeks", "DURATION", "PXW"),
        ("every other week", "SET", "P2W"),
        ("each Thursday", "SET", "XXXX-WXX-4"),
        ("1 January each year", "SET", "XXXX-01-01"),
        ("semi-annually", "SET", "P6M"),
        ("every Monday at 9am", "SET", "XXXX-WXX-1T09:00"),
        ("daily at 18:30", "SET", "XXXX-XX-XXT18:30"),
        ("every 4 July", "SET", "XXXX-07-04"),
        ("tomorrow morning at 6:00", "TIME", "2024-03-14T06:00"),
        ("this evening at 8:15", "TIME", "2024-03-13T20:15"),
        ("every second Tuesday", "SET", "P2W"),
        ("the first Monday of each month", "SET", "P1M"),
        ("the last day of February 2024", "DATE", "2024-02-29"),
        ("the Friday after next", "DATE", "2024-03-22"),
        ("the 1800s", "DATE", "18"),
        ("Q3 FY22", "DATE", "2022-Q3"),
        ("half past two pm", "TIME", "2024-03-13T14:30"),
        ("1 am last night", "TIME", "2024-03-13T01:00"),
        ("q8h", "SET", "PT8H"),
    ],
)
def test_an_expression_gets_its_type_and_value(text, kind, value):
    doc = apply(TIMES, Document(f"see {text} here", metadata={"date": WEDNESDAY}))
    assert [(t.text, t["type"], t["value"]) for t in doc["Time"]] == [(text, kind, value)]


def test_with_no_date_the_unknown_parts_stay_unknown():
    found = values("We met yesterday; on 4 May; last year; on Monday; at 3 pm; on 25/03/24.")
    assert [value for _, value in found] == [
        "XXXX-XX-XX", "XXXX-05-04", "XXXX", "XXXX-WXX-1", "XXXX-XX-XXT15:00", "XX24-03-25",
    ]  # fmt: skip


def test_a_date_of_only_a_year_gives_no_day():
    assert values("last year, yesterday", "2020") == [
        ("last year", "2019"),
        ("yesterday", "XXXX-XX-XX"),
    ]


def test_a_text_may_state_its_own_date_but_a_birthday_is_none():
    assert values("Date: 13 March 2024\nShe fell yesterday.")[1] == ("yesterday", "2024-03-12")
    assert values("Born: 13 March 1950\nShe fell yesterday.")[1] == ("yesterday", "XXXX-XX-XX")


def test_a_date_under_another_label_is_not_the_documents():
    assert values("Expires:\n13 March 2030\nShe fell yesterday.")[1][1] == "XXXX-XX-XX"


def test_a_year_after_an_acronym_is_a_year():
    assert values("See the IPCC 2007 report.") == [("2007", "2007")]


def test_a_birthday_is_never_ahead():
    assert values("DOB: 03/15/38", WEDNESDAY)[0][1] == "1938-03-15"


def test_two_lengths_are_one_duration_only_if_the_units_get_smaller():
    assert values("3 months and 2 weeks") == [("3 months and 2 weeks", "P3M2W")]
    assert values("between 2 weeks and 3 months") == [("2 weeks", "P2W"), ("3 months", "P3M")]


def test_a_small_hour_with_no_am_or_pm_is_marked():
    (time,) = apply(TIMES, Document("Lunch is at 1:30.", metadata={"date": WEDNESDAY}))["Time"]
    assert time["value"] == "2024-03-13T13:30"
    assert time["alternatives"] == ["2024-03-13T01:30", "2024-03-13T13:30"]


def test_a_retold_story_keeps_its_year_in_a_dated_document(extract):
    text = "On 4 May 2019 she fell. On June 3 she sued.\n\nWe heard the case yesterday."
    assert extract(Document(text, metadata={"date": WEDNESDAY}))["Time"][1]["value"] == "2019-06-03"


def test_earlier_dates_are_counted_from():
    found = values("War began on 28 July 1914. On 4 August it spread, and the next day again.")
    assert [value for _, value in found] == ["1914-07-28", "1914-08-04", "1914-08-05"]


def test_the_year_of_a_citation_dates_nothing_else():
    assert values("As shown (Lee, 2018), it peaks on 4 May.")[1] == ("4 May", "XXXX-05-04")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("The board met on Monday.", "2024-03-11"),
        ("The board will meet on Monday.", "2024-03-18"),
        ("The vote was postponed until Monday.", "2024-03-18"),
        ("She resigned in October.", "2023-10"),
        ("She will resign in October.", "2024-10"),
        ("The museum opens on Saturday.", "2024-03-16"),
        ("She could leave on Friday.", "2024-03-15"),
        ("She could not be reached on Friday.", "2024-03-08"),
        ("A museum will recall the Sept. 11 attacks.", "2023-09-11"),
        ("It will be her first trip since taking office in August.", "2023-08"),
        ("The minister resigned Thursday.", "2024-03-14"),  # news, dated in UTC
        ("She called on Thursday.", "2024-03-07"),
        ("She left on Friday 6 January.", "2023-01-06"),
        ("We will meet in three days.", "2024-03-16"),
        ("She finished it in three days.", "P3D"),
    ],
)
def test_the_tense_gives_the_direction(extract, text, value):
    doc = extract(Document(text, metadata={"date": WEDNESDAY}))
    assert doc["Time"].column("value") == (value,)


def test_each_end_of_a_range_takes_what_it_lacks():
    assert values("3-5 March 2024") == [("3", "2024-03-03"), ("5 March 2024", "2024-03-05")]
    assert values("November to February 2024")[0] == ("November", "2023-11")
    assert values("11 to 1 pm", WEDNESDAY)[0] == ("11", "2024-03-13T11:00")
    assert values("1999-01")[1] == ("01", "2001")


def test_months_share_a_relative_year():
    assert [v for _, v in values("February and March last year", WEDNESDAY)] == [
        "2023-02",
        "2023-03",
    ]


def test_a_year_in_brackets_dates_the_rest_of_its_sentence():
    assert values("In 2001 came Dusk (2008), and four years later Dawn.")[2][1] == "2012"


def test_a_time_takes_its_day_from_beyond_another_zone():
    assert values("at 10:35 a.m. (0735 GMT) Monday", WEDNESDAY)[0][1] == "2024-03-11T10:35"


def test_a_reported_quarter_follows_its_last_day():
    found = values("In the quarter ended July 31, sales rose from a year earlier.", "2023-11-01")
    assert [value for _, value in found] == ["2023-Q2", "2023-07-31", "2022-Q2"]


def test_an_ambiguous_date_is_marked():
    (time,) = apply(TIMES, Document("Signed 03/04/2024."))["Time"]
    assert (time["value"], time["alternatives"]) == ("2024-XX-XX", ["2024-03-04", "2024-04-03"])


def test_an_ambiguous_date_follows_the_parameter_or_the_other_dates():
    assert values("03/04/2024", step=Times(order="day-first"))[0][1] == "2024-04-03"
    assert values("03/04/2024 or 25/12/2023")[0][1] == "2024-04-03"
    assert values("03/04/2024 or 12/25/2023")[0][1] == "2024-03-04"
    assert values("03/04/2024", "2024-03-04")[0][1] == "2024-03-04"
    assert values("03/04/2024, 12/25/2023, 25/12/2023")[0][1] == "2024-XX-XX"


@pytest.mark.parametrize(
    "text",
    [
        "May I ask Theresa May, of USA Today?",
        "They march, and it may rain.",
        "Call 555-2010 about room 2010, $1999 or 2000 mg.",
        "A 45-year-old man said good morning.",
        "Version 1.2.3 of 13/13/2024",
        "Mix them at a ratio of 1:10, or use a 1:20 dilution.",
        "In his twenties he wrote RFC 2045, version 10.11.12 and CVE-2021-1234.",
        "last\n\nweek",
        'He quoted Mark 8:31 and 9:31 on "60 Minutes", and the Good Friday accord.',
        "See §§ 1110, 1111 and https://example.org/nightly/ for the $35 day rate.",
    ],
)
def test_what_only_looks_like_a_time_is_left(text):
    assert values(text, WEDNESDAY) == []


def test_values_compare_in_patterns(extract):
    doc = extract("It opened on 2 April 2024, and not in January 2024.")
    assert [hit.text for hit in Pattern("Time[value>=2024-03]").find(doc)] == ["2 April 2024"]


PIECES = """0 00 1 12 31 99 2024 9999 0000 1/2 3/4 31/02/24 24:00 99999999999999999999 - , . ' s th
to and the of last next every ago later in on at a half few May February Monday quarter years
centuries days hours am BC week weekend fifth million point"""


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES.split()), max_size=8),
    st.sampled_from([None, WEDNESDAY, "0001-01-01", "9999-12-31", "2024", "2024-13-45", "soon"]),
)
def test_any_run_of_words_gives_a_value(pieces, date):
    assert all(value for _, value in values(" ".join(pieces), date))


def test_it_keeps_the_contract():
    check_processor(Times(), ["It ends on 3 May."], metadata={"date": WEDNESDAY})
