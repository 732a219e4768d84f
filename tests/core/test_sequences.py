from pathlib import Path

import pytest

import standoff
from standoff import Document, StandoffError


def test_a_slice_of_a_layer_is_a_list_of_annotations():
    doc = Document("a b c")
    words = doc.add_layer("Word", [0, 2, 4], [1, 3, 5])
    assert [word.text for word in words[1:]] == ["b", "c"]
    assert (words[5:], words[-1].text) == ([], "c")


def test_pipe_says_how_to_give_it_files():
    with pytest.raises(StandoffError, match=r"standoff\.read"):
        standoff.load("import").pipe(Path("news"))
