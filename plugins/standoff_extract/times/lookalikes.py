"""Tell a time from part of a name or code: `Theresa May`, `USA Today`, `555-2010`."""

from standoff_extract.grammar.matcher import Match
from standoff_extract.grammar.words import Words
from standoff_extract.word_lists import WORDS

MONTH_LEADS = WORDS.words("times.month-leads")
"""Words after which a lone `May` or `March` is a month."""

NAME_LEADS = frozenset({"and", "or", "to", "for", "by", "from", "the"})
"""Those of them that may also lead to a name, as in `by April Smith`."""

YEAR_LEADS = WORDS.words("times.year-leads")
RECENT_YEARS = range(1700, 2060)
"""Four digits in this range are a year wherever they stand. Others need a word like `in`."""

LONGEST_LIST = 10
"""How many items back the start of a list is sought."""

OPENING_QUOTES = frozenset("\"'`“")


def is_lookalike(match: Match, words: Words) -> bool:
    """Tell whether the words around a match show it to be no time."""
    first, stop = match.first, match.stop
    word = words[first]
    if any(name == "value" and not value.endswith("_REF") for name, value, _ in match.fields):
        return False  # a term that the user's grammar defines
    if _is_in_code(match, words):
        return True
    if stop - first > 1 + (words[stop - 1] == "."):
        return _is_title(match, words)
    if word.isdecimal():
        return _is_no_year(words, first)
    if word.count(".") == 2 and not word[len("10.11.12") :]:
        return words.has_versions
    if word.count("/") == 1 and words[stop] == "of":  # "on 3/4 of the days"
        return True
    if ":" in word:
        return _is_verse(words, first)
    if word in ("daily", "weekly"):  # "the Cuban daily Granma"
        return words[stop].istitle() and words.is_name(stop)
    return word[0].isupper() and _is_in_name(match, words)


def _is_in_code(match: Match, words: Words) -> bool:
    first = match.first
    word, before, earlier = words[first], words[first - 1], words[first - 2]
    if not (words.touches(first) and words.touches(first - 1)):
        return False
    if words.is_in_address(first):
        return True
    follows_number = before == "-" and earlier[-1].isdecimal() and not _is_span(earlier, word)
    is_joined = before in "/_=" or (follows_number and match.stop - first == 1)
    return is_joined and word[0].isdecimal() and ":" not in word


def _is_title(match: Match, words: Words) -> bool:
    """Tell `"60 Minutes"` and `A Thousand Years` from a contract's `10 Business Days`."""
    units = [word for name, _, word in match.fields if name == "unit"]
    if not units or not words[units[-1]].istitle() or any(f.name == "month" for f in match.fields):
        return False
    first = match.first
    is_quoted = words[first - 1] in OPENING_QUOTES and words.touches(first)
    is_spelt = all(word.istitle() for word in words.texts[first : match.stop])
    return is_quoted or (is_spelt and words.is_name(first))


def _is_span(first: str, last: str) -> bool:
    """Tell whether two numbers can be the ends of a range of years."""
    return len(first) == len(last) == 4 and first < last < "2200"


def _is_no_year(words: Words, index: int) -> bool:
    after = words[index + 2]
    if words[index + 1] == "-" and words.touches(index + 1) and after.isdecimal():
        return not _is_span(words[index], after)
    for _ in range(LONGEST_LIST):  # a list is of years if it starts with one
        earlier = words[index - 2]
        if words[index - 1] not in (",", "and") or len(earlier) != 4 or not earlier.isdecimal():
            break
        if abs(int(words[index]) - int(earlier)) > 100:
            return int(words[index]) not in RECENT_YEARS
        index -= 2
    is_circa = words.lower(index - 2, index) in (["c", "."], ["ca", "."])
    has_lead = is_circa or words[index - 1].lower() in YEAR_LEADS
    return int(words[index]) not in RECENT_YEARS and not has_lead


def _is_verse(words: Words, index: int) -> bool:
    """Tell `Mark 8:31`, and the rest of such a list, from a time of day."""
    for _ in range(LONGEST_LIST):
        if words[index - 1] in (",", "and", "-") and ":" in words[index - 2][1:]:
            index -= 2
    is_padded = words[index].startswith("0") or words[index].endswith(":00")
    return words.is_name(index - 1) and not words.starts_line(index) and not is_padded


def _is_in_name(match: Match, words: Words) -> bool:
    """Tell whether one capitalised word is part of a name, as in `Theresa May`."""
    first, stop = match.first, match.stop
    word, before = words[first], words[first - 1].lower()
    names = {field.name for field in match.fields}
    if "weekday" in names:
        return False
    if "month" in names and "day" not in names and before in MONTH_LEADS:
        is_possessive = words[stop] == "'" and before != "the"
        return before in NAME_LEADS and (is_possessive or words[stop].istitle())
    next_to_name = words.is_name(first - 1) or words.is_name(stop)
    if "month" in names:
        return next_to_name or word.lower() in ("may", "march") or len(word) < 4
    return next_to_name or (words.is_name(first) and not word.isupper())
