import pytest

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
    assert doc["Sentence"].texts() == [sentence.strip() for sentence in marked.split("|")]


@pytest.mark.parametrize("text", ["", " \n\n "])
def test_a_blank_text_has_no_sentences(annotate, text):
    assert len(annotate(text, SentenceSplitter())["Sentence"]) == 0
