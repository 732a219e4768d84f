import pytest
from hypothesis import given
from hypothesis import strategies as st

from standoff_summarize.centroid.ngram_filter import (
    WEIGHTS,
    CandidateSet,
    ngram_sets,
    ngram_similarity,
)

SENTENCES = st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=8)


def test_similarity_is_the_weighted_sum_of_jaccard_overlaps():
    a, b = ngram_sets(["the", "sea", "wall", "fell"]), ngram_sets(["the", "sea", "wall", "held"])
    assert ngram_similarity(a, b) == pytest.approx(0.1 * 3 / 5 + 0.2 * 2 / 4 + 0.3 * 1 / 3)
    assert ngram_similarity(a, a) == pytest.approx(1)


@given(st.lists(SENTENCES, max_size=10), SENTENCES, st.sampled_from([0.05, 0.1, 0.3]))
def test_the_index_finds_what_comparing_every_pair_finds(kept, words, threshold):
    candidates = CandidateSet(WEIGHTS, threshold)
    for number, sentence in enumerate(kept):
        candidates.add(number, sentence)
    similarities = [ngram_similarity(ngram_sets(words), ngram_sets(sentence)) for sentence in kept]
    best = max(similarities, default=0)
    expected = similarities.index(best) if best >= threshold else None
    assert candidates.most_similar(words) == expected
