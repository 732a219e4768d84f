import pytest

from standoff import Document, Pipeline
from standoff.testing import apply, check_processor
from standoff_gate.splitter import GateSplitter
from standoff_gate.tagger import GateTagger
from standoff_gate.tokenizer import GateTokenizer


def tokens(text, **parameters):
    return apply(GateTokenizer(**parameters), Document(text))["Token"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$3.50bn GBP50 1980s", "$ 3 . 50 bn GBP 50 1980 s"),
        ("well-known Anglo-Saxon U.S.-led", "well-known Anglo- Saxon U . S . - led"),
        ("Jo's can't WON'T cannot o'clock O'Neil", "Jo 's ca n't WO N'T can not o'clock O ' Neil"),
        ("21st 21nd 4th 4things 'sad'", "21st 21 nd 4th 4 things ' sad '"),
        ("Zoe\u0308 北京x", "Zoe\u0308 北京 x"),
    ],
)
def test_tokens_follow_the_categories_of_their_characters(text, expected):
    assert " ".join(tokens(text).texts()) == expected


def test_tokens_have_gates_features():
    orths = "upperInitial upperInitial allCaps lowercase mixedCaps mixedCaps mixedCaps apostrophe"
    assert tokens("I Oslo NATO is iPhone McCoy CDs's").column("orth") == tuple(orths.split())
    assert [token.features for token in tokens("(£12")] == [
        {"string": "(", "length": "1", "kind": "punctuation", "position": "startpunct"},
        {"string": "£", "length": "1", "kind": "symbol", "symbolkind": "currency"},
        {"string": "12", "length": "2", "kind": "number"},
    ]


def test_each_space_is_a_token_and_so_is_a_line_end():
    spaces = apply(GateTokenizer, Document("a  b\r\nc"))["SpaceToken"]
    assert [(one.text, one["kind"]) for one in spaces] == [(" ", "space")] * 2 + [
        ("\r\n", "control")
    ]


def test_english_and_hyphens_are_optional():
    assert tokens("don't re-do", english=False, split_hyphens=True).texts() == [
        *["don", "'", "t", "re", "-", "do"]
    ]


def test_splits_mark_stops_and_line_breaks_between_sentences():
    doc = Pipeline.of(GateTokenizer, GateSplitter)("Dr. Lee paid $3.50.\n\nWhy? No reason")
    assert [(one.start, one["kind"]) for one in doc["Split"]] == [
        (18, "internal"),
        (19, "external"),
        (20, "external"),
        (24, "internal"),
    ]


def test_the_tagger_gives_penn_categories():
    doc = Pipeline.of(GateTokenizer, GateTagger)("Ann went to the bank (twice).")
    assert " ".join(doc["Token"].column("category")) == "NNP VBD TO DT NN ( RB ) ."


@pytest.mark.parametrize("step", [GateTokenizer, GateSplitter, GateTagger])
def test_each_step_keeps_the_contract(step):
    check_processor(step, after=Pipeline.of(GateTokenizer))
