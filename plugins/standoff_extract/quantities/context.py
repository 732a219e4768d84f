"""Tell the numbers that count or measure from those that name: `5 rooms`, but `room 5`."""

import re
from collections.abc import Sequence

from standoff_extract.grammar.words import Words
from standoff_extract.quantities.amounts import Amount
from standoff_extract.quantities.codes import is_in_code
from standoff_extract.quantities.parse import Parse
from standoff_extract.quantities.references import is_cited_page, is_marker, is_volume
from standoff_extract.word_lists import WORDS
from standoff_text import english

LABELS = WORDS.words("quantities.labels")
"""A bare number after one of these names something, as in `section 5`."""

WEAK_LABELS = WORDS.words("quantities.weak-labels")
"""The same, unless a plural follows: `in week 3`, but `that week 3 people left`."""

ABBREVIATED = WORDS.words("quantities.abbreviated")
"""The labels that may have a full stop, as in `Fig. 3`."""

MEASURED = WORDS.words("quantities.measured")
"""Capitalised or not, these are followed by a measurement and not by a name's number."""

OPENERS = WORDS.words("quantities.openers")
"""Words that are no names though they open a sentence with a capital."""

STREETS = WORDS.words("quantities.streets")
BEFORE_YEARS = WORDS.words("quantities.before-years")
CALENDAR_WORDS = english("weekdays") | english("months") | english("seasons")
YEARS = range(100, 2101)
RECENT_YEARS = range(1800, 2051)

DOSES = frozenset({"mg", "ug", "g", "kg", "mL"})
"""Units that are often typed in capitals after a name, as in `Metformin 500MG`."""

LIST_LINK = re.compile(r"(\) |\( \w+ \) |, \d+ \w )*(, |(, )?(and|or|&) |through |to |- (- )?)")
"""What joins two labels, in spaced words: `sections 5(a), 7 and 9`."""

LONGEST_LINK = 12
NAME_WORDS = 5
"""How many words after a number are searched for a plural that it could count."""


class Context:
    """Judges the amounts of one document."""

    def __init__(self, words: Words, parse: Parse) -> None:
        self.words, self.parse = words, parse

    def quantities(self, amounts: Sequence[Amount]) -> list[Amount]:
        """Leave out years, labels, citations, list numbers and the parts of codes.

        The rest of a list that starts with a label are labels too: `sections 5, 7 and 9`. So are
        the same digits elsewhere: in a text that has `Boeing 747`, `a 747` is no quantity.
        """
        kept: list[Amount] = []
        names: set[str] = set()
        label_stop = None
        for amount in amounts:
            in_list = self._continues_list(amount, label_stop)
            if not in_list and (is_in_code(amount, self.words) or self._is_year(amount)):
                continue
            if in_list or self._is_label(amount):
                label_stop = amount.stop
                names.add(self._name(amount))
            else:
                kept.append(amount)
        names.discard("")
        return [amount for amount in kept if not names or self._name(amount) not in names]

    def _name(self, amount: Amount) -> str:
        """Give an amount's text if it is too unusual to have two senses in one document."""
        written = "".join(self.words.texts[amount.first : amount.stop])
        is_unusual = len(written) > 2 and not written.endswith("00")
        return written if is_unusual and self._is_bare(amount) and not self._counts(amount) else ""

    def _is_bare(self, amount: Amount) -> bool:
        """Tell whether digits lack anything, such as a unit, that shows them to be an amount."""
        first, stop = amount.first, amount.stop
        if not self.words[first][-1].isdecimal():
            return False
        suffix = self.words[stop - 1]
        if stop - first == 2 and suffix.isupper() and self.words.touches(stop - 1):
            is_symbol = len(suffix) > 1 and (suffix == amount.unit or amount.unit in DOSES)
            return not (is_symbol or amount.is_money or amount.unit == "kB")  # "255W", "10K"
        return amount.unit is None and amount.scale == 1

    def _counts(self, amount: Amount) -> bool:
        """Tell whether a plural follows that the number could count: `5 cars`, `5 red cars`."""
        stop = amount.stop
        if self.words.starts_block(stop) or not self.words[stop].isalpha():
            return False
        return self.parse.is_plural(stop) or self.parse.modified_tag(stop - 1) == "NNS"

    def _is_year(self, amount: Amount) -> bool:
        words, stop = self.words, amount.stop
        first = next((n for n in range(amount.first, stop) if words[n].isdecimal()), None)
        if first is None or amount.scale != 1 or amount.is_money or int(words[first]) not in YEARS:
            return False
        year, before = int(words[first]), words[first - 1].lower()
        if amount.unit is not None:  # "the 1980 Cup"
            return year in RECENT_YEARS and words[stop - 1].istitle()
        counts = self.parse.is_plural(stop)
        if year >= 1000:
            return (year in RECENT_YEARS and year % 100 > 0) or not counts or before in BEFORE_YEARS
        ends_date = before == "of" and words[first - 2].lower() in CALENDAR_WORDS
        dates = before in ("in", "since", "until") and not words[stop].islower()
        return (ends_date or dates) and not counts and not words[first - 2][-1:].isdecimal()

    def _continues_list(self, amount: Amount, label_stop: int | None) -> bool:
        if (
            label_stop is None
            or amount.first - label_stop > LONGEST_LINK
            or not self._is_bare(amount)
        ):
            return False
        between = "".join(f"{word} " for word in self.words.lower(label_stop, amount.first))
        return bool(LIST_LINK.fullmatch(between)) and not self._counts(amount)

    def _is_label(self, amount: Amount) -> bool:
        words, first, stop = self.words, amount.first, amount.stop
        if self._is_bare(amount):
            return self._do_digits_name(amount)
        if amount.unit is not None:
            has_suffix = stop - first == 2 and words.touches(stop - 1) and len(words[stop - 1]) == 1
            is_section = has_suffix and words[first - 1].lower() in LABELS  # "section 653m"
            return is_section or is_volume(amount, words)
        if words[stop - 1].isdecimal():  # with a bound or a sign: "under 18 U.S.C."
            return is_volume(amount, words)
        return words[first].isalpha() and self._do_words_name(amount)

    def _do_words_name(self, amount: Amount) -> bool:
        """Tell `season four`, `Channel Four` and the pronoun `one` from a number in words."""
        words, first, stop = self.words, amount.first, amount.stop
        if words.is_name(first) and words[first].istitle():
            return True
        before, after = words[first - 1].lower(), words[stop]
        modifies = after.isalpha() and bool(self.parse.modified_tag(stop - 1))
        if words[stop - 1].lower() == "one" and amount.value == 1:
            if amount.bound:
                return words[first].lower() == "about" and after == "of"
            is_compound = after == "-" and bool(self.parse.modified_tag(first))  # "a one-act play"
            is_title = before in ("`", "“", '"') and after.istitle()
            counts = (modifies or is_compound) and not self.parse.is_plural(stop)
            return before == "number" or is_title or not counts
        return stop - first == 1 and (before in LABELS or before in WEAK_LABELS) and not modifies

    def _do_digits_name(self, amount: Amount) -> bool:
        words, first, stop = self.words, amount.first, amount.stop
        written, before, after = words[first], words[first - 1], words[stop]
        counts = self._counts(amount)
        if is_volume(amount, words):
            return True
        if before in ("#", "§", "¶") or (before == "+" and after.isdecimal()):  # "+44 20"
            return True
        if "," in written:  # "No. 5,579,430"
            return before == "." and self._follows_label(amount, counts)
        if len(written) > 4 and written.isdecimal() and not written.endswith("00"):
            return not counts  # a postcode or a serial number
        if amount.upper is not None and (len(written), len(words[stop - 1])) == (3, 4):
            return not written.endswith("0")  # a telephone number
        if "." in written and not words[stop - 1].isalpha() and words.has_versions:
            return True
        if is_marker(amount, words) or is_cited_page(amount, words):
            return True
        if after[:1].isupper() and not words.starts_line(stop) and self._opens_name(amount, counts):
            return True
        if before[-1:].isdecimal() and not words.starts_line(first) and not after.islower():
            return True  # the rest of a number that has spaces in it
        return self._follows_label(amount, counts) or (not counts and self._is_used_as_name(amount))

    def _opens_name(self, amount: Amount, counts: bool) -> bool:
        """Tell `10 Downing Street`, `2 Kings 10:30` and `a 98 Avalon` from `13 Marines`."""
        following = self.words.texts[amount.stop : amount.stop + NAME_WORDS]
        if any(word.istitle() and word.lower() in STREETS for word in following[1:3]):
            return True
        if amount.value <= 3 and any(":" in word[1:] for word in following[1:3]):
            return True
        has_plural = counts or any(word.endswith(("s", "men", "people")) for word in following)
        is_determined = self._is_determined(amount.first)
        return is_determined and not has_plural and amount.value > 1 and following[0].istitle()

    def _is_determined(self, index: int) -> bool:
        """Tell whether an article or a possessive stands before a word, as in `my old 760`."""
        index -= self.parse.tag(index - 1) == "JJ"
        return self.parse.tag(index - 1) in ("DT", "PRP$") and self.words[index - 1] != "all"

    def _follows_label(self, amount: Amount, counts: bool) -> bool:
        """Tell whether a name, or a word such as `section`, stands just before."""
        words, index = self.words, amount.first - 1
        index -= words[index] == ":" and words[index - 1].lower() in ("number", "no", "id", "ref")
        word, lower = words[index], words[index].lower()
        if words.starts_block(index + 1):
            return False
        if word == "." and words.touches(index):  # "Fig. 3", "123 F. Supp. 456"
            short = words[index - 1]
            is_abbreviation = short[:1].isupper() and len(short) < 5
            return short.lower() in ABBREVIATED or (is_abbreviation and not counts)
        plural_follows = self.parse.is_plural(amount.stop)
        if lower == "to" and words[index - 1].lower() == "version":
            return True
        if lower in LABELS or (lower in WEAK_LABELS and (word.istitle() or not plural_follows)):
            return True
        is_serial = words[amount.first].isdecimal() and amount.value > 999 and amount.value % 100
        if is_serial and word.isupper() and lower not in MEASURED:
            return True  # "RFC 3986 semantics"
        is_reading = word.isupper() and "." in words[amount.first]  # "WBC 11.2"
        if counts or word == lower or is_reading or lower in CALENDAR_WORDS or lower in MEASURED:
            return False
        if words.is_name(index) or word[0].islower():  # "Windows 7", "iPhone 6"
            return True
        return not (words[amount.stop].islower() or lower in OPENERS)

    def _is_used_as_name(self, amount: Amount) -> bool:
        """Tell whether the parse has a number counting nothing: `chromosome 17`, `my old 760`."""
        words, first, stop = self.words, amount.first, amount.stop
        before = words[first - 1].lower()
        if words.starts_line(first) or "." in words[first] or words[stop] == "-":
            return False
        if before in MEASURED or before in CALENDAR_WORDS or words[stop] in ("out", "who", "were"):
            return False
        if words[stop] == "of" and not self.parse.is_plural(first - 1):  # "gave Ann 5 of them"
            return False
        if self.parse.tag(first - 1).startswith("NN"):
            return before.isalpha() and not (amount.value == 1 and self.parse.modified_tag(first))
        if self.parse.modified_tag(stop - 1) or self.parse.tag(stop) in ("VBN", "VBD"):
            return False  # "the 104 recorded last year"
        return amount.value > 100 and self._is_determined(first)
