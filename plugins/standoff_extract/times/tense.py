"""Whether the clause around a date looks back or ahead."""

from enum import Enum, auto
from functools import cached_property

from standoff import Document
from standoff_extract.word_lists import WORDS


class Tense(Enum):
    """The direction from the document's date in which a clause points."""

    PAST = auto()
    PRESENT = auto()
    FUTURE = auto()
    UNKNOWN = auto()


FUTURE_AUXILIARIES = WORDS.words("times.future-auxiliaries")
PAST_AUXILIARIES = frozenset({"has", "have", "had", "was", "were", "did"})
PRESENT_AUXILIARIES = frozenset({"is", "are", "am", "does", "do"})
NEGATIONS = frozenset({"not", "n't", "n’t"})

PLANS = frozenset({"schedule", "expect", "plan"})
POSTPONEMENTS = WORDS.words("times.postponements")
"""The verbs under which a date lies ahead, whatever their tense: `was postponed until Monday`."""

DONE_WITH_GOVERNOR = WORDS.words("times.done-with-governor")
"""An infinitive looks ahead, except after these, whose time it shares: `refused to comment`."""

AHEAD = WORDS.words("times.ahead")
"""Words before a date that put it ahead if the clause is in the present."""

LEADS = {"since": Tense.PAST, "ended": Tense.PAST} | dict.fromkeys(
    ("payable", "effective", "due"), Tense.FUTURE
)
"""Words before a date that settle its direction."""

MAX_STEPS = 12
"""How far up the parse to look for a verb."""

AUXILIARY_REACH = 6
"""How many tokens before a verb its auxiliaries are sought."""


class Tenses:
    """Reads tenses from a document's parse. With no parse, every tense is unknown."""

    def __init__(self, doc: Document) -> None:
        self.tokens = doc["Token"]
        self.parsed = len(self.tokens) > 0 and not self.tokens.lacks("head")

    @cached_property
    def _heads(self) -> list[int]:
        return list(self.tokens.links("head").tolist())

    def at(self, start: int, end: int) -> Tense:
        """Return the tense of the verb that governs a span."""
        if not self.parsed:
            return Tense.UNKNOWN
        first, stop = self.tokens.starts.searchsorted((start, end)).tolist()
        lead = self._word(first - 1)
        if lead in LEADS:
            return LEADS[lead]
        if lead == "of" or self._modifies_next_noun(first, stop):
            return Tense.UNKNOWN  # the verb says nothing of "Wednesday's ruling"
        token = max(stop - 1, 0)
        under_noun = False
        for _ in range(MAX_STEPS):
            if (tense := self._of(token, lead, under_noun)) is not None:
                # "They invited her to a party in May" and "gave him until May" may look ahead.
                is_doubtful = under_noun or lead in ("until", "through")
                return Tense.UNKNOWN if is_doubtful and tense is not Tense.FUTURE else tense
            under_noun |= token < first and self.tokens[token].get("tag") in ("NN", "NNS")
            if self._heads[token] in (token, -1):
                break
            token = self._heads[token]
        return Tense.UNKNOWN

    def _modifies_next_noun(self, first: int, stop: int) -> bool:
        """Tell `Monday's vote` and `the Sept. 11 attacks`."""
        if self._word(stop) in ("'s", "’s"):
            return True
        return self._word(first - 1) == "the" and self._word(stop).isalpha()

    def _of(self, index: int, lead: str, under_noun: bool) -> Tense | None:
        """Give the tense that one word settles, or None to go on to the word that governs it."""
        token = self.tokens[index]
        tag, lemma = token.get("tag", ""), token.get("lemma")
        if lemma == "since":  # "since taking office in August"
            return Tense.PAST
        if lemma == "due" and self._word(index + 1) != "to":
            return Tense.FUTURE
        if not tag.startswith("VB"):
            return None
        helpers = self._auxiliaries(index)
        if helpers & FUTURE_AUXILIARIES or ("could" in helpers and not helpers & NEGATIONS):
            return Tense.PAST if "have" in helpers and "will" not in helpers else Tense.FUTURE
        if "to" in helpers:
            governor = self.tokens[max(self._heads[index], 0)]
            if governor.get("lemma") in DONE_WITH_GOVERNOR or token.get("dep") == "advcl":
                return None
            return Tense.UNKNOWN if under_noun and token.get("dep") == "acl" else Tense.FUTURE
        is_set = lemma == "set" and self._word(index + 1) in ("for", "to")
        is_order = tag == "VB" and not helpers and self._heads[index] == index
        if (
            (lemma in POSTPONEMENTS and lead in (*AHEAD, "for", "to"))
            or ((lemma in PLANS or is_set) and tag != "VBD")
            or (lead == "until" and helpers & {"has", "have"})  # "has given them until Tuesday"
            or is_order  # "Return on Monday."
        ):
            return Tense.FUTURE
        is_participle = tag == "VBN" and not helpers  # "the order issued Thursday"
        if tag == "VBD" or is_participle or "could" in helpers or helpers & PAST_AUXILIARIES:
            return Tense.PAST
        if tag in ("VBZ", "VBP") or helpers & PRESENT_AUXILIARIES:
            return Tense.FUTURE if lead in AHEAD else Tense.PRESENT
        return None

    def _auxiliaries(self, verb: int) -> set[str]:
        """Give a verb's auxiliaries, with its `not` if it has any."""
        children = {
            self._word(child): self.tokens[child].get("dep")
            for child in range(max(verb - AUXILIARY_REACH, 0), verb)
            if self._heads[child] == verb
        }
        found = {word for word, dep in children.items() if dep in ("aux", "auxpass")}
        return found | (children.keys() & NEGATIONS) if found else found

    def _word(self, index: int) -> str:
        return self.tokens[index].text.lower() if 0 <= index < len(self.tokens) else ""
