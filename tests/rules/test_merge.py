import pytest
from pydantic import ValidationError

import standoff
from standoff import Document
from standoff.model.scope import Scope, by_layer
from standoff.model.values import Ref
from standoff_rules.merge import Merge


@pytest.fixture
def doc():
    doc = Document("The Bank of England met Ann in Oslo.")
    doc.add("Entity", 4, 19, label="ORG")
    doc.add("Entity", 24, 27, label="PERSON")
    doc.add("Entity", 31, 35, label="GPE")
    doc.add("Lookup", 12, 19, list="countries")
    doc.add("Lookup", 31, 35, list="cities")
    return doc


def merged(doc, **parameters):
    Merge(**parameters).process(doc)
    return [(annotation.text, annotation.get("label")) for annotation in doc["Merged"]]


@pytest.mark.parametrize(
    ("policy", "labels"),
    [
        ("all", ["ORG", "countries", "PERSON", "cities", "GPE"]),
        ("unique", ["ORG", "countries", "PERSON", "cities"]),
        ("first", ["countries", "PERSON", "cities"]),
        ("longest", ["ORG", "PERSON", "cities"]),
    ],
)
def test_each_policy_settles_overlaps_its_own_way(doc, policy, labels):
    layers = [{"layer": "Lookup", "label_from": "list"}, "Entity"]
    assert [label for _, label in merged(doc, layers=layers, overlaps=policy)] == labels


def test_filters_see_labels_before_they_are_renamed(doc):
    source = {"layer": "Entity", "where": {"label": ["GPE", "ORG"]}, "relabel": {"GPE": "PLACE"}}
    assert merged(doc, layers=[source]) == [("Bank of England", "ORG"), ("Oslo", "PLACE")]


def test_unless_leaves_annotations_out(doc):
    source = {"layer": "Lookup", "unless": {"list": "cities"}}
    assert merged(doc, layers=[source]) == [("England", None)]


def test_set_adds_and_removes_features(doc):
    merged(doc, layers=[{"layer": "Lookup", "set": {"label": "PLACE", "list": None}}])
    assert [annotation.features for annotation in doc["Merged"]] == [{"label": "PLACE"}] * 2


def test_fragments_survive(doc):
    doc.layer("Key/Event").add_fragments([(20, 23), (28, 30)])
    assert merged(doc, layers=["Key/Event"]) == [("met in", None)]


def test_references_survive_though_their_layer_is_not_read(doc):
    doc.add("Mention", 31, 35, entity=doc["Entity"][2])
    merge = Merge(layers=["Mention"])
    view = doc.view(Scope(by_layer(merge.reads, {}), by_layer(merge.writes, {}), {}))
    merge.process(view)
    assert view["Merged"].coded("entity").values == (Ref("Entity", 2),)


def test_a_mistyped_feature_in_a_filter_is_refused_before_any_run():
    merge = Merge(layers=[{"layer": "Entity", "where": {"lable": "ORG"}}])
    with pytest.raises(standoff.StandoffError, match=r'Did you mean "Entity\.label"'):
        standoff.Pipeline.of(standoff.load("annotate"), merge)


def test_a_layer_cannot_be_merged_into_itself():
    with pytest.raises(ValidationError, match="give `into` a new name"):
        Merge(layers=["Entity"], into="Entity")
