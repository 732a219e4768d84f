import pickle

import pytest

from standoff import Cluster, Document, StandoffError


def test_offsets_count_code_points():
    assert Document("Go 🚀 to Oslo").add("Place", 8, 12).text == "Oslo"


def test_a_lone_surrogate_leaves_offsets_intact():
    assert Document("a \ud83d b").text == "a \ufffd b"


@pytest.mark.parametrize("span", [(-1, 2), (2, 1), (0, 4)])
def test_a_span_must_lie_in_the_text(span):
    with pytest.raises(StandoffError, match="is no span of 3 characters"):
        Document("abc").add("A", *span)


@pytest.mark.parametrize("value", [object(), {1: 2}, float("nan"), 2**64, {"a"}, [b"x"]])
def test_a_bad_value_is_refused_by_name_and_adds_nothing(value):
    doc = Document("abc")
    with pytest.raises(StandoffError, match=r'feature "A\.bad"'):
        doc.add("A", 0, 1, good=1, bad=value)
    assert len(doc["A"]) == 0


@pytest.mark.parametrize("column", [[1.0, float("inf")], [None, 2**63], [0, -(2**64)]])
def test_a_bad_value_in_a_column_is_refused(column):
    with pytest.raises(StandoffError, match=r'feature "A\.bad"'):
        Document("abc").add_records("A", bad=column)


def test_a_value_is_copied_in_and_out():
    value = ["a"]
    annotation = Document("abc").add("A", 0, 1, items=value)
    value.append("b")
    annotation["items"].append("c")
    assert annotation["items"] == ["a"]


def test_references_follow_their_targets_into_text_order():
    doc = Document("one two")
    two, one = doc.add("Word", 4, 7), doc.add("Word", 0, 3)
    one["next"] = two
    doc.add_record("Pair", words={"both": [one, two]})
    copy = pickle.loads(pickle.dumps(doc))
    assert copy["Word"].texts() == ["one", "two"]
    assert copy["Word"][0]["next"].text == "two"
    assert [word.text for word in copy.records("Pair")[0]["words"]["both"]] == ["one", "two"]


def test_fragments_give_the_text():
    annotation = Document("pick it up").layer("Verb").add_fragments([(0, 4), (8, 10)])
    assert (annotation.start, annotation.end, annotation.text) == (0, 10, "pick up")


def test_a_mistyped_layer_gets_a_suggestion():
    doc = Document("abc")
    doc.add("Entity", 0, 1)
    with pytest.raises(StandoffError, match='Did you mean "Entity"'):
        doc["Entty"]


def test_only_members_of_one_cluster_refer_to_each_other():
    first, second = Document("a"), Document("b")
    with pytest.raises(StandoffError, match="only a cluster step"):
        first.add("A", 0, 1, other=second.add("A", 0, 1))
    first, second = Cluster([Document("a"), Document("b")])
    assert first.add("A", 0, 1, other=second.add("A", 0, 1))["other"].text == "b"


def test_the_language_follows_the_metadata():
    doc = Document("The cat is on the mat.")
    assert doc.language == "en"
    doc.metadata = {"language": "de"}
    assert doc.language == doc.view().language == "de"


@pytest.mark.parametrize("given", [{"text": b"abc"}, {"text": None}, {"text": "", "metadata": [1]}])
def test_a_document_needs_a_string_and_a_mapping(given):
    with pytest.raises(StandoffError, match="must be a"):
        Document(**given)


def test_in_asks_whether_an_annotation_has_a_feature():
    doc = Document("abc")
    first, second = doc.add("A", 0, 1, label="x"), doc.add("A", 1, 2)
    assert ("label" in first, "label" in second, "other" in first) == (True, False, False)
