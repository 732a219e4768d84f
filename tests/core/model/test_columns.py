import numpy as np
import pytest

from standoff import Cluster, Document, StandoffError


def test_vectors_follow_their_annotations_into_text_order():
    doc = Document("ab")
    doc.add_layer("A", [1, 0], [2, 1]).set_vectors("v", [[1, 2], [np.nan, np.nan]])
    ordered = Document("ab")
    ordered.attach(doc.parts())
    assert [each["v"] for each in ordered["A"]] == [None, [1.0, 2.0]]
    assert ordered["A"].vectors("v").dtype == np.float32


def test_vectors_written_as_lists_read_as_a_matrix():
    doc = Document("ab")
    doc.add("A", 0, 1, v=[1.0, 2.0]), doc.add("A", 1, 2)
    np.testing.assert_array_equal(doc["A"].vectors("v"), [[1, 2], [np.nan, np.nan]])


@pytest.mark.parametrize("matrix", [[1.0], [[1.0, np.nan]], [[np.inf]], [[1.0], [2.0]]])
def test_a_bad_matrix_is_refused(matrix):
    with pytest.raises(StandoffError, match=r"A\.v"):
        Document("ab").add_layer("A", [0], [1]).set_vectors("v", matrix)


def test_records_are_added_by_the_column():
    records = Cluster([]).add_records("Term", word=["a", "b"], weight=np.array([1.0, 2.0]))
    assert [each.features for each in records] == [
        {"word": "a", "weight": 1.0},
        {"word": "b", "weight": 2.0},
    ]


def test_an_id_that_is_no_string_is_explained():
    with pytest.raises(StandoffError, match="id must be a string"):
        Document("x", id=1)


@pytest.mark.parametrize("known", ["yes", True, -1, 2])
def test_a_bad_count_of_known_documents_is_explained(known):
    with pytest.raises(StandoffError, match="whole number from 0 to 1"):
        _ = Cluster([Document("x")], metadata={"known": known}).unread
