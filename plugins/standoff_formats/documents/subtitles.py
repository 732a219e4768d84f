"""SubRip and WebVTT subtitles."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from standoff import Document, InputFile, StandoffError
from standoff_formats.documents.blocks import CUE, Paragraph
from standoff_formats.documents.inline import Milestone, one_line
from standoff_formats.documents.rendering import render

TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,9}))?"
TIMING = re.compile(rf"\s*{TIME}\s*-{{1,2}}>\s*{TIME}")
SETTINGS = re.compile(r"(?:\s+[A-Za-z]\w*:\S+)*")
"""Where a cue is shown, such as `align:start` or `X1:40`. It may follow the times."""

NO_CUE = re.compile(r"WEBVTT|(?:NOTE|STYLE|REGION)(?:\s|$)")
VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
TAG = re.compile(r"</?(?:[biucv]|font|lang|ruby|rt)(?:[.\s][^<>]*)?>|\{\\[^{}]*\}", re.IGNORECASE)
STRUCK = re.compile(r"<s>[^<>]*</s>", re.IGNORECASE)
READING = re.compile(r"<rt>([^<>]*)")
"""How a word is spoken, which is shown above it."""

WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
"""The time of one word, which automatic captions give as they roll up the screen."""

NEW_VOICE = re.compile(r"(?:[-–—]\s*(?![\d\s-])|>>\s*)")
LABEL = re.compile(r"([^\W\d_][\w.'’ -]{0,39}):\s")
SENTENCE_END = re.compile(r"[.!?。！？\])♪][\"'”’]*\s*$")
PAUSE = 2.0
"""The seconds of silence after a sentence that end a paragraph."""


class Cue(NamedTuple):
    """Lines that are on the screen together. Times are in seconds."""

    start: float
    end: float
    lines: list[str]


def read(file: InputFile) -> Iterator[Document]:
    """Yield the one document."""
    text = file.text()
    cues = _cues(text.splitlines(), file)
    if not cues:
        raise StandoffError("it has no line of times such as 00:00:01,000 --> 00:00:03,500")
    if WORD_TIME.search(text):
        cues = _without_rolled_lines(cues)
    yield render(_paragraphs(cues), {})


def _cues(lines: list[str], file: InputFile) -> list[Cue]:
    """Find the cues by their lines of times, so that a blank line too many or few loses nothing."""
    cues: list[Cue] = []
    is_vtt = file.head.startswith("WEBVTT")
    after_blank, in_comment, unread = True, False, []
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=False), 1):
        is_id = TIMING.match(following) and (line.strip().isdigit() or (is_vtt and after_blank))
        if timing := TIMING.match(line):
            words = SETTINGS.sub("", line[timing.end() :], 1).strip()  # as in some transcripts
            times = _seconds(*timing.groups()[:4]), _seconds(*timing.groups()[4:])
            cues.append(Cue(*times, [words] if words else []))
            in_comment = False
        elif not line.strip():
            in_comment = False
        elif in_comment or (is_vtt and after_blank and NO_CUE.match(line.lstrip())):
            in_comment = True
        elif not is_id and cues:
            cues[-1].lines.append(line.strip())
            unread += [number] if "-->" in line else []
        elif not is_id:
            cues.append(Cue(0, 0, [line.strip()]))
            unread.append(number)
        after_blank = not line if is_vtt else not line.strip()
    if unread and any(cue.end for cue in cues):
        file.notice(f"line {unread[0]} has no times that can be read, and is kept as text")
    return cues if any(cue.end for cue in cues) else []


def _seconds(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    return float(f"{int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)}.{fraction or 0}")


def _without_rolled_lines(cues: list[Cue]) -> list[Cue]:
    """Drop the line that a rolling caption repeats from the cue before."""
    kept, last = [], None
    for cue in cues:
        lines = [WORD_TIME.sub("", line) for line in cue.lines]
        repeats = bool(lines) and not WORD_TIME.search(cue.lines[0]) and _words(lines[0]) == last
        last = _words(lines[-1]) if lines else None
        kept.append(cue._replace(lines=lines[repeats:]))
    return kept


def _words(line: str) -> str:
    line = READING.sub(r"(\1)", STRUCK.sub("", line)).replace("\\N", " ")  # SSA's line break
    return one_line(html.unescape(TAG.sub("", line)))


def _paragraphs(cues: list[Cue]) -> list[Paragraph]:
    """Start a paragraph where the speaker changes, and at a pause between sentences."""
    labels = [cue for cue in cues if cue.lines and LABEL.match(_words(cue.lines[0]))]
    all_labelled = len(labels) > max(1, len(cues) / 2)  # as in the transcript of a meeting
    paragraphs: list[Paragraph] = []
    speaker, last_end, last_words = None, 0.0, ""
    for cue in cues:
        is_first = True
        for voice, words in _speeches(cue):
            if dash := NEW_VOICE.match(words):
                words = words[dash.end() :]
            label = LABEL.match(words)
            if label and not voice and (all_labelled or label[1].isupper()):
                voice = label[1]
                words = words[label.end() :] if voice == speaker else words
            changes = voice != speaker if voice else bool(dash)
            paused = is_first and cue.start - last_end >= PAUSE and SENTENCE_END.search(last_words)
            speaker = voice if changes else speaker
            if changes or paused or not paragraphs:
                paragraphs.append(Paragraph([]))
            if changes or is_first:
                features = {"start_time": cue.start, "end_time": cue.end, "speaker": speaker}
                paragraphs[-1].content.append(Milestone(CUE, features))
            paragraphs[-1].content += [words, "\n"]
            is_first, last_end, last_words = False, cue.end, words[-8:]
    return paragraphs


def _speeches(cue: Cue) -> Iterator[tuple[str | None, str]]:
    """Yield each line's words, with the speaker if a voice tag names one."""
    for line in cue.lines:
        pieces = [None, *VOICE.split(line)]
        for voice, text in zip(pieces[::2], pieces[1::2], strict=True):
            if words := _words(text or ""):
                yield voice and _words(voice), words
