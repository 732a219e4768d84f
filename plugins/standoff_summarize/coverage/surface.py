"""What punctuation and layout say about a sentence, in any language."""

import re

from standoff_text import skip_dateline

BULLET = re.compile(r"(?:(?:[-*•–—_>]+|\(?\d{1,2}[.)])\s+|•|(?:_|--)(?=[A-Z][a-z ]))+")

FURNITURE = re.compile(
    r"""^(?:By|BY)\ (?:[A-Z][\w.'’-]*,?\ ?|and\ ){2,8}(?:$|\n|[|(])
      | (?i:contributed\ (?:reporting|to\ this)|all\ rights\ reserved|^copyright\b|©
          |^(?:additional\ )?(?:reporting|editing|photo(?:graph)?s?|written)\ by\b
          |\bclick\ here|\be-?mail:|\bcan\ be\ reached\ at|\bwe\ use\ cookies|^read\ more
          |\b(?:subscribe|sign\ up)\ (?:to|for)\ our|\bwrites\ for\ the\b|\bin\ an\ editorial\ on)
      | ^[A-Z]{2,}(?:-[A-Z]{2,})+\ ?[,:(_–—]  # a wire story's slug
      | ^[A-Z]{5,}(?:\ [A-Z]{4,})+,\ [a-z]+;   # or its status
      | ^[QA][:.]\ [A-Z]\w*\ [a-z]            # a line of an interview
      | (?i:\b(?:table|figure|chart|graph|map|list)\ (?:above|below)\b|\bout\ of\ 5\ stars\b
          |\b(?:shown|listed|described|noted|mentioned|see)\ (?:above|below)[,.:)])
      | https?://|www\.|\w@\w""",
    re.VERBOSE,
)
"""Bylines, credits, ratings, the publisher's requests, and pointers to elsewhere on the page."""

BROKEN = re.compile(
    r", ,|^(?:[A-Z][a-z]{2,8}\.? \d{1,2}(?:, \d{4})?|\d\d?:\d\d[\w .]{0,12}?) ?(?:--|[_—:]) "
)
"""Text that something was taken out of, or an entry in a timeline."""

CLOSERS = "\"'”’»«“」』)] "
STOPS = tuple(".!?。！？।॥۔؟։።။")
QUESTION_MARKS = tuple("?？؟")
UNPUNCTUATED = re.compile("[\u0e00-\u0eff]")
"""Thai and Lao end a sentence with no mark."""

NOTE_MARKS = re.compile(r"(?<=[.!?\"”’])(?: ?\[\w{1,3}\]|[⁰¹²³⁴-⁹]){1,9}$")
"""What refers to a note after the end of a sentence, as in "It sank.[2]"."""

BRACKETS = (("(", ")"), ("[", "]"), ("（", "）"))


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
