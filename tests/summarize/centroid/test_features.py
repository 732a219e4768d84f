import math

import pytest

import standoff
from standoff import Cluster, Document, StandoffError
from standoff.model.plain_text import plain_document
from standoff.testing import apply, document
from standoff_summarize.centroid.entity_score import EntityScore
from standoff_summarize.centroid.sentence_filter import SentenceFilter
from standoff_summarize.centroid.sentence_scorer import SentenceScorer
from standoff_text import cosines, mean_vector, tfidf_vector

TEXT = (
    "Flood report\n\nThe flood closed the bridge. Engineers inspected the bridge. "
    "Floods are rare here.\n\nSchools stayed open."
)


@pytest.fixture(scope="module")
def doc():
    cluster = Cluster(
        [plain_document(TEXT, metadata={"title": "Engineers"})], metadata={"query": "school"}
    )
    return standoff.load("summarize-single")(cluster).documents[0]


def test_headings_are_numbered_but_take_no_position(doc):
    assert doc["Sentence"].column("index") == (1, 2, 3, 4, 5)
    assert doc["Sentence"].column("position") == (0, 1, 1 / 2, 1 / 3, 1 / 4)


def test_paragraph_position_is_initial_middle_or_final(doc):
    assert doc["Sentence"].column("paragraph_position") == (0, 1, 0.25, 0.5, 1)


def test_forms_of_a_word_share_a_lemma_frequency_and_a_term(doc):
    (floods,) = (token for token in doc["Token"] if token.text == "Floods")
    assert (floods["frequency"], floods["lemma_frequency"], floods["term"]) == (1, 3, "flood")


@pytest.mark.parametrize(
    ("unit", "similar"), [("title", [2]), ("query", [4]), ("previous", [1, 2]), ("next", [0, 1])]
)
def test_only_sentences_that_share_a_term_are_similar(doc, unit, similar):
    assert [s.ordinal for s in doc["Sentence"] if s[f"{unit}_similarity"]] == similar


def test_frequent_terms_raise_the_term_score(doc):
    assert doc["Sentence"][1]["term_score"] > 2 * doc["Sentence"][4]["term_score"]


def test_vectors_follow_the_formulas_of_the_paper():
    idfs = {"sea": 2.0, "wall": 3.0}
    vector = tfidf_vector(["sea", None, "sea", "wall"], idfs)
    assert vector == {"sea": 4, "wall": 3}
    assert tfidf_vector(["sea"] * 3, idfs, log=True)["sea"] == round(2 + 2 * math.log(3), 4)
    assert mean_vector([vector, {"sea": 2}]) == {"sea": 3, "wall": 1.5}
    assert cosines([{"sea": 1}, {}], vector) == [0.8, 0]


def test_an_entity_counts_by_its_share_of_all_mentions():
    sentences = ["Ann met Bo.", "Ann left.", "It rained."]
    doc = document(" ".join(sentences), Sentence=sentences, Entity=["Ann", "Bo", "Ann"])
    assert apply(EntityScore(), doc)["Sentence"].column("entity_score") == (1, 2 / 3, 0)


def test_an_excluded_section_takes_its_subsections_and_ends_at_its_peer():
    lines = ["2. Methods", "We dug.", "Tools", "Spades.", "Results", "We found coins.", "..."]
    headings = [(lines[0], {"level": 1}), ("Tools", {"level": 2}), ("Results", {"level": 1})]
    doc = document("\n".join(lines), Sentence=lines, Heading=headings)
    excluded = apply(SentenceFilter(sections=["methods"]), doc)["Sentence"].column("excluded")
    assert excluded == ("heading", "section", "heading", "section", "heading", None, "no words")


def scored(weights, **columns):
    doc = Document("a b c")
    doc.add_layer("Sentence", [0, 2, 4], [1, 3, 5], **columns)
    return apply(SentenceScorer(weights=weights), Cluster([doc])).documents[0]["Sentence"]


def test_features_are_normalised_over_the_candidates_and_then_weighted():
    sentences = scored(
        {"a": 2, "b": -1}, a=[99, 4, 2], b=[0, None, 5], excluded=["heading", None, None]
    )
    assert sentences.column("score") == (None, 2, 0)


def test_a_feature_that_is_no_number_cannot_be_weighted():
    with pytest.raises(AssertionError, match=r'"Sentence.a" is not a number'):
        scored({"a": 1}, a=["x", "y", "z"])


def test_a_mistyped_weight_is_found_as_the_pipeline_loads():
    with pytest.raises(StandoffError, match=r'Did you mean .*position"'):
        standoff.load("summarize-single", {"sentence-scorer.weights": {"positon": 1}})
