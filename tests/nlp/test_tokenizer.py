import random

import pytest
import spacy

from standoff import Document
from standoff_nlp.chunks import LONGEST
from standoff_nlp.spacing import respaced
from standoff_nlp.tokenizer import Tokenizer


def test_offsets_count_code_points(annotate):
    last = annotate("Go 🚀 to Oslo")["Token"][-1]
    assert (last.start, last.end) == (8, 12)


def test_line_ends_keep_their_offsets_and_make_no_tokens(annotate):
    tokens = annotate("Ann left.\r\nBo\x0c came.")["Token"]
    assert tokens.texts() == ["Ann", "left", ".", "Bo", "came", "."]
    assert (tokens[3].start, tokens[3].end) == (11, 13)


def test_a_lone_surrogate_is_one_token(annotate):
    assert annotate("a \ud83d b")["Token"].starts.tolist() == [0, 2, 4]


def test_a_contraction_carries_its_full_form(annotate):
    assert annotate("We can't")["Token"].column("norm") == (None, "can", "not")


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fi", "Se on ns. iso talo.", "Se on ns. iso talo ."),
        ("sv", "Ta t.ex. bussen.", "Ta t.ex. bussen ."),
        ("lt", "Labas, „pasauli“!", "Labas , „ pasauli “ !"),
        ("zh", "我用Python 3.11写。", "我 用 Python 3.11 写 。"),
        ("ja", "東京でコーヒーを飲む。", "東 京 で コーヒー を 飲 む 。"),
        ("ko", "나는 간다.", "나는 간다 ."),
        ("th", "ฉันกินข้าว ทุกวัน", "ฉันกินข้าว ทุกวัน"),
        ("cy", "Bore da, bawb.", "Bore da , bawb ."),
    ],
)
def test_any_language_works_without_a_model(annotate, language, text, expected):
    assert annotate(text, language=language)["Token"].texts() == expected.split()


def test_a_language_with_tokens_that_hold_spaces_keeps_them_in_a_long_text(annotate):
    tokens = annotate("Vive  en EE. UU. ahora.\n\n" * 100, language="es")["Token"]
    assert tokens.texts() == ["Vive", "en", "EE. UU.", "ahora", "."] * 100


@pytest.mark.parametrize("language", ["en", "de", "fi"])
def test_tokens_equal_spacys_on_jumbles_of_affixes_and_special_cases(annotate, language):
    stock, dice = spacy.blank(language).tokenizer, random.Random(0)
    cases = [case for case in sorted(stock.rules) if case.strip()]
    parts = [*"()\"'.,!-/$%…", "...", "'s", "km", "5", "word", "Name", "a@b.org", "www.a.org"]
    for _ in range(3):
        chunks = [
            "".join(dice.choice(dice.choice([cases, parts, parts])) for _ in range(n % 4 + 1))
            for n in range(1000)
        ]
        text = respaced(" w ".join(chunks), language).text
        expected = [token.text for token in stock(text)]
        assert annotate(text, language=language)["Token"].texts() == expected


def test_a_long_run_without_spaces_is_cut_and_nothing_is_lost(annotate):
    text = "x" * 250_500 + " end"
    words = annotate(text)["Token"].texts()
    assert max(map(len, words)) == LONGEST
    assert "".join(words) == text.replace(" ", "")


def test_a_batch_may_mix_languages_and_empty_texts():
    given = [("en", "don't"), ("en", ""), ("en", " a"), ("zh", "你好"), ("en", "b ")]
    docs = [Document(text, metadata={"language": language}) for language, text in given]
    Tokenizer().process_batch(docs)
    assert [doc["Token"].texts() for doc in docs] == [["do", "n't"], [], ["a"], ["你", "好"], ["b"]]


def test_a_models_own_rules_apply_and_are_read_again_when_it_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path / "cache"))
    nlp = spacy.blank("xx")
    for parts in (["gim", "me"], ["gi", "mme"]):
        nlp.tokenizer.add_special_case("gimme", [{"ORTH": part} for part in parts])
        nlp.to_disk(tmp_path / "model")
        doc = Document("gimme")
        Tokenizer(model=str(tmp_path / "model")).process(doc)
        assert doc["Token"].texts() == parts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ber\u00adgen and Oslo\u200b. \ufeffYes\u2060", "Ber\u00adgen and Oslo . Yes"),
        ("well-\u200bknown \u200b", "well - known"),
        ("We will return!It was the room.the bed", "We will return ! It was the room . the bed"),
        ("-No fever\n-Cough, -5 or -x", "- No fever - Cough , -5 or -x"),
        ("Lund¹² paid $250³ in 2019.⁴ for 10⁶ km²", "Lund ¹² paid $ 250 ³ in 2019 . ⁴ for 10⁶ km²"),
        ("He died in 1901.[2]", "He died in 1901 . [ 2 ]"),
    ],
)
def test_tokens_are_the_words_that_a_reader_sees(annotate, text, expected):
    assert annotate(text)["Token"].texts() == expected.split(" ")
