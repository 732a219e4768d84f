import pytest

from standoff import plain_document


@pytest.mark.parametrize(
    ("text", "headings", "paragraphs"),
    [
        ("Results\n\nSales rose.", ["Results"], ["Sales rose."]),
        ("Why us?\n-------\nWe try.", ["Why us?"], ["We try."]),
        ("====\r\n tool\r\n====\r\n\r\nIt runs.", ["tool"], ["It runs."]),
        ("Name    Age\n-----------\nAnn     7", [], ["Name    Age\n-----------\nAnn     7"]),
        ("It ended.\n---\nBo", [], ["It ended.\n---\nBo"]),
        ("Alone\n=====", [], ["Alone\n====="]),
    ],
)
def test_headings(text, headings, paragraphs):
    found = {name: layer.texts() for name, layer in plain_document(text).layers.items()}
    assert (found.get("Heading", []), found["Paragraph"]) == (headings, paragraphs)
