import random
from itertools import pairwise

import numpy as np
import pytest

from standoff_nlp import groups
from standoff_nlp.pieces import Pieces


@pytest.mark.parametrize("count", [0, 1, 400])
def test_each_piece_is_annotated_whole_and_once_and_keeps_its_place(count):
    dice = random.Random(0)
    bounds = np.cumsum([0, *(dice.choice([1, 7, 40, 1000]) for _ in range(count))])
    tokens = np.arange(bounds[-1])
    words = list(map(str, tokens))
    pieces = Pieces(words, words, (tokens % 2 == 0).tolist(), tokens % 3 - 1, bounds)
    sizes = []

    def describe(group):
        sizes.append(len(group.words))
        firsts = [group.words[a] for a, b in pairwise(group.bounds) for _ in range(a, b)]
        columns = group.words, group.norms, group.spaces, group.openings.tolist(), firsts
        return {"seen": list(zip(*columns, strict=True)), "unwanted": []}

    expected = {"seen": describe(pieces)["seen"]}
    sizes.clear()
    assert groups.in_groups(describe, pieces, ["seen"]) == expected
    assert sum(sizes) == len(words)
    assert all(0 < size <= groups.MOST_TOKENS for size in sizes)
