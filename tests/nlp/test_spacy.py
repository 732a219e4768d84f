import json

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


def load(write, parameters, before=("tokenizer", "sentence-splitter", "ner")):
    steps = [*({"use": use} for use in before), {"use": "spacy", "with": parameters}]
    return standoff.load(write("p.yaml", json.dumps({"steps": steps})))


def test_negspacy_runs_from_yaml_on_stored_entities_and_can_be_queried(write, tmp_path):
    pipeline = load(
        write,
        {
            "imports": ["negspacy.negation"],
            "given": ["Token", "Sentence", "Entity"],
            "add": [{"factory": "negex"}],
            "keep": ["Entity.negex"],
        },
    )
    note = write("note.txt", "She has never  been to Norway.\n\nShe lives in Spain.")
    with standoff.open_store(tmp_path / "s.db") as store:
        standoff.run(pipeline, note, store=store)
        assert [hit.text for hit in store.query("Entity[negex=true]")] == ["Norway"]
        assert [hit.text for hit in store.query("Entity[negex=false]")] == ["Spain"]


def test_spacymoji_gives_features_to_stored_tokens_even_where_it_merges_them(write, tmp_path):
    keep = ["Token._.is_emoji", "Token.emoji_desc", "Doc.has_emoji"]
    parameters = {"given": ["Token"], "add": [{"factory": "emoji"}], "keep": keep}
    with standoff.open_store(tmp_path / "s.db") as store:
        standoff.run(
            load(write, parameters, ["tokenizer"]), write("a.txt", "Go 🚀 👍🏿 now"), store=store
        )
        assert [hit.text for hit in store.query("Token[is_emoji=true]")] == ["🚀", "👍", "🏿"]
        assert [hit.text for hit in store.query("Token[emoji_desc=rocket]")] == ["🚀"]
        assert next(iter(store.documents())).records("Doc")[0]["has_emoji"] is True


def test_a_sentencizer_writes_sentences():
    doc = run("It rained.\n We left.", add=[{"factory": "sentencizer"}])
    assert doc["Sentence"].texts() == ["It rained.", "We left."]


def test_a_models_tokens_are_kept_with_the_attributes_that_are_named():
    keep = ["Token.lemma", "Token.morph", "Token.head", "Sentence", "Doc.noun_chunks"]
    doc = run("Ann sold\nthe boats.", model="en_core_web_sm", keep=keep)
    ann, sold, _, boats, _ = doc["Token"]
    assert (boats["lemma"], boats["morph"]) == ("boat", "Number=Plur")
    assert ann["head"] == boats["head"] == sold
    assert [(span.text, span["group"]) for span in doc["Span"]] == [
        ("Ann", "noun_chunks"),
        ("the boats", "noun_chunks"),
    ]


OWN_COMPONENT = """
from spacy.language import Language
from spacy.tokens import Span

Span.set_extension("root_lemma", default=None, force=True)

@Language.component("test_roots")
def roots(doc):
    for sentence in doc.sents:
        sentence._.root_lemma = sentence.root.lemma_ if doc.has_annotation("DEP") else "unparsed"
    return doc
"""
ROOTS = {
    "imports": ["roots.py"],
    "given": ["Token", "Sentence"],
    "add": [{"factory": "test_roots"}],
    "keep": ["Sentence.root_lemma"],
}


def test_a_file_beside_the_pipeline_registers_a_component_that_sees_the_stored_parse(write):
    write("roots.py", OWN_COMPONENT)
    doc = load(write, ROOTS, ["tokenizer", "parser"])("\n Ann sold  the boats.\n\nThey sank.\n")
    assert doc["Sentence"].column("root_lemma") == ("sell", "sink")


def test_given_sentences_win_over_a_parse_that_disagrees(write):
    write("roots.py", OWN_COMPONENT)
    steps = [
        {"use": "tokenizer"},
        {"use": "parser", "rename": {"Sentence": "Parsed"}},
        {"use": "sentence-splitter", "with": {"lines": "sentence"}},
        {"use": "spacy", "with": ROOTS},
    ]
    doc = standoff.load(write("p.yaml", json.dumps({"steps": steps})))(
        "Ann sold the\nboats. Bo left."
    )
    assert doc["Sentence"].column("root_lemma") == ("unparsed", "unparsed")


def test_entities_that_a_component_adds_to_given_ones_become_spans(write):
    ruler = {
        "factory": "entity_ruler",
        "initialize": {"patterns": [{"label": "X", "pattern": "rain"}]},
    }
    doc = load(write, {"given": ["Token", "Entity"], "add": [ruler]})("We saw rain in Norway.")
    assert doc["Entity"].texts() == ["Norway"]
    assert [(span.text, span["group"], span["label"]) for span in doc["Span"]] == [
        ("rain", "ents", "X")
    ]


def test_a_long_text_is_cut_between_given_sentences(write, monkeypatch):
    monkeypatch.setattr("standoff_nlp.spacy.CHARACTERS_AT_ONCE", 50)
    parameters = {
        "imports": ["negspacy.negation"],
        "given": ["Token", "Sentence", "Entity"],
        "add": [{"factory": "negex"}],
        "keep": ["Entity.negex"],
    }
    doc = load(write, parameters)("He left.\tShe has never in all her life been to Norway. " * 3)
    assert [e["negex"] for e in doc["Entity"] if e.text == "Norway"] == [True] * 3


def test_output_that_is_not_stored_gets_one_notice_unless_it_is_dropped(caplog):
    added = [{"factory": "sentencizer"}, {"factory": "negex"}]
    settings = {"model": "en_core_web_sm", "imports": ["negspacy.negation"], "add": added}
    pipeline = standoff.Pipeline.of(Spacy(**settings, drop=["Token.*"]))
    for _ in range(2):
        pipeline("She has never been to Norway.")
    (message,) = caplog.messages
    assert "gives Entity.negex, which" in message


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"imports": ["no_such_module"]}, "cannot import no_such_module"),
        ({"add": [{"factory": "negexx"}]}, "under `imports`"),
        ({"add": [{"factory": "sentencizer"}], "keep": ["Token.lema"]}, 'mean "lemma"'),
        ({"add": [{"factory": "test_weather"}], "keep": ["Sentence"]}, "Add `sentencizer`"),
    ],
)
def test_a_wrong_import_component_or_name_is_explained(parameters, message):
    with pytest.raises(StandoffError, match=message):
        run("Ann left.", **parameters)
