"""A text cut as a grammar sees it: `$3.2m` is the three words `$`, `3.2` and `m`."""

import re
from functools import cached_property
from itertools import accumulate

WORD = re.compile(
    r"""(
      [^\W\d_]+
    | \d{4}-\d\d-\d\d(?!\d)                                         # 2024-03-04
    | \d{1,3}(?:
          (?:,\d\d){0,3}(?:,\d{3})+                                 # 1,250,000 and 12,50,000
        | (?:['\xa0\u2009\u202f]\d{3})+ | (?:\ \d{3}){0,3}\ 000     # 1'250 and 1 250 000
      )(?!\d)(?:\.\d+)?
    | \d+(?:[.:/]\d+)*(?:,\d\d?(?!\d))*                             # 3.5, 7:15, 3/4/24, 3,5
    | (?<![\w.)])\.\d+
    | \S
    )""",
    re.VERBOSE,
)
"""A run of letters, a numeral with its inner punctuation, or any other character."""

BREAK = re.compile(r"\t|\n\s*\n|[\f\u2029]")
"""White space that no phrase crosses: the edge of a table's cell, a paragraph or a page."""

THREE_DIGITS = re.compile(r"\d{3}(?!\d)")

SAME_SIGN = str.maketrans("‐‑‒–−’‘µ", "-----''μ")
"""Signs that are typed in several ways. Each stays one character, so offsets hold."""

LONGEST_ADDRESS = 60
"""How many words back the start of a URL is sought."""

VERSION = re.compile(r"\d\d?\.\d+\.\d{1,3}(?<!\.\d\d\.\d\d)")
"""A version number such as `3.10.4`, but not the date `3.10.04`."""

SENTENCE_ENDS = frozenset('.!?:"“”`•*_—(')


class Words:
    """The words of a text. `words[n]` is empty beyond either end, so context needs no checks."""

    def __init__(self, text: str) -> None:
        pieces = WORD.split(text if text.isascii() else text.translate(SAME_SIGN))
        self.texts: list[str] = pieces[1::2]
        self.gaps: list[str] = pieces[::2]
        """The white space before each word, and then that after the last."""
        self._offsets = list(accumulate(map(len, pieces)))

    def __getitem__(self, index: int) -> str:
        return self.texts[index] if 0 <= index < len(self.texts) else ""

    @cached_property
    def has_versions(self) -> bool:
        """Whether the text has numbers such as `3.10.4`, beside which `3.11` is a version too."""
        return sum(1 for word in self.texts if "." in word and VERSION.fullmatch(word)) > 1

    def span(self, first: int, stop: int) -> tuple[int, int]:
        """Return the character offsets of the words from `first` up to `stop`."""
        return self._offsets[2 * first], self._offsets[2 * stop - 1]

    def lower(self, first: int, stop: int) -> list[str]:
        """Return those words from `first` up to `stop` that exist, in lower case."""
        return [word.lower() for word in self.texts[max(first, 0) : max(stop, 0)]]

    def touches(self, index: int) -> bool:
        """Tell whether a word follows the one before it with no space."""
        return 0 < index < len(self.texts) and not self.gaps[index]

    def is_cut_off(self, index: int) -> bool:
        """Tell whether no phrase may cross the white space before a word.

        That is so at the edge of a paragraph or cell, and between two numbers in columns, which
        with a single space could be one number: `12 500`.
        """
        in_columns = self[index - 1].isdecimal() and THREE_DIGITS.match(self[index])
        return bool(BREAK.search(self.gaps[index]) or (in_columns and self.gaps[index] != " "))

    def is_inside_code(self, index: int) -> bool:
        """Tell whether the edge before a word lies between letters and digits, as in `H5N1`."""
        return self.touches(index) and self[index - 1][-1].isalnum() and self[index][0].isalnum()

    def is_in_address(self, index: int) -> bool:
        """Tell whether a word is part of a URL, after its `://`."""
        first = index
        while self.touches(first) and index - first < LONGEST_ADDRESS:
            first -= 1
        return index - first > 3 and "://" in "".join(self.texts[first:index])

    def starts_line(self, index: int) -> bool:
        """Tell whether a word is the first of its line or cell. So is the end of the text."""
        inside = 0 < index < len(self.texts)
        return not inside or "\n" in self.gaps[index] or "\t" in self.gaps[index]

    def starts_block(self, index: int) -> bool:
        """Tell whether a word is the first of its paragraph or cell. So is the end of the text."""
        return not 0 < index < len(self.texts) or bool(BREAK.search(self.gaps[index]))

    def is_name(self, index: int) -> bool:
        """Tell whether a word has a capital that the start of a sentence does not explain."""
        if not self[index][:1].isupper():
            return False
        return not self.starts_line(index) and self[index - 1] not in SENTENCE_ENDS
