import pytest
from spacy.language import Language

import standoff
from standoff.errors import StandoffError
from standoff_nlp.spacy import CHARACTERS_AT_ONCE, Spacy

BOATS = {"patterns": [{"label": "BOAT", "pattern": "Sea Wren", "id": "wren"}]}


@Language.component("test_weather")
def weather(doc):
    doc.cats = {"wet": float("rain" in doc.text)}
    doc.spans["openings"] = [doc[:2]]
    doc.spans["openings"].attrs["scores"] = [0.5]
    return doc


def run(text, **parameters):
    return standoff.Pipeline.of(Spacy(**parameters))(text)


def test_a_models_entities_are_kept_with_those_of_added_components():
    ruler = {"factory": "entity_ruler", "config": {"overwrite_ents": True}, "initialize": BOATS}
    doc = run("The Sea Wren left Norway.", model="en_core_web_sm", disable=["parser"], add=[ruler])
    assert [(entity.text, entity.features) for entity in doc["Entity"]] == [
        ("Sea Wren", {"label": "BOAT", "id": "wren"}),
        ("Norway", {"label": "GPE"}),
    ]


def test_span_groups_and_categories_are_kept_and_spans_end_before_white_space():
    doc = run("Cold \n rain fell.", add=[{"factory": "test_weather"}])
    assert [(s.text, s.features) for s in doc["Span"]] == [
        ("Cold", {"group": "openings", "score": 0.5})
    ]
    assert [record.features for record in doc.records("Category")] == [{"label": "wet", "score": 1}]


def test_a_long_text_keeps_its_offsets_and_averages_its_categories():
    filler = ("sun" + " " * 97) * (CHARACTERS_AT_ONCE // 100 - 1)
    added = [{"factory": "span_ruler", "initialize": BOATS}, {"factory": "test_weather"}]
    doc = run(f"{filler}\n\n{filler}rain on Sea Wren", add=added)
    assert (doc["Span"][-1].text, doc["Span"][-1]["group"]) == ("Sea Wren", "ruler")
    assert doc.records("Category")[0]["score"] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [({}, "no components"), ({"add": [{"factory": "entity_rule"}]}, "entity_rule")],
)
def test_a_pipeline_that_cannot_be_built_is_explained(parameters, message):
    with pytest.raises(StandoffError, match=message):
        run("Ann left.", **parameters)
