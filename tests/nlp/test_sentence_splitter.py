import pytest
from hypothesis import given
from hypothesis import strategies as st

import standoff
from standoff_nlp import split_sentences
from standoff_nlp.sentence_splitter import SentenceSplitter

# A bar stands before each sentence after the first.
CASES = {
    "en": [
        "It fell. |Banks shut! |Why? |Nobody knows",
        "Dr. Lee met Mr. J. R. Smith of Acme Inc. on Jan. 5. |They talked.",
        "She joined the U.S. Army. |He left the U.S. |The rest stayed.",
        "It opens at 5 p.m. Monday. |See Fig. 3 and No. 4. |I said no. |Then I left.",
        "He fell ill. |Doctors came from Peoria, Ill. Monday night.",
        'He said, "Stop." |Then he left (for good.) |"Why?" she asked. |"Who?" Ann Lee asked.',
        'He said, " Stop . " |Then he left .',
        "``It is over,'' he said. |``Go home.'' |They went.",
        "It cost $3.50 at example.org in 1999. |2000 was worse.",
        "Well... maybe not. |Yahoo! said so.",
        "He died in 1901.[2] |His son lived on. [3] [4] |Others left.",
        "1. Buy milk. |Drink it.",
        "we left early. |it rained.",
        "It was dismissed under Fed. R. Civ. P. 12(b)(6) as no duty arose. |The owner will appeal.",
        "The carrier stored the cargo for approx. 300 days in the port. |It spoiled.",
        "Moore et al. [2011] measured tides in the north and found a slow rise.",
        "Pt. takes metformin 500 mg p.o. b.i.d. with meals. |It took 5 ms. |The rest is noise.",
        "The patient lacks vitamin D. |Treatment began in May.",
        "She has hepatitis B. |Liver tests were normal.",
        "I liked the room.|the bed was soft.|We will return!|It was great.",
        "Good morning sister.|My train is late.",
        "Open setup.py, call os.path.join or see example.it and docs.example.org/a?b=1 for more.",
        "The port closed.\u200b |Ferries stop\u00adped.\u200b|They wait.",
        "It rose in 2019.⁴ |Dr. Lund disagreed.12 |Others did not.",
        "The room was clean :) |The food was not. :( |Never again!!! |we left",
        "The staff were kind |The food was cold.",
        "Cells were stained. |p53 was absent. |Growth of E. coli slowed.",
        "OSLO, Norway (AP) _ |A storm flooded the port. |It is shut.",
        "*214 |The court agreed.",
        "Ask then-Gov. Ann Lee, e.g. The Times did.",
    ],
    "de": ["Am 3. Oktober kam z.B. Dr. Lang. |Er wurde 2. |Dann sagte er: „Ja.“ |Gut."],
    "es": ["La Sra. Gil llegó. |¿Quién más? |¡Nadie!"],
    "fr": ["M. Roy a dit : « Non. » |Il est parti."],
    "fi": ["Hän syntyi 3. toukokuuta 1990. |Esim. Oulu on ns. iso. |A. Virtanen tuli."],
    "sv": ["Han kom kl. 14.30 med bl.a. Erik m.fl. |Det var sent. |”Ja.” |Bra."],
    "lv": ["Tas notika 2020. gada 3. maijā. |Ieradās prof. J. Bērziņš u.c. |Viņš runāja."],
    "lt": ["Tai buvo 2020 m. gegužės 3 d. |Jis sutiko prof. J. Petraitį. |„Taip.“ |Ne."],
    "ru": ["В 1990 г. А. С. Иванов жил в г. Москве. |Он ушёл."],
    "zh": ["他来了。|“你好吗？”|她笑了！|“好。”"],
    "ja": ["雨です。|「行こう。」と彼は言った。|はい。"],
    "ko": ["나는 간다. |그는 왔다."],
    "hi": ["यह घर है। |वह गया।"],
    "th": ["วันนี้อากาศดีมากและฉันอยากออกไปเดินเล่น |พรุ่งนี้ฝนอาจจะตก"],
}


@pytest.mark.parametrize(
    ("language", "marked"), [(language, case) for language in CASES for case in CASES[language]]
)
def test_sentences_follow_the_conventions_of_their_language(annotate, language, marked):
    doc = annotate(marked.replace("|", ""), SentenceSplitter(), language=language)
    expected = [sentence.strip().strip("\u200b") for sentence in marked.split("|")]
    assert doc["Sentence"].texts() == expected


@pytest.mark.parametrize("text", ["", " \n\n "])
def test_a_blank_text_has_no_sentences(annotate, text):
    assert len(annotate(text, SentenceSplitter())["Sentence"]) == 0


def test_a_users_abbreviations_end_a_sentence_only_before_a_common_first_word(annotate):
    text = "We asked the Harbourmstr. Ann Lee agreed. Ask the Harbourmstr. She knows."
    assert len(annotate(text, SentenceSplitter())["Sentence"]) == 4
    found = annotate(text, SentenceSplitter(abbreviations=["Harbourmstr."]))["Sentence"].texts()
    assert found == [
        "We asked the Harbourmstr. Ann Lee agreed.",
        "Ask the Harbourmstr.",
        "She knows.",
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("guess", ["It fell.", "The bank cut\nrates."]),
        ("break", ["It fell.", "The bank cut", "rates."]),
        ("sentence", ["It fell. The bank cut", "rates."]),
    ],
)
def test_a_line_break_means_what_the_user_says(annotate, lines, expected):
    doc = annotate("It fell. The bank cut\nrates.", SentenceSplitter(lines=lines))
    assert doc["Sentence"].texts() == expected


def test_plain_text_is_cut_as_the_step_cuts_it(annotate, varied_texts):
    for text in varied_texts[:6]:
        sentences = annotate(text, SentenceSplitter())["Sentence"]
        assert split_sentences(text) == [(each.start, each.end) for each in sentences]


PARTS = [
    *".!?\"'()[]-:,*⁴。\u200b\u00ad\u2029\x1c \t\n\r",
    "The",
    "the",
    "Dr",
    "D",
    "12",
    "word",
    "好",
]


@given(st.lists(st.sampled_from(PARTS), max_size=30).map("".join), st.sampled_from(["en", "de"]))
def test_sentences_hold_all_of_any_text_but_white_space(text, language):
    pieces = [text[start:end] for start, end in split_sentences(text, language)]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_no_name_runs_over_the_lines_of_a_list():
    doc = standoff.load("annotate")("Attendees\nAnn Lee\nBo Berg\nCarl Dunn\nDora Fox")
    assert "Ann Lee" in doc["Entity"].texts()
    assert not any("\n" in name for name in doc["Entity"].texts())


@pytest.mark.parametrize(
    "text",
    [
        "Fever: no\nCough: yes\nRash: yes",
        "-No fever\n-Cough for three days",
        "No fever\nCough for three days\nMild rash",
    ],
)
def test_a_denial_on_one_line_of_a_form_does_not_reach_the_next(root, text):
    doc = standoff.load(root / "examples/rules/negated-findings.yaml")(text)
    denied = {finding.text.lower(): bool(finding["negated"]) for finding in doc["Finding"]}
    assert (denied["fever"], denied["cough"]) == (True, False)


def test_a_summary_does_not_end_at_an_abbreviation():
    sentences = [
        "The court dismissed the claim under Fed. R. Civ. P. 12(b)(6) because no duty was owed.",
        "The carrier stored the cargo for approx. 300 days in the port.",
        "The owner of the cargo will appeal.",
    ]
    summary = standoff.summarize([standoff.Document(" ".join(sentences))], sentences=2)
    assert len(summary.sentences) == 2
    assert {sentence.text for sentence in summary.sentences} < set(sentences)


def test_the_sentence_after_a_dateline_is_the_first_by_position():
    doc = standoff.load("annotate")("OSLO (AP) _ A storm flooded the port. It is shut.")
    assert doc["Sentence"].column("position") == (0, 1, 0.5)
