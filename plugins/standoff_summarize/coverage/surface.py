"""What punctuation and layout say about a sentence, in any language."""

import re

from standoff_summarize.coverage.cues import cues
from standoff_text import skip_dateline

BULLET = re.compile(r"(?:(?:[-*•–—_>]+|\(?\d{1,2}[.)])\s+|•|(?:_|--)(?=[A-Z][a-z ]))+")

FURNITURE_START = re.compile(
    r"""(?:By|BY)\ (?:[A-Z][\w.'’-]*,?\ ?|and\ ){2,8}(?:$|\n|[|(])
      | (?i:copyright\b|read\ more
          |(?:additional\ )?(?:reporting|editing|photo(?:graph)?s?|written)\ by\b)
      | [A-Z]{2,}(?:-[A-Z]{2,})+\ ?[,:(_–—]  # a wire story's slug
      | [A-Z]{5,}(?:\ [A-Z]{4,})+,\ [a-z]+;  # or its status
      | [QA][:.]\ [A-Z]\w*\ [a-z]            # a line of an interview
      | \$\ [a-z]                            # a shell command""",
    re.VERBOSE,
)
"""How a byline, a credit or another line that is no part of the running text starts."""

ADDRESS = re.compile(r"(?<![(/])(?:https?://|www\.)|\w@\w")
"""An address on the web or for mail. One in brackets is only an aside."""

DOT_LEADERS = ("......", ". . . . . .")
"""What leads to the page number in a table of contents."""

POINTER = re.compile(
    r"\b(?:table|figure|chart|graph|map|list) (?:above|below)\b"
    r"|\b(?:shown|listed|described|noted|mentioned|see|detail|forth) (?:above|below)[,.:)]"
)
"""A pointer to another place on the page."""

BROKEN = re.compile(
    r", ,|^(?:[A-Z][a-z]{2,8}\.? \d{1,2}(?:, \d{4})?|\d\d?:\d\d[\w .]{0,12}?) ?(?:--|[_—:]) "
)
"""Text that something was taken out of, or an entry in a timeline."""

CLOSERS = "\"'”’»«“」』)] "
STOPS = tuple(".!?。！？।॥۔؟։።။")
QUESTION_MARKS = tuple("?？؟")
UNPUNCTUATED = re.compile("[\u0e00-\u0eff]")
"""Thai and Lao end a sentence with no mark."""

NOTE_MARKS = re.compile(r"(?<=[.!?\"”’])(?: ?\[\w{1,3}\]|[⁰¹²³⁴-⁹*†‡]){1,9}$")
"""What refers to a note after the end of a sentence, as in "It sank.[2]"."""

BRACKETS = (("(", ")"), ("[", "]"), ("（", "）"))


def is_furniture(sentence: str) -> bool:
    """Find a byline, credit, licence notice, publisher's request or pointer to somewhere else."""
    plain = " ".join(sentence.lower().split())
    return bool(
        FURNITURE_START.match(sentence)
        or any(map(plain.__contains__, (*cues("furniture"), *DOT_LEADERS)))
        or (any(map(plain.__contains__, ("@", "://", "www."))) and ADDRESS.search(plain))
        or (("above" in plain or "below" in plain) and POINTER.search(plain))
    )


def skip_preamble(text: str, start: int, end: int, near_top: bool) -> int:
    """Return where a sentence starts once its bullet, or a dateline near the top, is passed."""
    if bullet := BULLET.match(text, start, end):
        return bullet.end()
    return skip_dateline(text, start) if near_top else start


def is_whole(sentence: str, needs_capital: bool, needs_stop: bool) -> bool:
    """Tell whether text starts and ends as a sentence does, with no bracket left open."""
    if any(sentence.count(left) != sentence.count(right) for left, right in BRACKETS):
        return False
    bare = NOTE_MARKS.sub("", sentence).rstrip(CLOSERS)
    if BROKEN.search(bare):
        return False
    if (
        not any(map(str.isalpha, bare))
        or bare[0] in ",;:.("
        or bare.endswith(("..", "…", ",", ":"))
    ):
        return False
    first_word = bare.split(maxsplit=1)[0]
    if needs_capital and first_word.islower() and first_word[0].isalpha():
        return False
    return not needs_stop or bare.endswith(STOPS) or bool(UNPUNCTUATED.match(bare[-1]))


def is_list_item(text: str, start: int, end: int) -> bool:
    """Tell whether a stretch fills a line after its bullet."""
    before = text[max(start - 12, 0) : start].rpartition("\n")[2].lstrip()
    return bool(BULLET.fullmatch(before)) and text[end : end + 1] in "\r\n"


def is_question(sentence: str) -> bool:
    """Tell whether a sentence asks something, and so tells nothing."""
    return sentence.rstrip(CLOSERS).endswith(QUESTION_MARKS)
