"""GATE's control styles: which of the rules that match at a place fire, and where to go on."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from standoff import StandoffError
from standoff.patterns import Batch, MatchSet
from standoff_rules.rules.phase import Phase
from standoff_rules.rules.schema import Control

FIRINGS_PER_CHARACTER = 5
SPARE_FIRINGS = 100_000
"""With `FIRINGS_PER_CHARACTER`, the most that a phase may fire: about 25 times for each word."""

LONG_MATCH = 50
"""Finding the parts of a match counts as a firing for each annotation beyond so many."""


class Firing(NamedTuple):
    """A rule that fires, and which of its matches it fires on."""

    rule: int
    match: int
    start: int
    end: int


class FiringLimit:
    """How often a phase may fire in each document. `brill` and `all` can fire without end."""

    def __init__(self, control: Control, batch: Batch) -> None:
        self._control, self._batch = control, batch
        self._boundary = self._left = 0

    def spend(self, firing: Firing, traced: int) -> None:
        """Count a firing, given in text order, and the annotations that were traced for it."""
        if firing.start >= self._boundary:
            place = self._batch.place(firing.start)
            self._boundary, text = self._batch.offsets[place + 1], self._batch.documents[place].text
            self._left = SPARE_FIRINGS + FIRINGS_PER_CHARACTER * len(text)
        self._left -= max(1, traced - LONG_MATCH)
        if self._left < 0:
            raise StandoffError(
                f"`control: {self._control}` fires too often here, or on too many long matches. "
                "Use appelt, or bound the repetition."
            )


def firings(phase: Phase, found: Sequence[MatchSet], batch: Batch) -> Iterator[Firing]:
    """Go through the text from the left, given the matches of each of a phase's rules."""
    control, cursor = phase.control, 0
    has_arguments = [rule.pattern.has_arguments for rule in phase.rules]
    for start, candidates in groupby(_in_text_order(found), key=itemgetter(0)):
        if start < cursor:
            continue
        fired = _fired(control, found, candidates)
        if control not in ("brill", "all") and fired and has_arguments[fired[0].rule]:
            fired = _for_all_arguments(fired[0], found[fired[0].rule])
        yield from fired
        if fired and control == "once":
            cursor = batch.offsets[batch.place(start) + 1]
        elif fired and control != "all":
            cursor = max(firing.end for firing in fired)


def _fired(
    control: Control, found: Sequence[MatchSet], candidates: Iterable[tuple[int, int, int]]
) -> list[Firing]:
    if control in ("brill", "all"):
        return [
            Firing(rule, match, start, end)
            for start, rule, match in candidates
            for end in found[rule].every(match)
        ]
    longest, best = control == "appelt", None
    for start, rule, match in candidates:
        end = found[rule].longest(match) if longest else found[rule].shortest(match)
        if end is not None and (best is None or (end > best.end if longest else end < best.end)):
            best = Firing(rule, match, start, end)
    return [] if best is None else [best]


def _for_all_arguments(firing: Firing, matches: MatchSet) -> list[Firing]:
    """Fire on each match of the same span, as for both people in "hired Ann and Bo"."""
    last = int(matches.starts.searchsorted(firing.start, side="right"))
    return [
        firing._replace(match=match)
        for match in range(firing.match, last)
        if matches.longest(match, firing.end) == firing.end
    ]


def _in_text_order(found: Sequence[MatchSet]) -> Iterator[tuple[int, int, int]]:
    """Yield the start, rule and index of every match. Rules keep their order at each start."""
    sizes = [len(matches.starts) for matches in found]
    starts = np.concatenate([matches.starts for matches in found])
    rules = np.repeat(np.arange(len(found)), sizes)
    indexes = np.concatenate([np.arange(size) for size in sizes])
    order = np.argsort(starts, kind="stable")
    return zip(starts[order].tolist(), rules[order].tolist(), indexes[order].tolist(), strict=True)
