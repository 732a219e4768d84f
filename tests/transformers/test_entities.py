import re

import numpy as np
import pytest

from standoff_transformers.encoder import LabelledPieces
from standoff_transformers.entities import entities
from standoff_transformers.word_pieces import Pieces


def found(text, tags, aggregation="first", pieces=r"\S+", scores=None):
    """Label each piece. One that follows a letter goes on with its word."""
    starts, ends = np.array([match.span() for match in re.finditer(pieces, text)]).T
    begins = np.array([not (text[start - 1 : start] + text[start]).isalpha() for start in starts])
    begins[0] = True
    labels = sorted({"O", *tags.split()})
    rows = np.eye(len(labels), dtype=np.float32)[[labels.index(tag) for tag in tags.split()]]
    rows *= np.array(scores or [1])[:, None]
    labelled = LabelledPieces(Pieces(starts, starts, ends, begins), rows)
    return [(text[a:b], label) for a, b, label, _ in entities(text, labelled, labels, aggregation)]


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER B-PER O B-LOC",
        "I-PER I-PER B-PER O I-LOC",
        "B-PER E-PER S-PER O S-LOC",
        "B-PER L-PER U-PER O U-LOC",
        "I-PER E-PER I-PER O LOC",
        "B-PER M-PER S-PER O S-LOC",
    ],
)
def test_every_tagging_scheme_is_read(tags):
    expected = [("Ann Lee", "PER"), ("Bo", "PER"), ("Oslo", "LOC")]
    assert found("Ann Lee Bo in Oslo", tags) == expected


def test_a_label_keeps_its_own_hyphens():
    assert found("a b", "B-creative-work first-name") == [
        ("a", "creative-work"),
        ("b", "first-name"),
    ]


@pytest.mark.parametrize(
    ("aggregation", "expected"),
    [
        ("first", [("Bergenia", "A")]),
        ("max", [("Bergenia", "B")]),
        ("average", [("Bergenia", "C")]),
        ("simple", [("Be", "A"), ("rg", "B"), ("enia", "C")]),
    ],
)
def test_a_word_gets_its_label_from_its_pieces(aggregation, expected):
    assert found("Bergenia", "A B C C", aggregation, "..", [0.5, 0.9, 0.6, 0.6]) == expected


def test_white_space_is_no_part_of_an_entitys_ends():
    assert found("to Oslo\n\n", "O B-LOC I-LOC B-PER", pieces=r" ?\w+|\n") == [("Oslo", "LOC")]
