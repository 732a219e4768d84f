import conllu
import pytest

import standoff
from standoff import Document

TREEBANK = """# newdoc id = first
# sent_id = 1
# text = Ann can't go al mar.
1 Ann Ann PROPN _ Number=Sing 4 nsubj _ _
2-3 can't _ _ _ _ _ _ _ _
2 ca can AUX _ _ 4 aux _ _
3 n't not PART _ _ 4 advmod _ _
4 go go VERB _ _ 0 root 0:root _
4.1 went go VERB _ _ _ _ 4:conj _
5-6 al _ _ _ _ _ _ _ _
5 a a ADP _ _ 7 case _ _
6 el el DET _ _ 7 det _ _
7 mar mar NOUN _ _ 4 obl _ SpaceAfter=No
8 . . PUNCT _ _ 4 punct _ _

# newpar
1 Oslo _ _ _ _ _ _ _ _
2 froze _ _ _ _ _ _ _ _

"""
TREEBANK = "".join(
    line if line[0] == "#" else line.replace(" ", "\t") for line in TREEBANK.splitlines(True)
)


def test_words_multiword_tokens_and_heads_are_read(files):
    doc = files.read("a.conllu", TREEBANK.replace("\n", "\r\n"))
    tokens = doc["Source/Token"]
    assert (doc.id, doc.text) == ("first", "Ann can't go al mar.\n\nOslo froze")
    assert tokens.texts()[:6] == ["Ann", "ca", "n't", "go", "al", "al"]
    assert (tokens[5]["form"], tokens[5]["head"].text, tokens[3]["head"]) == (
        "el",
        "mar",
        tokens[3],
    )
    assert doc["Source/MultiwordToken"].texts() == ["can't", "al"]


def test_a_treebank_goes_back_byte_for_byte(files):
    files.assert_survives(files.read("a.conllu", TREEBANK), "conllu")
    assert (files.folder / "out/first.conllu").read_text("utf-8") == TREEBANK


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("\t7\tcase", "\t9\tcase", "line 11: the head"),
        ("7\tmar\t", "7 mar ", "line 13: a word needs 10"),
        ("5-6", "5-9", "line 10: the range"),
        ("3\tn't", "3-4\tx" + "\t_" * 8 + "\n3\tn't", "line 7: the range"),
        ("2\tfroze\t_", "3\tfroze\t_", "line 18: the id"),
        ("Oslo\t_", "Oslo", "line 17: a word needs 10"),
    ],
)
def test_a_bad_document_is_named_and_the_next_is_read(files, right, wrong, cause):
    failure, doc = files.items("a.conllu", TREEBANK.replace(right, wrong) + TREEBANK)
    assert failure.cause.startswith(cause)
    assert len(doc["Source/Sentence"]) == 2


def test_the_conllu_library_reads_what_steps_wrote(files, annotated):
    report = files.export(annotated, "conllu")
    first, second = conllu.parse(report.files[0].read_text("utf-8"))
    assert [word["form"] for word in [*first, *second]] == annotated["Token"].texts()
    assert [word["head"] for word in first] == [0, 1, 1, 1, 1]
    assert second.to_tree().token["form"] == "said"
    assert '"Entity" is left out, since CoNLL-U has no place for it' in report.losses


@pytest.mark.parametrize("text", ["Ann left.\r\nBo came.", " \tAnn\xa0left.  Bo|\\came.\n"])
def test_white_space_survives(files, text):
    doc = Document(text)
    for word in ("Ann", "left", "Bo", "came"):
        doc.add("Token", text.index(word), text.index(word) + len(word))
    doc.add_layer("Sentence", doc["Token"].starts[::2], doc["Token"].ends[1::2])
    back, _ = files.again(doc, "conllu")
    assert back.text == text
    assert back["Source/Token"].starts.tolist() == doc["Token"].starts.tolist()


def test_a_treebank_is_written_before_a_steps_tokens(files):
    doc = files.read("a.conllu", TREEBANK)
    doc.add("Token", 0, 3)
    report = files.export(doc, "conllu")
    assert report.files[0].read_text("utf-8") == TREEBANK
    assert list(report.losses) == ['"Token" is left out, since CoNLL-U has no place for it']


def test_a_document_with_no_tokens_fails_alone(files, annotated):
    report = files.export([Document("Bare.", id="bare"), annotated], "conllu")
    assert (report.documents, [failure.document for failure in report.failures]) == (1, ["bare"])


def test_a_pipeline_builds_on_a_treebanks_tokens(files):
    steps = "steps:\n- use: ner\n  rename: {Token: Source/Token, Sentence: Source/Sentence}\n"
    doc = standoff.load(files.write("ner.yaml", steps))(files.read("a.conllu", TREEBANK))
    assert "Ann" in doc["Entity"].texts()
    assert "Token" not in doc


def test_a_space_at_the_end_of_a_line_is_no_value(files):
    doc = files.read("a.conllu", "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_ \n")
    assert doc["Source/Token"][0].get("misc") is None


def test_spacing_is_taken_only_from_the_keys_that_state_it(files):
    words = [("1", "Go", "CorrectSpaceAfter=No"), ("2", "on", "SpaceAfter=No")]
    sentence = "".join(f"{id}\t{form}" + "\t_" * 7 + f"\t{misc}\n" for id, form, misc in words)
    assert files.read("a.conllu", f"{sentence}\n# newpar\n{sentence}").text == "Go on\n\nGo on"


def test_other_columns_are_not_taken_for_the_usual_ones(files):
    columns = "# global.columns = ID FORM UPOS LEMMA XPOS FEATS HEAD DEPREL NE MISC\n"
    assert "CoNLL-U Plus" in files.refusal("a.conllu", columns + TREEBANK)
