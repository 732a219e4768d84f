"""Where sentences start within a block of text, by rule."""

import re
from collections.abc import Iterator

from standoff_nlp.conventions import Conventions

SURE_STOPS = "。！？｡।॥۔؟։።፧။។"
"""These scripts have no capitals, and do not use their stops for abbreviations."""

OPENERS = "\"'`“”„‘’‚«»‹([{¿¡*_—–- \t\r\n\xa0"
END = re.compile(
    rf"""(?P<stop>[.!?…‼⁇⁈⁉{SURE_STOPS}]+(?:[ ]\.(?!\w))*+)
    (?P<close>(?:["'’”“»«›)\]}}」』）】*_]|`+(?!\S)|[ ]?\[\d{{1,3}}\])*+
              (?:\s(?:''|[”»)\]])(?!\S))*+)
    (?P<space>\s*)""",
    re.VERBOSE,
)
WORD = re.compile(r"\w+(?:\.(?!\.))?")
LAST_WORD = re.compile(r"(?<![\w.'’])\w(?:[\w.'’:]|(?<=\.)-)*$")
DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.-?)*[^\W\d]|(?:[^\W\d]{1,2}\.)+[^\W\d]{2}")
NUMBERING = re.compile(r"[\s(#*]*(?:\d{1,3}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{1,4}|[ivx]{1,4})")
SPEAKER = re.compile(r"(?:[A-Z][\w.]*\s+){1,3}(\w+)(?:[.,]|\s+\w+ly\b)")
THAI_GAP = re.compile(r"(?<=[\u0e01-\u0e45\u0e47-\u0e4e]{25})\s+(?=[\u0e01-\u0e44])")
"""Thai has no stop. A space after a long run of letters mostly ends a sentence."""

CONTEXT = 60
"""The characters on either side of a stop that decide."""


def sentence_starts(text: str, language: Conventions) -> Iterator[int]:
    """Yield the offset of each sentence after the first."""
    first = 0
    for end in END.finditer(text):
        start = _after_quotation(text, first, end)
        if start < len(text) and _ends_sentence(text, first, end, language):
            first = start
            yield start
    if not text.isascii():
        yield from (gap.end() for gap in THAI_GAP.finditer(text))


def _after_quotation(text: str, first: int, end: re.Match[str]) -> int:
    """Place a quotation mark that could open or close."""
    if end["stop"][-1] in SURE_STOPS and end["close"].endswith("“"):
        return end.end("close") - 1
    alone = text.startswith(('" ', '"\n'), end.end()) or text[end.end() : end.end() + 2] == '"'
    if alone and text.count('"', max(first, end.end() - 1000), end.end()) % 2:
        return end.end() + 1
    return end.end()


def _ends_sentence(text: str, first: int, end: re.Match[str], language: Conventions) -> bool:
    stop = end["stop"]
    following = text[end.end() : end.end() + CONTEXT].lstrip(OPENERS)
    if stop[-1] in SURE_STOPS:
        return not (end["close"] and following.startswith(("と", "って")))  # "...", she said
    if not end["space"] or following[:1] in ",;:.!?":
        return False
    before = text[max(first, end.start() - CONTEXT) : end.start()]
    if end.start() - first < CONTEXT and NUMBERING.fullmatch(before) and stop == ".":
        return False
    word = found[0] if (found := LAST_WORD.search(before.rsplit(" ", 1)[-1])) else ""
    if stop == "." and not end["close"] and _is_abbreviation(word, following, language):
        return word.lower() not in language.leading and _is_starter(following, language)
    if following[0].islower():
        # Only a writer who does without capitals starts a sentence so.
        uncapitalised = text[first : first + CONTEXT].lstrip()[:1].islower()
        return uncapitalised and not end["close"] and ".." not in stop and not word.isdigit()
    if end["close"] and stop != ".":
        return not ((speaker := SPEAKER.match(following)) and speaker[1] in language.speech)
    if stop == "." and end["close"] == ")" and _is_abbreviation(word, following, language):
        return _is_starter(following, language)
    return True


def _is_abbreviation(word: str, following: str, language: Conventions) -> bool:
    lower = word.lower()
    if lower in language.numbering and following[0].isdigit():
        return True
    if word.isdigit():
        return language.ordinals and len(word) < 3
    if lower in language.leading or lower in language.abbreviations or word in language.known:
        return True
    return lower != word.upper() and bool(DOTTED.fullmatch(word))


def _is_starter(following: str, language: Conventions) -> bool:
    """Tell whether a text starts with a common word in capitals, as `The` is and `Army` is not."""
    word = found[0] if (found := WORD.match(following)) else ""
    return word[:1].isupper() and word.lower() in language.starters
