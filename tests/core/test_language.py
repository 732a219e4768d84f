import pytest

import standoff
from standoff import Document, StandoffError
from standoff.model import language
from standoff.model.language import checked_language, language_code

CAST = """Cast
Haruto Kurosaki as Kenji Takamura
Yui Morimoto as Sakura Hayashida
Daisuke Nakagawa
Rin Fujiwara"""


@pytest.mark.parametrize(
    ("stated", "code"),
    [
        *[(name, "de") for name in ("de", "deu", "ger", "DE", "de-AT", "de_DE", "German")],
        *[("ga", "ga"), ("gle", "ga"), ("gsw", "gsw"), ("cmn", "zh"), ("iw", "he"), ("nor", "nb")],
    ],
)
def test_any_iso_639_code_or_name_gives_the_shortest_code(stated, code):
    assert checked_language(stated) == code
    assert Document("It is plainly English.", metadata={"language": stated}).language == code


@pytest.mark.parametrize("stated", ["nonsense", "zz", "12", ""])
def test_an_unknown_language_is_refused(stated):
    assert language_code(stated) is None
    with pytest.raises(StandoffError, match="ISO 639"):
        checked_language(stated)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Der Zug fährt heute nicht nach Berlin.", "de"),
        ("DER ZUG FÄHRT HEUTE NICHT NACH BERLIN.", "de"),
        ("他来了。她笑了。", "zh"),
        ("القطار لا يعمل اليوم.", "ar"),
        ("Het is de trein of de bus naar het centrum.", "nl"),
        ("Il a vu The Lord of the Rings avec ses amis hier soir, dans un petit cinéma.", "fr"),
        ("50 µg α β", "en"),
        ("metformin 500 mg po bid", "en"),
        ("2024-01-01 12:00:00 GET /api/v1/de/la/casa 200", "en"),
    ],
)
def test_plainly_foreign_text_is_detected_however_short(text, code):
    assert Document(text, metadata={"language": "und"}).language == code


@pytest.mark.parametrize(
    "text", [CAST, "Ann sued Bo.", "The name 北京 means northern capital.", "", "12"]
)
def test_english_and_lists_of_names_are_settled_without_the_detector(text, monkeypatch):
    monkeypatch.delattr(language, "_detector")
    assert Document(text).language == "en"


@pytest.mark.parametrize(
    "text", ["Der Zug fährt nicht. Wir warten hier.", "القطار لا يعمل. نحن ننتظر."]
)
def test_annotate_gives_another_language_tokens_and_sentences_but_no_english_parse(text):
    doc = standoff.load("annotate")(text)
    assert len(doc["Sentence"]) == 2
    assert doc["Token"].lacks("pos")
    assert "Entity" not in doc


def test_a_run_says_what_it_skipped_for_a_language_and_refuses_an_unknown_one(cli, write):
    write("zug.txt", "Der Zug fährt heute nicht nach Berlin.")
    assert "no language" in cli("run", "annotate", "zug.txt", "--language", "zz", status=2).stderr
    notices = cli("run", "annotate", "zug.txt", "--language", "deu").stderr
    assert '"de"' in notices
    assert "--set parser.model=" in notices


def test_annotate_with_a_german_model_parses_german_and_leaves_out_english_coreference(cli):
    models = ("--set", "parser.model=de_core_news_sm", "--set", "ner.model=de_core_news_sm")
    steps = cli("check", "annotate", *models).stdout.partition("\n")[2]
    assert steps.count("language is de") == 2
    assert "coreference" not in steps


def test_the_detector_is_unpacked_once_and_again_if_damaged_and_needs_no_cache(
    tmp_path, monkeypatch
):
    model, calls = language._unpacked_model(), []
    monkeypatch.setattr(language, "_unpacked_model", lambda: calls.append(1) or model)

    def unpackings_after_detecting():
        detector = language._detector.__wrapped__()
        assert detector.classify("Der Zug fährt heute nicht.")[0] == "de"
        return len(calls)

    monkeypatch.setenv("STANDOFF_CACHE", str(tmp_path))
    assert [unpackings_after_detecting(), unpackings_after_detecting()] == [1, 1]
    [file] = (tmp_path / "exports").iterdir()
    file.write_bytes(file.read_bytes()[:1000])
    assert [unpackings_after_detecting(), unpackings_after_detecting()] == [2, 2]
    monkeypatch.setenv("STANDOFF_CACHE", str(file))
    assert unpackings_after_detecting() == 3
