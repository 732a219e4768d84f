import pytest

from standoff_evaluate.rouge import _tokenized, _truncated, rouge


def test_the_longest_common_subsequence_follows_word_order():
    scores = rouge("storm hit the coast", ["the coast hit storm drains"])
    assert scores["1"] == pytest.approx((4 / 5, 1, 8 / 9))
    assert scores["2"].recall == pytest.approx(1 / 4)
    assert scores["L"].recall == pytest.approx(2 / 5)


def test_references_are_pooled_and_repeats_clipped():
    assert rouge("sea sea sea", ["sea wall", "sea to sea now"])["1"].recall == 3 / 6


def test_skip_bigrams_span_at_most_four_words():
    near, far = (rouge("a z", [f"a {gap} z"])["SU4"].precision for gap in ("1 2 3 4", "1 2 3 4 5"))
    assert (near, far) == (1, 0.5)


def test_consecutive_matches_weigh_more():
    together, apart = (rouge(text, ["a b c d"])["W"].recall for text in ("a b x x", "a x c x"))
    assert together > apart


def test_words_are_stemmed_as_in_the_original_and_in_any_script():
    assert _tokenized("Geese went flooding, as-is.\nÅska", None, None) == [
        ["goose", "go", "flood", "as", "is"],
        ["åska"],
    ]


def test_a_limit_cuts_the_last_line():
    assert _truncated("a b\n\nc d", 3, None) == ["a b", "c"]
    assert _truncated("ab\ncå", None, 4) == ["ab", "c"]


def test_an_empty_summary_scores_nothing():
    assert set(rouge("", ["a b"]).values()) == {(0, 0, 0)}


def test_the_vowel_signs_of_a_word_belong_to_it():
    assert rouge("किताब", ["कातिब किताब"])["1"] == pytest.approx((1 / 2, 1, 2 / 3))
    assert rouge("किताब", ["कातिब"])["1"].recall == 0
