import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Span

import standoff
from standoff import Document, StandoffError
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.tokenizer import Tokenizer


def entities(doc):
    return [(entity.text, entity["label"]) for entity in doc["Entity"]]


def test_an_entity_ends_at_the_name_and_may_span_a_wrap(annotate):
    doc = annotate("We met Maria Jensen \nand flew to New\nYork with her.", Parser(), Ner())
    assert entities(doc) == [("Maria Jensen", "PERSON"), ("New\nYork", "GPE")]


def test_no_entity_crosses_a_paragraph(annotate):
    found = annotate("We flew to New\n\nYork is far.", Ner())["Entity"].texts()
    assert not any("\n" in text for text in found)


def test_a_name_at_the_end_of_a_long_text_has_the_whole_texts_offsets(annotate):
    text = ("it rained" + " " * 190 + ". ") * 10_000 + "Then Maria Jensen left."
    last = annotate(text, Ner())["Entity"][-1]
    assert (last.text, last.start) == ("Maria Jensen", text.index("Maria"))
    assert last.start > 2_000_000


def test_imported_tokens_and_sentences_are_used_through_rename(tmp_path):
    doc = Document("She flew to New York Times readers met Maria Jensen")
    starts = [0, 4, 9, 12, 16, 21, 27, 35, 35, 39, 45]  # a multiword token repeats a span
    doc.add_layer("Source/Token", starts, [3, 8, 11, 15, 20, 26, 34, 38, 38, 44, 51])
    doc.add_layer("Source/Sentence", [0, 21], [20, 51])
    (tmp_path / "p.yaml").write_text(
        "steps:\n- use: ner\n  rename: {Token: Source/Token, Sentence: Source/Sentence}\n"
    )
    found = standoff.load(tmp_path / "p.yaml")(doc)["Entity"].texts()
    assert (found[0], found[-1]) == ("New York", "Maria Jensen")


def test_a_folder_of_rules_beside_the_pipeline_file_serves_as_a_model(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "BOAT", "pattern": "Sea Wren"}])
    nlp.to_disk(tmp_path / "boats")
    (tmp_path / "p.yaml").write_text("steps:\n- use: tokenizer\n- use: ner\n  with: {model: boats}")
    doc = standoff.load(tmp_path / "p.yaml")("Hello.\n\nThe Sea Wren sank.")
    assert entities(doc) == [("Sea Wren", "BOAT")]


PACKAGE = """
from spacy.language import Language
from spacy.tokens import Span

@Language.component("test_first_word", assigns=["doc.ents"])
def first_word(doc):
    doc.ents = [Span(doc, 0, 1, "FIRST")]
    return doc
"""


def test_an_installed_model_may_bring_its_own_components(annotate, tmp_path, monkeypatch):
    folder = tmp_path / "en_first_words" / "en_first_words-1.0"
    folder.parent.mkdir()
    (folder.parent / "__init__.py").write_text(PACKAGE)
    nlp = spacy.blank("en")
    nlp.to_disk(folder)
    config = nlp.config
    config["nlp"]["pipeline"] = ["first"]
    config["components"]["first"] = {"factory": "test_first_word"}
    config.to_disk(folder / "config.cfg")
    monkeypatch.syspath_prepend(tmp_path)
    assert entities(annotate("Hello there.", Ner(model="en_first_words"))) == [("Hello", "FIRST")]


def test_a_chinese_model_refuses_tokens_that_are_not_its_own(tmp_path):
    nlp = spacy.blank("zh")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "GPE", "pattern": "Oslo"}])
    nlp.to_disk(tmp_path)
    doc, ner = Document("我去Oslo。", metadata={"language": "zh"}), Ner(model=tmp_path)
    assert entities(standoff.Pipeline.of(Tokenizer(model=tmp_path), ner)(doc)) == [("Oslo", "GPE")]
    with pytest.raises(StandoffError, match="Give `tokenizer` the same model"):
        standoff.Pipeline.of(Tokenizer(), ner)(doc)


@Language.component("test_undeclared_entities")
def undeclared_entities(doc):
    doc.ents = [Span(doc, 1, 3, "BOAT")]
    return doc


@pytest.mark.parametrize("factory", ["span_ruler", "test_undeclared_entities"])
def test_a_component_that_sets_entities_without_declaring_it_is_run(annotate, tmp_path, factory):
    nlp = spacy.blank("en")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "OTHER", "pattern": "sank"}])
    if factory == "span_ruler":
        ruler = nlp.add_pipe(factory, config={"annotate_ents": True})
        ruler.add_patterns([{"label": "BOAT", "pattern": "Sea Wren"}])
    else:
        nlp.add_pipe(factory)
    nlp.to_disk(tmp_path)
    found = entities(annotate("The Sea Wren sank.", Ner(model=tmp_path)))
    assert found == [(span.text, span.label_) for span in nlp("The Sea Wren sank.").ents]
    assert ("Sea Wren", "BOAT") in found


def test_a_damaged_model_gets_a_remedy(annotate, tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    (tmp_path / "tokenizer").write_bytes(b"\x85\xa1")
    with pytest.raises(StandoffError, match=r"may be damaged.*Install it again"):
        annotate("Ann left.", Ner(model=tmp_path))
