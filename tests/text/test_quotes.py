import pytest

from standoff_text import quotations


@pytest.mark.parametrize(
    "quotation",
    [
        '"It is over."',
        "“It is 'over'.”",
        "``It is over.''",
        "`It is over.'",
        "«C'est fini.»",
        "„Es ist aus.“",
        "'It's a scandal. The farmers' fund is gone. He must go,'",
        "‘It’s the farmers’ fund,’",
        "'old boys'",
        "'Let 'em go, as in the '90s.'",
    ],
)
def test_each_kind_of_mark_makes_a_quotation(quotation):
    text = f"Bo spoke. {quotation} That was Ray's view."
    assert [text[start:end] for start, end in quotations(text)] == [quotation]


@pytest.mark.parametrize(
    "text",
    [
        "`Pipeline` runs the users' steps.",
        "In the '90s the boys' club shut.",
        "Let 'em go, it's late.",
        'A 12" pipe broke.',
    ],
)
def test_apostrophes_and_inches_make_none(text):
    assert list(quotations(text)) == []


@pytest.mark.parametrize("mark", "\"'‘")
def test_an_unclosed_quotation_ends_with_its_paragraph(mark):
    text = f"{mark}The wall is gone.\n\nIt fell."
    assert list(quotations(text)) == [(0, text.index("It"))]
