"""Whether the clause around a date looks back or ahead."""

from enum import IntEnum
from functools import cached_property

from standoff import Document
from standoff_extract.word_lists import WORDS

FUTURE_AUXILIARIES = WORDS.words("times.future-auxiliaries")
POSTPONEMENTS = WORDS.words("times.postponements")
"""The verbs under which a date lies ahead, whatever their tense: `was postponed until Monday`."""

DONE_WITH_GOVERNOR = WORDS.words("times.done-with-governor")
"""An infinitive looks ahead, except after these, whose time it shares: `refused to comment`."""

AHEAD = WORDS.words("times.ahead")
"""Words before a date that put it ahead if the clause is in the present."""

LEADS = {"since": -1, "ended": -1, "payable": 1, "effective": 1, "due": 1}
"""Words before a date that settle its direction."""

MAX_STEPS = 12
"""How far up the parse to look for a verb."""


class Tense(IntEnum):
    """The direction from the document's date in which a clause points."""

    PAST = -1
    UNKNOWN = 0
    FUTURE = 1


class Tenses:
    """Reads tenses from a document's parse. With no parse, every tense is unknown."""

    def __init__(self, doc: Document) -> None:
        self.text, self.tokens = doc.text, doc["Token"]
        self.parsed = len(self.tokens) > 0 and not self.tokens.lacks("head")

    @cached_property
    def _heads(self) -> list[int]:
        return list(self.tokens.links("head").tolist())

    def at(self, start: int, end: int) -> Tense:
        """Return the tense of the verb that governs a span."""
        if not self.parsed:
            return Tense.UNKNOWN
        first, stop = self.tokens.starts.searchsorted((start, end)).tolist()
        lead = self._word(first - 1) if first else ""
        if lead in LEADS:
            return Tense(LEADS[lead])
        if self._word(stop) in ("'s", "’s"):  # the verb says nothing of "Wednesday's ruling"
            return Tense.UNKNOWN
        token = max(stop - 1, 0)
        under_noun = False  # "they invited her to a party in May" may look ahead
        for _ in range(MAX_STEPS):
            if (tense := self._of(token, lead)) is not None:
                return Tense.UNKNOWN if under_noun and tense is Tense.PAST else tense
            under_noun |= token < first and self.tokens[token].get("tag") in ("NN", "NNS")
            if self._heads[token] in (token, -1):
                break
            token = self._heads[token]
        return Tense.UNKNOWN

    def _of(self, index: int, lead: str) -> Tense | None:
        """Give the tense that one word settles, or None to go on to the word that governs it."""
        token = self.tokens[index]
        tag = token.get("tag", "")
        if token.get("lemma") == "due" and self._word(index + 1) != "to":
            return Tense.FUTURE
        if not tag.startswith("VB"):
            return None
        helpers = {
            self._word(child)
            for child in range(max(index - 6, 0), index)
            if self._heads[child] == index and self.tokens[child].get("dep") in ("aux", "auxpass")
        }
        if helpers & FUTURE_AUXILIARIES:
            return Tense.PAST if "have" in helpers and "will" not in helpers else Tense.FUTURE
        if "to" in helpers:
            governor = self.tokens[max(self._heads[index], 0)]
            if governor.get("lemma") in DONE_WITH_GOVERNOR or token.get("dep") == "advcl":
                return None
            return Tense.FUTURE
        if token.get("lemma") in POSTPONEMENTS and lead in (*AHEAD, "for", "to"):
            return Tense.FUTURE
        if token.get("lemma") in ("schedule", "expect", "plan", "set") and tag != "VBD":
            return Tense.FUTURE
        if lead == "until" and helpers & {"has", "have"}:  # "has given them until Tuesday"
            return Tense.FUTURE
        if tag == "VB" and not helpers and self._heads[index] == index:  # "Return on Monday."
            return Tense.FUTURE
        if tag == "VBN" and not helpers:  # "the order issued Thursday"
            return Tense.PAST
        if tag == "VBD" or helpers & {"has", "have", "had", "was", "were", "did"}:
            return Tense.PAST
        if tag in ("VBZ", "VBP") or helpers & {"is", "are", "am", "does", "do"}:
            return Tense.FUTURE if lead in AHEAD else Tense.UNKNOWN
        return None

    def _word(self, index: int) -> str:
        return self.tokens[index].text.lower() if index < len(self.tokens) else ""
