import pytest

from standoff import Document
from standoff.patterns import Pattern


@pytest.mark.parametrize(
    ("test", "passing", "failing"),
    [
        (
            "<=2024-03",
            ["2024-03-15", "2024-03-31T23:59", "2024-Q1", "2023"],
            ["2024", "2024-04-01"],
        ),
        (">=2024-03", ["2024-03", "2024-W10", "2024-SU", "2025"], ["2024", "2024-W09", "2024-WI"]),
        (">2024-03", ["2024-04-01TMO", "2024-H2"], ["2024-03-15", "XXXX-05", "P3D", "PAST_REF"]),
        ("<2024-03", ["2024-02-29", "199X", "199", "2024-01-XX"], ["2024-03-01", "2023-13", 3]),
        (">=2024", ["2024-03-15", "2024", 2024, 2500.5], ["2023-12-31", "XXXX-03", "202X"]),
        ("<=2024-W11", ["2024-03-17", "2024-W11-WE", "2024-W11-2"], ["2024-03-18", "2024-03"]),
        (">2024-03-15T09", ["2024-03-15T10:00Z", "2024-03-16"], ["2024-03-15 09:30:01+01:00"]),
        (">=XXXX-03", ["XXXX-03-15", "XXXX-SU"], ["XXXX-02-29", "2024-05"]),
        (">P3D", ["P1W", "PT73H", "P1M", "P1DE"], ["P3D", "PT90M", "PXD", "2024-03"]),
        (">1e6", [3.2e6, "1000001"], [1e6, "2024-03", None]),
        (">m", ["n"], ["a", 3]),
        (">=2020-21", ["2020-21", "2021-22"], ["2019-20"]),
        ('>"Room 1200"', ["Room 1300"], ["Room 1100"]),
    ],
)
def test_a_value_passes_only_if_all_of_it_is_in_range(test, passing, failing):
    doc = Document("x")
    for value in [*passing, *failing]:
        doc.add("Time", 0, 1, value=value)
    assert [hit.features["value"] for hit in Pattern(f"Time[value{test}]").find(doc)] == passing
