from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

import standoff
from standoff import Document
from standoff.errors import StandoffError
from standoff_nlp.batch import LONGEST_PIECE
from standoff_nlp.ner import Ner
from standoff_nlp.parser import Parser
from standoff_nlp.sentence_splitter import SentenceSplitter
from standoff_nlp.tokenizer import Tokenizer


def results(doc):
    return {
        part.layer: {n: list(c.values) for n, c in part.columns.items()} for part in doc.parts()
    }


def test_tokens_get_lemmas_tags_and_heads(annotate):
    doc = annotate("Ann sold the boats. They sank.", Parser())
    ann, sold, _, boats = list(doc["Token"])[:4]
    assert (boats["lemma"], boats["pos"], boats["tag"]) == ("boat", "NOUN", "NNS")
    assert (boats["dep"], boats["morph"]) == ("dobj", "Number=Plur")
    assert ann["head"] == boats["head"] == sold["head"] == sold
    assert doc["Sentence"].texts() == ["Ann sold the boats.", "They sank."]


def test_given_sentences_each_become_one_tree(annotate):
    text = "Ann sold the boats They sank He swam home. It rained."
    doc = annotate(text, SentenceSplitter(), Parser(keep_sentences=True))
    for sentence in doc["Sentence"]:
        tokens = doc["Token"].within(sentence)
        assert [token["dep"] for token in tokens].count("ROOT") == 1
        assert all(token["head"] in tokens for token in tokens)


def test_a_long_paragraph_is_cut_between_sentences(annotate):
    sentence = "The old ferry left the harbour late."
    count = LONGEST_PIECE * 3 // 8
    doc = annotate(" ".join([sentence] * count), Parser())
    assert doc["Sentence"].texts() == [sentence] * count


def test_an_endless_sentence_is_cut_too(annotate):
    doc = annotate("and " * (LONGEST_PIECE * 2 + 1), Parser())
    sizes = [len(doc["Token"].within(sentence)) for sentence in doc["Sentence"]]
    assert max(sizes) <= LONGEST_PIECE
    assert sum(sizes) == len(doc["Token"])


def test_blank_imported_tokens_are_passed_over():
    doc = Document("Ann \n left")
    doc.add_layer("Token", [0, 3, 4, 6], [3, 3, 5, 10])
    Parser().process(doc)
    assert doc["Token"].column("lemma") == ("Ann", None, None, "leave")
    assert doc["Token"].links("head").tolist() == [3, -1, -1, 3]


def test_results_depend_on_neither_the_batch_nor_other_threads(varied_texts):
    steps = Tokenizer(), Parser(), Ner()
    together = [Document(text, metadata={"language": "en"}) for text in [*varied_texts, ""]]
    for step in steps:
        step.process_batch(together)
    alone = [Document(doc.text, metadata=doc.metadata) for doc in together]
    with ThreadPoolExecutor(4) as threads:
        alone = list(threads.map(standoff.Pipeline.of(*steps), alone))
    assert list(map(results, alone)) == list(map(results, together))


def test_text_in_another_language_than_the_models_is_refused(annotate):
    with pytest.raises(StandoffError, match="fi"):
        annotate("Se on iso talo.", Parser(), language="fi")


@pytest.mark.parametrize(("step", "message"), [(Parser, "no parser"), (Ner, "no entities")])
def test_a_model_that_lacks_the_component_says_so(annotate, tmp_path, step, message):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(StandoffError, match=message):
        annotate("Ann left.", step(model=tmp_path))


def test_a_model_does_not_see_soft_hyphens(annotate):
    doc = annotate("Ann sold the bo\u00adats in Nor\u00adway.", Parser(), Ner())
    assert doc["Token"][3]["lemma"] == "boat"
    assert (doc["Entity"][-1].text, doc["Entity"][-1]["label"]) == ("Nor\u00adway", "GPE")
