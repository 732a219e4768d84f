from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from standoff_transformers.windows import windows


@given(st.lists(st.booleans(), max_size=300), st.integers(4, 40))
def test_windows_fit_overlap_and_own_each_piece_once(begins_word, size):
    cut = windows(np.array(begins_word, dtype=bool), size)
    owned = [piece for window in cut for piece in range(window.own_start, window.own_end)]
    assert owned == list(range(len(begins_word)))
    for start, end, own_start, own_end in cut:
        assert start <= own_start <= own_end <= end <= start + size
        assert own_start < own_end or not begins_word
    assert all(left.end - right.start >= size // 8 for left, right in pairwise(cut))


def test_windows_are_even_and_begin_with_a_word():
    cut = windows(np.arange(1100) % 7 == 0, 510)
    assert [window.start % 7 for window in cut] == [0, 0, 0]
    assert all(400 < window.end - window.start < 420 for window in cut)
