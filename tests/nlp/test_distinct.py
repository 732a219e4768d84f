import random

import pytest

from standoff_nlp.distinct import FEW_ROWS, coded, mapped


@pytest.mark.parametrize("rows", [0, 1, FEW_ROWS, 1000])
def test_mapping_over_codes_gives_what_mapping_over_values_gives(rows):
    dice = random.Random(0)
    words, tags = (dice.choices(some, k=rows) for some in (["a", "b", "c"], [None, "X"]))
    calls = []

    def join(word, tag):
        calls.append((word, tag))
        return tag or word

    found = mapped(join, coded(words), coded(tags))
    assert len(calls) <= (rows if rows <= FEW_ROWS else 6)
    assert list(found.values) == list(map(join, words, tags))
