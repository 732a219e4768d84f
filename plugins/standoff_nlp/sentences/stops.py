"""Which punctuation marks within a block end a sentence.

Rules settle most of them. In English, `doubtful_stops` judges the rest with a fitted network.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from standoff_nlp.sentences.conventions import Conventions
from standoff_nlp.sentences.vocabulary import usage

SURE_STOPS = "。！？｡।॥۔؟։።፧။។"
"""These scripts have no capitals, and do not use their stops for abbreviations."""

OPENING_MARKS = "\"'`“”„‘’‚«»‹([{¿¡*_—–-> \t\r\n\xa0"
FIRST_WORD = (
    r"(?:The|This|That|These|They|There|It|He|She|If|But|However|Thus|Please|Thanks?|My)"
    r"(?:['’][a-z]+|,)?\s[a-z]"
)
"""An English word that has a capital only at the start of a sentence, and the next word's start.

`We`, `You` and `His` are left out, since contracts and scripture give them capitals anywhere.
"""

NOTE = rf"""(?:[ ]?\[(?:\d{{1,3}}(?:[,–-][ ]?\d{{1,3}})*|\*|¶|[a-z ]{{3,25}}[ ]needed)\]
    |[ ]?[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹˒⁻,]*)++
    |(?<=[a-z]{{3}}\.)\d\d?(?:[,–-]\d\d?)*(?=\s+[A-Z][a-z ])
    |(?<=[a-z]{{5}}\.)[ ]\d\d?(?=[ ]+(?:{FIRST_WORD}|(?:And|For|In|See|Yet)[ ]))"""
"""The mark of a footnote or a citation, which stays with the sentence before it."""

END = re.compile(
    rf"""(?P<stop>[.!?…‼⁇⁈⁉{SURE_STOPS}]+(?:[ \xa0]\.(?!\w))*+)
    (?P<close>(?:["'’”“»«›)\]}}」』）】*_]|`+(?!\S))*+
              (?:\s(?:''|[”»)\]])(?!\S))*+)
    (?P<note>{NOTE})?
    (?P<smiley>[ ]?(?:[:;=]-?[()DP]+|<3|[\U0001f300-\U0001faff\u2600-\u27bf\ufe0f]+)(?!\S))?
    (?P<space>\s*)""",
    re.VERBOSE,
)
WORD = re.compile(r"\w+(?:\.(?!\.))?")
LAST_WORD = re.compile(r"(?<![\w.'’])\w(?:[\w.'’:]|(?<=\.)-)*$")
DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)*[^\W\d]|(?:[^\W\d]{1,2}\.)+[^\W\d]{2}")
"""An initial, or an abbreviation such as `U.S` or `b.i.d`."""

NUMBERING = re.compile(
    r"[\s(#*>]*(?:(?:(?:Figure|Fig\.|Table) )?\d{1,3}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{1,4}|[ivx]{1,4})"
)
"""All that stands before the stop in `3.` or `Figure 2.`, which labels the next sentence."""

AMOUNT = re.compile(r"[§$£€#~<±]?\s?\d")
ROMAN = re.compile(r"[IVX]{2,}\b")
DAY_OR_ZONE = re.compile(r"(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|[A-Z]\w+ [Tt]ime\b")
SPEAKER = re.compile(r"(?:[A-Z][\w.]*\s+){1,3}(\w+)(?:[.,]|\s+\w+ly\b)")
THAI_GAP = re.compile(r"(?<=[\u0e01-\u0e45\u0e47-\u0e4e]{25})\s+(?=[\u0e01-\u0e44])")
"""Thai has no stop. A space after a long run of letters mostly ends a sentence."""

UNMARKED = re.compile(rf"\s(?<=[a-z].)\s*(?={FIRST_WORD})", re.DOTALL)
AFTER_SMILEY = re.compile(r"[:;]-?[()D](?<!\d..)\s+(?=[A-Z])")
LABEL = re.compile(
    rf"\s*(?:\*\d{{1,4}}|\[(?:\d{{1,3}}(?:, ?\d{{1,3}})*|\*)\]"
    rf"|\d\d?(?=\s+(?:{FIRST_WORD}|See\b)))\s+(?=[\"'`“(\[]*[A-Z])"
)
"""The number of a footnote or of a printed page (`*214`), which is no part of what follows it."""

CONTEXT = 60
"""The characters on either side of a stop that decide."""


class Stop(NamedTuple):
    """A mark that may end a sentence, with the text around it."""

    mark: re.Match[str]
    start: int
    """Where the next sentence would start."""

    before: str
    """The text before the mark, back to the last sure start of a sentence at most."""

    word: str
    """The word that the mark follows, if any."""

    after: str
    """The text from `start` on."""

    following: str
    """The same without opening quotation marks and brackets."""


def judged_stops(text: str, language: Conventions) -> Iterator[tuple[Stop, bool | None]]:
    """Yield each stop within a block, and whether it ends a sentence: None if in doubt."""
    first = 0
    for mark in END.finditer(text):
        if not mark["space"] and mark["stop"][-1] not in SURE_STOPS:
            continue
        start = _after_quotation(text, first, mark)
        after = text[start : start + CONTEXT]
        if not (following := after.lstrip(OPENING_MARKS)):
            continue
        before = text[max(first, mark.start() - CONTEXT) : mark.start()]
        word = found[0] if (found := LAST_WORD.search(before.rsplit(" ", 1)[-1])) else ""
        stop = Stop(mark, start, before, word, after, following)
        verdict = _ends_sentence(stop, language)
        if verdict:
            first = start
        yield stop, verdict


def unmarked_starts(text: str, language: Conventions) -> Iterator[int]:
    """Yield the starts of sentences that follow no stop, as in `it was good The bed` and Thai."""
    if label := LABEL.match(text):
        yield label.end()
    yield from (smiley.end() for smiley in AFTER_SMILEY.finditer(text))
    if not text.isascii():
        yield from (gap.end() for gap in THAI_GAP.finditer(text))
    for gap in UNMARKED.finditer(text) if language.language == "en" else ():
        previous = text[max(0, gap.start() - CONTEXT) : gap.start()].rsplit(None, 1)[-1]
        is_word = previous.islower() and previous.isalpha()
        if is_word and previous not in language.linking and previous not in language.speech:
            yield gap.end()


def _after_quotation(text: str, first: int, mark: re.Match[str]) -> int:
    """Place a quotation mark that could open or close."""
    end = mark.end()
    if mark["stop"][-1] in SURE_STOPS and mark["close"].endswith("“"):
        return mark.end("close") - 1
    alone = text.startswith(('" ', '"\n'), end) or text[end : end + 2] == '"'
    return end + (alone and text.count('"', max(first, end - 1000), end) % 2)


def _ends_sentence(stop: Stop, language: Conventions) -> bool | None:
    mark, close, following = stop.mark["stop"], stop.mark["close"], stop.following
    if mark[-1] in SURE_STOPS:
        return not (close and following.startswith(("と", "って")))  # "...", she said
    if following[0] in ",;:.!?":
        return False
    if mark == "." and NUMBERING.fullmatch(stop.before):
        return False
    if mark == "." and not close and _is_followed_abbreviation(stop, language):
        return False
    if following[0].islower():
        return _ends_before_lower_case(stop, language)
    if close and mark[-1] in "!?":
        return not ((speaker := SPEAKER.match(following)) and speaker[1] in language.speech)
    if mark[-1] in "!?":
        return not (stop.after[0] == "(" and following[0].isdigit())  # Oklahoma! (1943)
    if language.language == "en":
        return _ends_in_english(stop, language)
    if mark == "." and close in ("", ")") and _is_abbreviation(stop.word, language):
        return _is_starter(following, language)
    return True


def _is_followed_abbreviation(stop: Stop, language: Conventions) -> bool:
    """Tell whether the word before a full stop is an abbreviation that belongs with the next."""
    lower = stop.word.lower()
    if lower in language.added:
        return not _is_starter(stop.following, language)
    if language.never_ends(stop.word):
        return True
    if AMOUNT.match(stop.following) and stop.after[0] != "*":
        if lower in language.numbering or (len(lower) > 2 and language.lists(stop.word)):
            return True
        # Other languages have short lists and no network, so a short word is taken for one.
        is_short = len(lower) <= 3 and stop.word.islower() and lower not in language.starters
        return is_short and language.language != "en"
    if lower in ("a.m", "p.m"):
        return bool(DAY_OR_ZONE.match(stop.following))
    return lower in language.numbering and bool(ROMAN.match(stop.following))


def _ends_before_lower_case(stop: Stop, language: Conventions) -> bool:
    """Tell `room. the bed` and `rose. p53 fell` from `approx. three` and `"Why?" she asked`."""
    mark, word = stop.mark["stop"], stop.word
    if stop.mark["close"] or ".." in mark or " " in mark or "…" in mark or stop.after[0] in "([-–—":
        return False
    if mark != ".":
        return len(mark) > 1 or not word.istitle()  # Yahoo! said
    if _is_abbreviation(word, language):
        return False
    is_uncapitalised = len(stop.before) < CONTEXT and stop.before.lstrip()[:1].islower()
    if language.language != "en":
        return is_uncapitalised and not word.isdigit()
    next_word, use = "".join(WORD.findall(stop.following)[:1]), usage(word)
    if not next_word.islower():  # eBay, mRNA
        return len(word) > 2 or not word
    if next_word == "i" or (next_word in language.openers and next_word not in language.linking):
        return True
    is_word = len(word) > 6 or use.zipf > (3.5 if use.is_ordinary and len(word) > 4 else 4.4)
    if word.islower() and word not in language.numbering:
        return is_word
    return is_word and next_word in language.openers


def _ends_in_english(stop: Stop, language: Conventions) -> bool | None:
    """Judge a full stop or an ellipsis before a capital, a digit or a sign."""
    word = stop.word
    if stop.mark["stop"] != ".":
        return None
    is_word = len(word) > 2 and word.isalpha() and not _is_abbreviation(word, language)
    if is_word and word.islower() and stop.after[0] not in "([" and stop.following[0].isupper():
        return True
    return None


def _is_abbreviation(word: str, language: Conventions) -> bool:
    if word.isdigit():
        return language.ordinals and len(word) < 3
    return language.lists(word) or (word.lower() != word.upper() and bool(DOTTED.fullmatch(word)))


def _is_starter(following: str, language: Conventions) -> bool:
    """Tell whether a text starts with a common word in capitals, as `The` is and `Army` is not."""
    word = found[0] if (found := WORD.match(following)) else ""
    return word[:1].isupper() and word.lower() in language.starters
