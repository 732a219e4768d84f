import json

import pytest

from standoff import Document

TEXT = "Ann Lee left Oslo."
ROCKET = "🚀 Ann left Oslo."


def labelled(layer):
    return [(each.text, each.get("label")) for each in layer]


def relations(layer):
    return [(each["Arg1"].text, each.get("label"), each["Arg2"].text) for each in layer]


def lines(files):
    return list(map(json.loads, (files.folder / "out/documents.jsonl").read_bytes().splitlines()))


def region(id, start, end, label, **value):
    value = {"start": start, "end": end, "labels": [label], **value}
    return {"id": id, "type": "labels", "from_name": "label", "to_name": "t", "value": value}


@pytest.mark.parametrize(
    "tags",
    [
        "B-PER I-PER O B-LOC B-LOC",
        "I-PER I-PER O I-LOC B-LOC",
        "B-PER E-PER O S-LOC S-LOC",
        "B-PER L-PER O U-LOC U-LOC",
    ],
)
@pytest.mark.parametrize(("name", "gap", "end"), [("a.txt", " ", "\n"), ("a.tsv", "\t", " \r\n")])
def test_every_tagging_scheme_gives_the_same_spans(files, tags, name, gap, end):
    words = ["Ann", "Lee", "#", "Oslo", "Rome"]
    rows = [word + gap + tag + end for word, tag in zip(words, tags.split(), strict=True)]
    doc = files.read(name, "".join([*rows, end, f"Bo{gap}I-PER"]))
    assert labelled(doc["Source/Entity"]) == [
        ("Ann Lee", "PER"),
        ("Oslo", "LOC"),
        ("Rome", "LOC"),
        ("Bo", "PER"),
    ]
    assert doc["Source/Sentence"].texts() == ["Ann Lee # Oslo Rome", "Bo"]


def test_conll_2003_has_documents_parts_of_speech_and_chunks(files):
    start = "-DOCSTART- -X- -X- O\n\n"
    content = f"{start}Ann NNP B-NP B-PER\nleft VBD B-VP O\n\n{start}Go VB B-VP O\n\n"
    first, second = files.items("train.txt", content)
    assert labelled(first["Source/Chunk"]) == [("Ann", "NP"), ("left", "VP")]
    assert first["Source/Token"].column("tag") == ("NNP", "VBD")
    assert (second.id, len(second["Source/Entity"])) == ("train.txt:2", 0)
    files.export([first, second], "conll-2003")
    assert (files.folder / "out/documents.conll").read_text() == content


def test_numbered_tokens_comments_and_chinese(files):
    doc = files.read("a.iob2", "# newdoc id = d1\n1\t北\tB-LOC\t-\n2\t京\tI-LOC\t-\n3\t好\tO\t-\n")
    assert (doc.id, doc.text, doc["Source/Entity"].texts()) == ("d1", "北京好", ["北京"])


def test_a_line_with_no_tag_is_named(files):
    assert 'line 3: "left"' in files.refusal("a.conll", "Ann B-PER\nLee I-PER\nleft\n. O\n")


@pytest.mark.parametrize(
    "text", ["Vitamin B-12\nBoeing B-52\n", "Plan B\nPlan O\n", "We flew a B-twin\nand a B-jet\n"]
)
def test_prose_does_not_pass_for_tags(files, text):
    assert files.read("a.txt", text).text == text


@pytest.mark.parametrize("format", ["bio", "bioes", "conll-2003"])
def test_tags_are_written_on_the_documents_tokens(files, annotated, format):
    back, _ = files.again(annotated, format)
    assert labelled(back["Source/Entity"]) == [
        ("Oslo", "GPE"),
        ("Bo", "PERSON"),
        ("New York", "GPE"),
    ]
    assert back["Source/Token"].texts() == annotated["Token"].texts()
    assert len(back["Source/Sentence"]) == 2


def test_bio_cuts_words_at_spans_and_reports_an_overlap(files):
    doc = Document("preOslo city", id="a")
    doc.add_layer("Entity", [3, 3], [12, 7], label=["BIG PLACE", "GPE"])
    losses = files.export(doc, "bioes").losses
    written = (files.folder / "out/documents.conll").read_text()
    assert written == "-DOCSTART-\tO\n\npre\tO\nOslo\tB-BIG_PLACE\ncity\tE-BIG_PLACE\n\n"
    assert any("overlap" in loss for loss in losses)


def test_doccano_spans_relations_and_document_labels(files):
    entities = [
        {"id": 7, "label": "PER", "start_offset": 0, "end_offset": 7},
        {"id": 9, "label": "LOC", "start_offset": 13, "end_offset": 17},
    ]
    records = [
        {"id": 1, "text": TEXT, "label": [[0, 7, "PER"]], "Comments": [], "year": 2020},
        {
            "text": TEXT,
            "entities": entities,
            "relations": [{"from_id": 7, "to_id": 9, "type": "left"}],
        },
        {"text": TEXT, "label": ["travel", "news"]},
        {"text": TEXT, "label": "travel", "entities": {"urls": []}},
    ]
    spans, linked, classed, plain = files.items("a.jsonl", "\n".join(map(json.dumps, records)))
    assert (spans.id, spans.metadata) == ("1", {"year": 2020})
    assert labelled(spans["Source/Entity"]) == [("Ann Lee", "PER")]
    assert relations(linked["Source/Relation"]) == [("Ann Lee", "left", "Oslo")]
    assert labelled(classed["Source/Category"]) == [(TEXT, "travel"), (TEXT, "news")]
    assert (list(plain.layers), plain.metadata["label"]) == (["Paragraph"], "travel")


@pytest.mark.parametrize(("span", "noticed"), [([12, 16], False), ([11, 15], True)])
def test_doccano_counts_utf16_unless_that_cuts_words(files, caplog, span, noticed):
    doc = files.read("a.jsonl", json.dumps({"text": ROCKET, "label": [[*span, "LOC"]]}))
    assert doc["Source/Entity"].texts() == ["Oslo"]
    assert ("code points" in caplog.text) == noticed


def test_a_bad_record_is_named_and_the_rest_are_read(files):
    records = [{"text": "Go", "label": [[0, 9, "X"]]}, {"text": "Go", "label": [[0, 2, "X"]]}]
    bad, good = files.items("a.jsonl", "\n".join(map(json.dumps, records)))
    assert "line 1" in bad.cause
    assert "0-9 is no span" in bad.cause
    assert good["Source/Entity"].texts() == ["Go"]


def test_doccano_gets_the_shape_that_the_labels_need(files):
    doc = Document(ROCKET, id="a")
    doc.add("Category", 0, len(ROCKET), label="travel")
    files.export(doc, "doccano")
    assert lines(files)[0]["label"] == ["travel"]
    oslo = doc.add("Entity", 11, 15, label="LOC")
    files.export(doc, "doccano", layers=["Entity"], force=True)
    assert lines(files)[0]["label"] == [[12, 16, "LOC"]]
    doc.add("Entity", 2, 5, label="PER", left=oslo)
    files.export([doc, doc], "doccano", force=True)
    assert [record["relations"] for record in lines(files)] == [
        [{"from_id": 1, "to_id": 2, "type": "left"}],
        [{"from_id": 3, "to_id": 4, "type": "left"}],
    ]


def test_prodigy_keeps_what_was_turned_down_apart(files):
    span = {"start": 0, "end": 7, "label": "PER", "token_start": 0, "token_end": 1, "score": 0.5}
    tokens = [{"text": TEXT[a:b], "start": a, "end": b} for a, b in [(0, 3), (4, 7), (8, 12)]]
    link = {"head": 2, "child": 1, "child_span": span, "label": "subject"}
    records = [
        {"text": TEXT, "spans": [span], "tokens": tokens, "relations": [link], "answer": "accept"},
        {"text": TEXT, "spans": [span], "answer": "reject", "meta": {"year": 2020}},
        {"text": TEXT, "accept": ["travel"], "answer": "accept"},
        {"text": TEXT, "label": "sport", "answer": "reject"},
    ]
    linked, rejected, chosen, denied = files.items("a.jsonl", "\n".join(map(json.dumps, records)))
    assert linked["Source/Entity"][0].features == {"label": "PER", "score": 0.5}
    assert relations(linked["Source/Relation"]) == [("left", "subject", "Ann Lee")]
    assert ("Source/Entity" in rejected, rejected["Rejected/Entity"].texts()) == (
        False,
        ["Ann Lee"],
    )
    assert rejected.metadata == {"answer": "reject", "year": 2020}
    assert chosen["Source/Category"][0]["label"] == "travel"
    assert denied["Rejected/Category"][0]["label"] == "sport"


def test_prodigys_tokens_spell_the_text_and_hold_the_spans(files, annotated):
    files.export(annotated, "prodigy")
    [task] = lines(files)
    tokens = task["tokens"]
    assert "".join(token["text"] + " " * token["ws"] for token in tokens) == annotated.text
    for span in task["spans"]:
        edges = tokens[span["token_start"]]["start"], tokens[span["token_end"]]["end"]
        assert edges == (span["start"], span["end"])


def test_label_studio_keeps_annotators_and_predictions_apart(files):
    ann, oslo = region("a", 0, 7, "PER"), region("b", 13, 17, "LOC")
    result = [
        ann,
        oslo,
        {
            "id": "b",
            "type": "choices",
            "from_name": "size",
            "value": {"start": 13, "end": 17, "choices": ["big"]},
        },
        {"type": "relation", "from_id": "b", "to_id": "a", "direction": "left", "labels": ["left"]},
        {"type": "choices", "from_name": "topic", "value": {"choices": ["travel"]}},
        {"type": "rating", "from_name": "stars", "value": {"rating": 4}},
    ]
    task = {
        "id": 5,
        "data": {"review": TEXT, "year": 2020},
        "annotations": [
            {"result": [], "was_cancelled": True},
            {"result": result},
            {"result": [ann]},
        ],
        "predictions": [{"result": [oslo | {"score": 0.9}]}],
    }
    for options in ({}, {"text_field": "data.review"}, {"format": "label-studio"}):
        doc = files.read("a.json", json.dumps([task]), **options)
        assert (doc.id, doc.text, doc.metadata) == ("5", TEXT, {"year": 2020})
    assert doc["Source/Entity"][1].features == {"label": "LOC", "size": "big"}
    assert relations(doc["Source/Relation"]) == [("Ann Lee", "left", "Oslo")]
    assert doc["Source/Category"][0].features == {"label": "travel", "from_name": "topic"}
    assert doc["Source/Answer"][0]["value"] == {"rating": 4}
    assert doc["Prediction/Entity"][0]["score"] == 0.9
    back, _ = files.again(doc, "label-studio")
    assert back["Annotation2/Entity"].texts() == ["Ann Lee"]
    assert back["Prediction/Entity"].texts() == ["Oslo"]
    assert '<Label value="LOC"/>' in (files.folder / "out/label-config.xml").read_text()


@pytest.mark.parametrize(("text", "start"), [(ROCKET, 11), (ROCKET, 12), ("Go\r\nto Oslo", 6)])
def test_the_quoted_text_settles_how_offsets_count(files, text, start):
    result = [region("a", start, start + 4, "LOC", text="Oslo")]
    task = {"data": {"text": text}, "annotations": [{"result": result}]}
    assert files.read("a.json", json.dumps(task))["Source/Entity"].texts() == ["Oslo"]


def test_a_span_that_misses_its_quoted_text_is_refused(files):
    record = {"text": TEXT, "ner": [{"start": 0, "end": 3, "text": "Bo", "labels": ["PER"]}]}
    assert 'should cover "Bo"' in files.refusal("a.json", json.dumps([record]))


def test_offsets_that_a_data_frame_made_floats_are_read_and_others_refused(files):
    doc = files.read("a.jsonl", json.dumps({"text": TEXT, "label": [[0.0, 7.0, "PER"]]}))
    assert doc["Source/Entity"].texts() == ["Ann Lee"]
    task = {"data": {"text": TEXT}, "annotations": [{"result": [region("a", None, 7, "PER")]}]}
    assert "whole number" in files.refusal("a.json", json.dumps(task))
