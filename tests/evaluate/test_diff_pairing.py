import random

import pytest
from scipy.optimize import linear_sum_assignment

from standoff_evaluate.diff.pairing import Mark, set_apart, unequal_pairs


@pytest.mark.parametrize(
    ("key", "response", "outcomes"),
    [
        ([(0, 3, "A")], [(0, 3, "A")], ["correct"]),
        ([(0, 3, "A")], [(2, 5, "A")], ["partial"]),
        ([(0, 3, "A")], [(0, 3, "B")], ["mislabelled"]),
        ([(0, 3, "A")], [(3, 5, "A")], ["missing", "spurious"]),
        ([(0, 3, "A")], [(0, 3, "A"), (0, 3, "A")], ["correct", "spurious"]),
        ([(0, 9, "A")], [(0, 3, "A"), (4, 9, "A")], ["partial", "spurious"]),
        ([(2, 2, "A")], [(0, 3, "A")], ["partial"]),
    ],
)
def test_each_mark_is_paired_at_most_once(key, response, outcomes):
    same, *others = set_apart([Mark(*mark) for mark in key], [Mark(*mark) for mark in response])
    unequal = sorted(pair.outcome for pair in unequal_pairs(*others))
    assert ["correct"] * len(same) + unequal == outcomes


def test_as_many_overlaps_are_paired_as_an_optimal_assignment_finds():
    chance = random.Random(1)
    spans = [Mark(start, start + length, "A") for start in range(20) for length in range(1, 7)]
    for _ in range(300):
        marks = chance.sample(spans, 12)
        key, response = marks[:6], marks[6:]
        overlaps = [[int(k.start < r.end and r.start < k.end) for r in response] for k in key]
        rows, columns = linear_sum_assignment(overlaps, maximize=True)
        best = sum(overlaps[row][column] for row, column in zip(rows, columns, strict=True))
        pairs = list(unequal_pairs(key, response))
        assert sum(pair.outcome == "partial" for pair in pairs) == best
        assert sorted(mark for pair in pairs for mark in pair if mark) == sorted(marks)
