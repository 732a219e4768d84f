import pytest

import standoff
from standoff import Document

TEXT = "🚀 Acme bought Bolt, or Bolt Ltd, and shut it down."
LINES = """R1\tOwner Arg1:T1 Arg2:T3
T1\tFirm 2 6\tAcme
T2\tBuy 7 13\tbought
T3\tFirm 14 18\tBolt
T4\tFirm 23 31\tBolt Ltd
T5\tClose 37 41;45 49\tshut down
E1\tBuy:T2 Buyer:T1 Bought:T3
E2\tClose:T5 Cause:E1
*\tAlias T3 T4
A1\tSize T1 large
A2\tNegated E2
N1\tReference T1 Register:12\tAcme plc
#1\tAnnotatorNotes R1\tNot sure.
"""


@pytest.fixture
def doc(files):
    files.write("in/a.ann", LINES)
    files.write("in/a.txt", TEXT)
    files.write("in/annotation.conf", "[entities]")
    return files.read("in")


def test_relations_events_and_gaps_are_read(doc):
    assert doc["Source/Close"].texts() == ["shut down"]
    assert doc["Source/Firm"][0]["Size"] == "large"
    assert doc["Events/Close"][0]["Cause"]["Bought"].text == "Bolt"
    assert doc["Events/Close"][0]["Negated"] is True
    [owner] = doc["Relations/Owner"]
    assert (owner.text, owner["Arg1"].text, owner["note"]) == (
        "Acme bought Bolt",
        "Acme",
        "Not sure.",
    )


def test_either_file_names_the_same_document(files, doc):
    by_annotations = files.read("in/a.ann")
    assert (by_annotations.id, by_annotations.source) == (doc.id, doc.source)
    assert len(list(standoff.read(sorted((files.folder / "in").iterdir())))) == 1


def test_the_same_lines_go_back(files, doc):
    files.assert_survives(doc, "brat")
    written = (files.folder / "out/a.ann").read_text("utf-8")
    assert sorted(written.splitlines()) == sorted(LINES.splitlines())


def test_events_whose_triggers_are_not_exported_become_spans(files, doc):
    report = files.export(doc, "brat", layers=["Events/*"])
    assert files.read("out")["Source/Events_Buy"].texts() == ["bought"]
    assert any("Source/Buy" in loss for loss in report.losses)


def test_a_span_over_a_line_end_is_one_line_with_two_fragments(files):
    doc = Document("New\r\nYork", id="a")
    doc.add("Place", 0, 9)
    back, losses = files.again(doc, "brat")
    assert (files.folder / "out/a.ann").read_bytes() == b"T1\tPlace 0 3;5 9\tNew York\n"
    assert back.text == doc.text
    assert "line end" in losses


def test_labels_become_types_and_references_relations(files, annotated):
    back, losses = files.again(annotated, "brat")
    assert back["Source/GPE"].texts() == ["Oslo", "New York"]
    assert ("Oslo", "Go") in [(r["Arg1"].text, r["Arg2"].text) for r in back["Relations/head"]]
    assert (back.metadata, "metadata" in losses) == (annotated.metadata, False)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("T1\tName 3 5\tBo", "text has changed"),
        ("T1 Name 0 3 Ann", "line 1: it is not a brat annotation"),
        ("R1\tKnows Arg1:T1 Arg2:T2", "T1, which is not defined"),
    ],
)
def test_annotations_that_do_not_fit_are_refused(files, lines, cause):
    files.write("a.txt", "Ann\r\nBo")
    assert cause in files.refusal("a.ann", lines)


@pytest.mark.parametrize("text", ["🚀🚀 Bo", "Ann:\r\nBo"])
def test_offsets_of_java_or_from_before_windows_line_ends_are_followed(files, text):
    files.write("a.txt", text)
    assert files.read("a.ann", "T1\tName 5 7\tBo")["Source/Name"].texts() == ["Bo"]


def test_the_configuration_declares_all_that_is_used(files, doc):
    files.export(doc, "brat")
    assert (files.folder / "out/annotation.conf").read_text("utf-8").split("\n\n") == [
        "[entities]\nFirm",
        "[relations]\n<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>\n"
        "Alias\tArg1:Firm, Arg2:Firm, <REL-TYPE>:symmetric-transitive\nOwner\tArg1:Firm, Arg2:Firm",
        "[events]\nBuy\tBuyer*:Firm, Bought*:Firm\nClose\tCause*:Buy",
        "[attributes]\nNegated\tArg:Close\nSize\tArg:Firm, Value:large\n",
    ]


@pytest.mark.parametrize("span", ["0 3", "1 4"])
def test_offsets_may_count_a_byte_order_mark_or_not(files, span):
    files.write("a.txt", "\ufeffAnn left.")
    doc = files.read("a.ann", f"T1\tName {span}\tAnn")
    assert doc["Source/Name"].texts() == ["Ann"]
    files.assert_survives(doc, "brat")


def test_the_configuration_holds_no_value_that_brat_takes_for_a_macro(files):
    doc = Document("p < 0.05 and n > 30", id="a")
    doc.add_layer("Token", [2, 15], [3, 16], lemma=["<", ">"])
    files.export(doc, "brat")
    assert "lemma\tArg:Token, Value:>\n" in (files.folder / "out/annotation.conf").read_text()
    assert files.read("out")["Source/Token"].column("lemma") == ("<", ">")
