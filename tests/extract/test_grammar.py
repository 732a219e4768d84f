import pytest

from standoff import Document, StandoffError
from standoff.testing import apply
from standoff_extract.quantities.quantities import Quantities
from standoff_extract.times.times import Times


def test_a_file_adds_a_unit_and_overrides_another(write):
    path = write("own.grammar", "unit:\n  puff[s] => unit=puff\n  m => unit=min\n")
    doc = apply(Quantities(grammar=path), Document("Take 2-4 puffs per day for 5 m now."))
    assert doc["Quantity"].column("unit") == ("puff/day", "min")


def test_the_examples_of_the_reference_work(write):
    times = write(
        "times.grammar",
        """
        relative:
            the morrow => unit=day shift=1
        set:
            qod => unit=day add=2
        time:
            the Closing Date | Completion => value=2024-06-30
        """,
    )
    amounts = write(
        "amounts.grammar",
        """
        currency:
            paise => currency=INR divide=100
        bound:
            in the region of => bound=about
        quantity:
            batch <number> => ignore
        scale:
            milliard => scale=1000000000
        """,
    )
    text = "On the morrow, qod, at Completion: 50 paise, batch 7, in the region of 2 milliard."
    doc = Document(text, metadata={"date": "2024-03-13", "language": "en"})
    doc = apply(Quantities(grammar=amounts), apply(Times(grammar=times), doc))
    assert doc["Time"].column("value") == ("2024-03-14", "P2D", "2024-06-30")
    assert doc["Quantity"].column("value") == (0.5, 2_000_000_000)
    assert doc["Quantity"].column("bound") == (None, "about")


def test_a_file_adds_dates_and_ignores_others(write):
    path = write(
        "own.grammar",
        """
        holiday:
            Lady Day  => month=3 day=25
        time:
            {post-op} day <count>  => type=DURATION unit=day
            Black Friday           => ignore
        """,
    )
    doc = apply(Times(grammar=[path]), Document("Lady Day 2020, Black Friday, post-op day three"))
    assert [(t.text, t["value"]) for t in doc["Time"]] == [
        ("Lady Day 2020", "2020-03-25"),
        ("day three", "P3D"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("puff => unit=puff", "own.grammar:1: a rule must stand under"),
        (
            "unit:\n puff => unti=puff",
            'own.grammar:2: there is no field "unti". Did you mean "unit"',
        ),
        ("unit:\n puff => power=9", 'own.grammar:2: "power" cannot be "9"'),
        ("unit:\n puff[s => unit=puff", 'own.grammar:2: a "]" is missing'),
        ("unit:\n <lenght> => unit=x", 'there is no term <lenght>. Did you mean "<length>"'),
        ("units:\n puff => unit=puff", 'no rule uses the term <units>. Did you mean "<unit>"'),
        ("unit:\n big <unit>", "own.grammar:2: the term <unit> contains itself"),
        ("unit:\n [puff]", "a pattern needs a word"),
        ("unit:\n /(/", "the regular expression is wrong"),
        ("unit:\n " + "(a|b) " * 20, "over 10,000 phrases"),
    ],
)
def test_a_mistake_is_reported_with_its_line(write, text, message):
    with pytest.raises(StandoffError) as error:
        Quantities(grammar=write("own.grammar", text)).setup()
    assert message in str(error.value)
