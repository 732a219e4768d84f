"""A small network for the English full stops that no rule settles, as in `Fed. R. Civ. P. 12`.

It sees the kinds of the words around a stop and never the words themselves, so what it learnt from
court decisions holds for other abbreviations too. `training/fit_sentences.py` fits it.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from standoff_nlp.sentences.conventions import Conventions
from standoff_nlp.sentences.stops import CONTEXT, DOTTED, Stop
from standoff_nlp.sentences.vocabulary import usage
from standoff_text import Network

WEIGHTS = Path(__file__).with_suffix(".json")

NEXT_WORDS = re.compile(r"([\w'’]*(?:\.\w+)*)([^\w\s]*)\s*(\S*)")
VOWEL = re.compile("[aeiouy]", re.IGNORECASE)


def likely_starts(stops: Sequence[Stop], language: Conventions) -> list[int]:
    """Return the offset after each stop that more likely than not ends a sentence."""
    if not stops:
        return []
    rows = [features(stop, language) for stop in stops]
    chances = _network().predict({name: [row[name] for row in rows] for name in rows[0]})
    return [stop.start for stop, chance in zip(stops, chances[:, 0], strict=True) if chance > 0.5]


def features(stop: Stop, language: Conventions) -> dict[str, float]:
    """Describe a stop by the two words before it, the two after it and the marks between."""
    mark, word, before = stop.mark, stop.word, stop.before
    earlier = "".join(before[: len(before) - len(word)].split()[-1:])
    found = NEXT_WORDS.match(stop.following)
    assert found
    following, punctuation, further = found.groups()
    opening = stop.after[: len(stop.after) - len(stop.following)]
    is_letter = len(word) == 1 and word.isalpha()
    return {
        **_word_features("word", word, language),
        **_word_features("next", following, language),
        "word_numbering": word.lower() in language.numbering,
        "word_is_title": word.lower() in language.titles,
        "word_is_first": not earlier,
        "word_is_lettered": is_letter and earlier.lower() in language.lettered,
        "letter_follows_ordinary_word": is_letter
        and earlier.islower()
        and earlier not in language.starters
        and earlier.isalpha(),
        "earlier_has_stop": earlier.endswith("."),
        "earlier_has_comma": earlier.endswith((",", ";", ":")),
        "earlier_is_capitalised": earlier.lstrip("([")[:1].isupper(),
        "earlier_is_lower": earlier[:1].islower(),
        "earlier_is_number": earlier[-1:].isdigit(),
        "earlier_is_linking": earlier in language.linking or earlier in ("v.", "&"),
        "sentence_length": len(before) / CONTEXT,
        "in_brackets": max(map(before.rfind, "([")) > max(map(before.rfind, ")]")),
        "follows_bracket": before.endswith((")", "]")),
        "follows_space": before[-1:].isspace(),
        "three_dots": mark["stop"].count(".") == 3 or mark["stop"] == "…",
        "other_dots": mark["stop"].count(".") not in (1, 3) and mark["stop"] != "…",
        "closes_bracket": ")" in mark["close"] or "]" in mark["close"],
        "closes_quotation": bool(mark["close"].strip(")]")),
        "has_note": bool(mark["note"]),
        "wide_space": len(mark["space"]) > 1 and not mark["space"].strip(" "),
        "opens_bracket": "(" in opening or "[" in opening,
        "opens_quotation": any(each in opening for each in "\"'`“‘"),
        "opens_dash": any(each in opening for each in "-–—"),
        "opens_star": "*" in opening,
        "next_is_sign": not following,
        "next_is_opener": following.lower() in language.openers,
        "next_is_starter": following.lower() in language.starters and punctuation[:1] != ".",
        "next_has_stop": punctuation.startswith("."),
        "next_has_comma": punctuation.startswith((",", ";")),
        "next_has_colon": punctuation.startswith(":"),
        "next_closes_bracket": ")" in punctuation or "]" in punctuation,
        "further_is_lower": further[:1].islower(),
        "further_is_linking": further in language.linking,
        "further_is_capitalised": further[:1].isupper(),
        "further_is_number": further[:1].isdigit(),
        "further_has_stop": "." in further,
    }


def _word_features(place: str, word: str, language: Conventions) -> dict[str, float]:
    zipf, nativeness = usage(word)
    described = {
        "is_letter": len(word) == 1 and word.isalpha(),
        "is_dotted": "." in word and bool(DOTTED.fullmatch(word)),
        "is_number": word[:1].isdigit(),
        "is_year": len(word) == 4 and word.startswith(("18", "19", "20")),
        "is_lower": word.islower(),
        "is_capitalised": len(word) > 1 and word.istitle(),
        "is_upper": len(word) > 1 and word.isupper(),
        "is_listed": len(word) > 1 and language.lists(word),
        "lacks_vowel": word.isalpha() and not VOWEL.search(word),
        "length": min(len(word), 8) / 8,
        "zipf": zipf / 7,
        "nativeness": max(0, min(nativeness, 2)) / 2 if len(word) > 1 else 0,
    }
    return {f"{place}_{name}": value for name, value in described.items()}


@cache
def _network() -> Network:
    return Network.load(WEIGHTS)
