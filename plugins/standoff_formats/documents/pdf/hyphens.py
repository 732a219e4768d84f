"""Whether a hyphen at the end of a line belongs to the word (`long-term`), or only breaks it."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

import standoff_text

LAST_WORD = re.compile(r"[\w-]*$")
FIRST_WORD = re.compile(r"[\w-]*")
ADDRESS = re.compile(r"://|^www\.|@")
"""A web or mail address, into which nobody puts a hyphen to break it."""

EDGE_MARKS = "\"'“”‘’()[]{}<>.,;:!?*"
CONJUNCTIONS = {"and", "or", "to", "und", "oder", "bzw", "en", "og", "och", "eller"}
ENDINGS = {"ing", "ings", "ies", "ties", "ness", "less", "able", "ability", "ship", "ships", "ions"}
BEGINNINGS = {"con", "com", "dis", "mis", "des", "per", "pro", "sur", "for", "out", "over", "under"}
"""Parts of words that are in the frequency list, and that a hyphen seldom sets off."""

SHORT_PREFIXES = {"co", "ex", "on", "up"}
HYPHENATED_PREFIXES = {"non", "self", "anti", "quasi", "semi", "cross", "well", "post", "half"}

ENGLISH_SHARE = 0.65
"""English text has at least this share of its words in the list, and German about half."""

SHORT_WORD_FREQUENCY = 2e-5
"""A string of three letters that is rarer than this is more likely a syllable than a word."""


class Hyphens:
    """Judges by how a document writes the word elsewhere, and then by which words are common."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._text = "\n".join(lines)

    def joint(self, before: str, after: str) -> str:
        """Give what stands in place of the hyphen that ends a line: nothing, `-`, or `- `.

        >>> hyphens = Hyphens([])
        >>> hyphens.joint("capabili", "ties"), hyphens.joint("long", "term")
        ('', '-')
        """
        left = LAST_WORD.findall(before[-40:])[0]
        right = FIRST_WORD.findall(after[:40])[0]
        if not left or not right:
            return "-" if before[-1:].strip() and right else "- "
        if ADDRESS.search(before[-200:].rpartition(" ")[2]):
            return "-"
        closed, hyphenated = f"{left}{right}".lower(), f"{left}-{right}".lower()
        if right in CONJUNCTIONS and "-" in after.partition(" ")[2].partition(" ")[0]:
            return "- "  # short- and long-range
        if not (left[-1].isalpha() and right[0].isalpha()) or hyphenated in self._words:
            return "-"
        if closed in self._words:
            return ""
        if right[0].isupper() and not (left.isupper() and right.isupper()):
            return "-"
        if right in CONJUNCTIONS and right != "en" and closed not in self._common:
            return "-" if "-" in left else "- "
        if "-" in left and "-" in right:
            return "-"
        if "-" in left or "-" in right:
            inner = left.rpartition("-")[2] + right.partition("-")[0]
            return "" if inner.lower() in self._words or inner.lower() in self._common else "-"
        return "-" if self._is_compound(left.lower(), right.lower()) else ""

    def _is_compound(self, left: str, right: str) -> bool:
        if len(left) == 1:
            return True  # no typesetter breaks a word after one letter
        is_syllable = len(right) == 2 or (len(left) == 2 and left not in SHORT_PREFIXES)
        if is_syllable or right in ENDINGS or left in BEGINNINGS:
            return False
        common, closed = self._common, left + right
        if not common or any(each in common for each in (closed, closed[:-1], closed[:-2])):
            return False
        if left in HYPHENATED_PREFIXES or (left.endswith("ally") and right.endswith("ed")):
            return len(right) > 4 or right in common
        return all(
            each in common and (len(each) > 3 or common[each] > SHORT_WORD_FREQUENCY)
            for each in (left, right)
        )

    @cached_property
    def _words(self) -> set[str]:
        return {word.strip(EDGE_MARKS) for word in set(self._text.lower().split())}

    @cached_property
    def _common(self) -> Mapping[str, float]:
        """English words. Other languages close up their compounds, or mark them with a capital."""
        common = standoff_text.word_frequencies("en")
        sample = [word for word in self._text[:10_000].split() if word.isalpha() and word.islower()]
        is_english = sum(word in common for word in sample) >= ENGLISH_SHARE * len(sample)
        return common if is_english else {}
