import pytest

import standoff
from standoff import Document, StandoffError
from standoff_extract import replace_pronouns


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Maria Jensen resigned. Her deputy said that she'll stay, and thanked her.",
            "Maria Jensen resigned. Maria Jensen's deputy said that Maria Jensen will stay, and"
            " thanked Maria Jensen.",
        ),
        (
            'Tom Berg cut himself. "I am fine," he said.',
            'Tom Berg cut himself. "I am fine," Tom Berg said.',
        ),
        ("A farmer came. He left. It is raining.", "A farmer came. He left. It is raining."),
        ("", ""),
    ],
)
def test_only_pronouns_with_a_named_referent_are_replaced(extract, text, expected):
    assert replace_pronouns(extract(text)) == expected


def test_it_says_what_to_run_first():
    with pytest.raises(StandoffError, match="Run `annotate`"):
        replace_pronouns(Document("She left."))


def test_the_text_can_be_exported(extract, tmp_path):
    doc = extract(Document("Maria Jensen said that she left.", id="a.txt"))
    standoff.export([doc], "resolved-text", tmp_path / "out")
    assert (tmp_path / "out/a.txt").read_text() == "Maria Jensen said that Maria Jensen left."
