import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from standoff import Document
from standoff.testing import apply, check_processor
from standoff_extract.quantities.quantities import Quantities

QUANTITIES = Quantities()


def found(text, step=QUANTITIES):
    doc = apply(step, Document(text, metadata={"language": "en"}))
    return [(each.text, each["value"], each.get("unit")) for each in doc["Quantity"]]


@pytest.mark.parametrize(
    ("text", "kind", "value", "unit", "more"),
    [
        ("$3.2m", "money", 3_200_000, "USD", {}),
        ("£8bn", "money", 8_000_000_000, "GBP", {}),
        ("340p", "money", 3.4, "GBP", {}),
        ("1.250,50 €", "money", 1250.5, "EUR", {}),
        ("HK$350", "money", 350, "HKD", {}),
        ("CHF 12,500.00", "money", 12500, "CHF", {}),
        ("20 million Canadian dollars", "money", 20_000_000, "CAD", {}),
        ("ten dollars and fifty cents", "money", 10.5, "USD", {}),
        ("Five Thousand Dollars ($5,000)", "money", 5000, "USD", {}),
        ("500 pesos", "money", 500, "XXX", {}),
        ("between $5 and $10 million", "money", 5_000_000, "USD", {"upper": 10_000_000}),
        ("5–10 mg", "measure", 5, "mg", {"upper": 10}),
        ("15 mg/kg/day", "measure", 15, "mg/kg/day", {}),
        ("10 µM", "measure", 10, "umol/L", {}),
        ("−5 °C", "measure", -5, "°C", {}),
        ("60 miles an hour", "measure", 60, "mi/h", {}),
        ("3 square kilometres", "measure", 3, "km2", {}),
        ("6 feet 3 inches", "measure", 6.25, "ft", {}),
        ("thirty (30) days", "measure", 30, "day", {}),
        ("54.3 ± 8.1 years", "measure", 54.3, "year", {"margin": 8.1}),
        ("seven-to-ten-year", "measure", 7, "year", {"upper": 10}),
        ("2gb", "measure", 2, "GB", {}),
        ("5k miles", "measure", 5000, "mi", {}),
        ("half a mile", "measure", 0.5, "mi", {}),
        ("up to 7 1/2 per cent", "percent", 7.5, "%", {"bound": "at-most"}),
        ("at least two dozen", "number", 24, None, {"bound": "at-least"}),
        ("two million three hundred thousand", "number", 2_300_000, None, {}),
        ("a hundred and five", "number", 105, None, {}),
        ("seven point six five", "number", 7.65, None, {}),
        ("500 to 1 million", "number", 500, None, {"upper": 1_000_000}),
        ("1.5e-3", "number", 0.0015, None, {}),
        ("1 250 000 euros", "money", 1_250_000, "EUR", {}),
        ("EUR 1 500", "money", 1500, "EUR", {}),
        ("1.250.000 euros", "money", 1_250_000, "EUR", {}),
        ("CHF 1'250.50", "money", 1250.5, "CHF", {}),
        ("$(4.2) million", "money", -4_200_000, "USD", {}),
        ("$5 B", "money", 5_000_000_000, "USD", {}),
        ("J$20", "money", 20, "XXX", {}),
        ("PHP 1,500", "money", 1500, "PHP", {}),
        ("a quarter of a million dollars", "money", 250_000, "USD", {}),
        ("a million and a half", "number", 1_500_000, None, {}),
        ("five-eighths of an inch", "measure", 0.625, "in", {}),
        ("3 × 10⁸ m/s", "measure", 300_000_000, "m/s", {}),
        ("10 MBps", "measure", 10, "MB/s", {}),
        ("16 GiB", "measure", 16, "GiB", {}),
        ("5 degrees below zero", "measure", -5, "°", {}),
        ("fifty percent (50%) or more", "percent", 50, "%", {"bound": "at-least"}),
        ("three-quarters", "number", 0.75, None, {}),
    ],
)
def test_a_quantity_is_one_span(text, kind, value, unit, more):
    (quantity,) = apply(QUANTITIES, Document(f"we saw {text} there"))["Quantity"]
    expected = {"kind": kind, "value": value, **({"unit": unit} if unit else {}), **more}
    assert (quantity.text, quantity.features) == (text, expected)


def test_a_change_is_two_quantities_and_no_range():
    assert found("It rose from 5 to 8 percent.") == [("5", 5, "%"), ("8 percent", 8, "%")]
    assert found("It ranged from 5 to 8 percent.") == [("5 to 8 percent", 5, "%")]
    assert found("Shares rose 15 pence to $3.") == [("15 pence", 0.15, "GBP"), ("$3", 3, "USD")]


def test_two_quarters_are_no_fraction():
    assert found("Sales grew for two quarters.")[0][1] == 2


def test_a_change_by_a_little_to_a_lot_is_no_range():
    assert found("The index fell 3 to 97.") == [("3", 3, None), ("97", 97, None)]


@pytest.mark.parametrize(
    ("text", "bound"),
    [
        ("It must not weigh more than 5 kg.", "at-most"),
        ("It shouldn't be under 5 kg.", "at-least"),
        ("It is not light but over 5 kg.", "more-than"),
        ("It is not clear whether more than 5 kg fits.", "more-than"),
        ("Why not add more than 5 kg?", "more-than"),
        ("Nor may it be wet, nor be under 5 kg.", "at-least"),
    ],
)
def test_a_negation_turns_a_bound_round(text, bound):
    assert apply(QUANTITIES, Document(text))["Quantity"].column("bound") == (bound,)


def test_numbers_in_columns_stay_apart():
    assert [value for _, value, _ in found("sales of $120   340 units")] == [120, 340]


def test_each_dimension_is_a_quantity():
    assert found("a screen of 800 x 600 pixels") == [("800", 800, None), ("600", 600, None)]


def test_half_is_a_quantity_only_of_something():
    assert found("half of it, in the second half of May") == [("half", 0.5, None)]


def test_a_list_shares_its_unit():
    assert found("nine or ten months") == [("nine", 9, "month"), ("ten months", 10, "month")]
    assert found("a month or two") == [("two", 2, "month")]


def test_a_blood_pressure_is_two_quantities():
    assert found("BP 120/80") == [("120", 120, "mmHg"), ("80", 80, "mmHg")]


def test_the_context_settles_pounds_and_m():
    assert [unit for *_, unit in found("It weighs 12 pounds and costs 40 pounds.")] == ["lb", "GBP"]
    assert found("5m people ran 100m") == [("5m", 5_000_000, None), ("100m", 100, "m")]
    assert [value for _, value, _ in found("the 5000m and 10000m, or 400m hurdles")] == [
        5000, 10_000, 400,
    ]  # fmt: skip


def test_a_version_of_php_is_no_money():
    assert [unit for *_, unit in found("We use PHP 7.4 here.") if unit] == []


def test_a_shared_currency_name_follows_the_parameter():
    step = Quantities(currencies={"dollar": "CAD", "peso": "MXN"})
    assert [unit for *_, unit in found("$5, US$5 and 5 pesos", step)] == ["CAD", "USD", "MXN"]


@pytest.mark.parametrize(
    "text",
    [
        "On 4 March 2021, at 9:30 am, and in 1999.",
        "See Roe v. Wade, 410 U.S. 113, 120 (1973); 547 U. S. 398; 38 U.S.C. §§ 5102, 5103(a).",
        "Flight 800, section 5, Fig. 2, type 2 diabetes, COVID-19 and H5N1 [6, 19, 20].",
        "Call 555-123-4567, or visit 10 Downing Street.",
        "1. The first.\n2. The second, which we won 3-1.",
        "See 424 F.3d 183, 185 n. 2; Id. at 922 n. 23. Count 1 alleges a breach of section 653m.",
        "It is due under 18 U.S.C. § 3553 and sections 3.1, 3.2, and 3.4, in the second half.",
        "Use 3.10.4 or 3.11.2, as 3.9 lacks 22.3+dfsg, 43~beta, SIZE=1 and 0x80.",
        "We ran gnat-3.11p on cv(1,j) => 2**32 at 1080p, as RFC 3986 says.",
        "It may be 12 500 km, or €1.250.",
        "I for one read 2 Kings 10:30.",
        "No one asked, and one may doubt it.",
    ],
)
def test_labels_dates_and_citations_are_no_quantities(text):
    assert found(text) == []


def test_the_parse_tells_a_count_from_a_pronoun(extract):
    doc = extract("She has one child. The red one is on chromosome 17.")
    assert [(each.start, each.text) for each in doc["Quantity"]] == [(8, "one")]


def test_a_label_passes_its_sense_to_its_list_and_its_other_uses(extract):
    doc = extract(
        "We flew a Boeing 747 with the Nuvi 255W. Rows 17 and 27 of a 747 hold 20 people."
    )
    assert [each.text for each in doc["Quantity"]] == ["20"]


def test_a_watt_is_kept_where_nothing_makes_it_a_name(extract):
    assert extract("It draws 255W from a 60W supply.")["Quantity"].column("value") == (255, 60)


PIECES = """0 1 2.5 1,000 3,5 1/2 120/80 99999999999999999999999 - ± ( ) / ^ 10 e x $ £ p m % to and
or between about over a half one hundred trillion point mg per feet pounds cents mmHg BP ½ . ,"""


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.sampled_from(["", " "]))
def test_any_run_of_words_gives_numbers(pieces, space):
    for text, value, _ in found(space.join(pieces)):
        assert text and isinstance(value, int | float)


def test_it_keeps_the_contract():
    check_processor(Quantities(), ["It cost $5 to $10."])
