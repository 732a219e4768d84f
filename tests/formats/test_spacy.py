import json

import spacy
from spacy.tokens import DocBin

from standoff import Document
from standoff_formats import from_spacy, to_spacy


def test_spacy_opens_our_docbin_with_the_same_text_and_parse(files, annotated):
    [path] = files.export(annotated, "docbin").files
    [doc] = DocBin().from_disk(path).get_docs(spacy.blank("en").vocab)
    assert doc.text == annotated.text
    assert [token.text for token in doc if not token.is_space] == annotated["Token"].texts()
    assert [entity.text for entity in doc.ents] == annotated["Entity"].texts()
    assert (doc[3].lemma_, doc[3].head.text, len(list(doc.sents))) == ("oslo", "Go", 2)


def test_an_imported_docbin_survives_unchanged(files, annotated):
    doc, _ = files.again(annotated, "docbin")
    assert (doc.id, doc.metadata) == (annotated.id, annotated.metadata)
    assert doc["Source/Sentence"].texts() == annotated["Sentence"].texts()
    files.assert_survives(doc, "docbin")


def test_span_groups_and_categories_go_both_ways():
    original = spacy.blank("en")(" Bank of  England")
    original.spans["sc"] = [original.char_span(1, 17, "ORG"), original.char_span(10, 17, "GPE")]
    original.cats = {"money": 1.0}
    doc = from_spacy(original)
    assert doc["Spans/sc"].texts() == ["Bank of  England", "England"]
    back = to_spacy(doc)
    assert [token.text for token in back] == [token.text for token in original]
    assert ([span.label_ for span in back.spans["sc"]], back.cats) == (
        ["ORG", "GPE"],
        original.cats,
    )


def test_text_with_no_tokens_is_cut_so_that_annotations_fit():
    doc, losses = Document("An Oslofjord ferry."), []
    doc.add("Key/Place", 3, 7, sure=True)
    made = to_spacy(doc, report_loss=losses.append)
    assert [(span.text, span.label_) for span in made.spans["Key/Place"]] == [("Oslo", "Place")]
    assert losses == ['"Key/Place.sure" is left out, since spaCy has no place for that']


def test_a_file_that_is_no_docbin_is_refused(files):
    assert "not a spaCy DocBin" in files.refusal("a.spacy", "words")


def test_a_morph_feature_that_spacy_cannot_read_is_reported(files, annotated):
    annotated["Token"][0]["morph"] = "plural"
    assert '"Token.morph" is left out' in files.again(annotated, "docbin")[1]


def test_heads_that_are_plain_numbers_are_reported(files, annotated):
    from_gate, _ = files.again(annotated, "bdocjs")
    assert any("no dependency parse" in loss for loss in files.export(from_gate, "docbin").losses)


def test_a_model_learns_from_an_empty_answer_but_not_from_a_rejected_one(files):
    task = {"text": "Ann", "tokens": [{"text": "Ann", "start": 0, "end": 3}]}
    rejected = task | {"spans": [{"start": 0, "end": 3, "label": "DRUG"}], "answer": "reject"}
    accepted = task | {"spans": [], "answer": "accept"}
    docs = files.items("a.jsonl", f"{json.dumps(rejected)}\n{json.dumps(accepted)}")
    assert [to_spacy(doc)[0].ent_iob_ for doc in docs] == ["", "O"]
    assert not any(name.startswith("Source/") for name in docs[0].layers)  # or it would be a key
