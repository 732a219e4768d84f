import pytest

SRT = """1
00:00:01,000 --> 00:00:03,500
{\\an8}<i>The council voted</i>
in

2
00:00:03,600 --> 00:00:06,000
2024

3
01:00:09,100 --> 01:00:11,000
- Why?
- It was < 5 &amp; unsafe.
"""
VTT = """WEBVTT - A talk
Kind: captions

NOTE not shown,
nor this

opening
00:01.000 --> 00:03.500 align:start
<v.loud Ann Lee>It is <c.red>shut</c></v>

00:03.600 --> 00:06.000
<v Ann Lee>today. <v Bo>Why?
"""


@pytest.mark.parametrize("name", ["a.srt", "a.txt"])
@pytest.mark.parametrize("content", [SRT, SRT.replace("\n", "\r\n"), SRT.replace("\n\n", "\n")])
def test_cues_run_on_as_prose(files, marked, name, content):
    doc = files.read(name, content)
    assert doc["Paragraph"].texts() == ["The council voted in 2024", "Why?", "It was < 5 & unsafe."]
    assert marked(doc, "Cue", "start_time", "end_time")[:3] == [
        ("The council voted in", 1, 3.5),
        ("2024", 3.6, 6),
        ("Why?", 3609.1, 3611),
    ]


def test_a_voice_is_the_speaker(files, marked):
    doc = files.read("a.vtt", VTT)
    assert doc.text == "It is shut today.\n\nWhy?"
    speeches = [("It is shut", "Ann Lee"), ("today.", "Ann Lee"), ("Why?", "Bo")]
    assert marked(doc, "Cue", "speaker") == speeches


def vtt(*cues):
    return "WEBVTT\n" + "".join(
        f"\n00:0{n}.000 --> 00:0{n + 1}.000\n{cue}\n" for n, cue in enumerate(cues)
    )


def test_a_meetings_labels_do_not_cut_its_sentences(files, marked):
    doc = files.read("a.vtt", vtt("Ann Lee: It is", "Ann Lee: shut.", "Bo: Why?"))
    assert doc.text == "Ann Lee: It is shut.\n\nBo: Why?"
    assert [speaker for _, speaker in marked(doc, "Cue", "speaker")] == ["Ann Lee", "Ann Lee", "Bo"]


def test_only_rolling_captions_lose_their_repeats(files):
    rolling = vtt("it<00:00.500><c> is</c>", "it is", "it is\nshut<00:02.500><c> now</c>")
    assert files.read("a.vtt", rolling).text == "it is shut now"
    assert files.read("a.vtt", vtt("No.", "No.")).text == "No. No."


def test_a_line_wrap_in_chinese_leaves_no_space(files):
    assert files.read("a.vtt", vtt("开往北\n京的", "航班")).text == "开往北京的航班"


def test_bad_times_are_named_and_cost_no_words(files, caplog):
    assert "2024" in files.read("a.srt", SRT.replace("00:00:03,600", "soon")).text
    assert "line 7" in caplog.text
    assert "no line of times" in files.refusal("a.srt", "Only words.")


def test_struck_words_go_and_a_reading_is_set_off(files):
    cue = "00:01.000 --> 00:02.000\nTo <s>Oslo</s>\\N<ruby>北京<rt>Beijing</rt></ruby>"
    assert files.read("a.vtt", f"WEBVTT\n\n{cue}").text == "To 北京(Beijing)"


def test_words_on_the_line_of_times_are_kept(files):
    cues = "WEBVTT\n\n00:01.000 --> 00:02.000 align:start\nIt\n\n00:02.000 --> 00:03.000 sails."
    assert files.read("a.vtt", cues).text == "It sails."
