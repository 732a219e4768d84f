"""GATE's control styles: which of the rules that match at a place fire, and where to go on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

import numpy as np

from standoff import StandoffError
from standoff.model import Ints
from standoff.patterns import Batch, MatchSet, Trace
from standoff_rules.rules.phase import Phase
from standoff_rules.rules.schema import Control

Candidate: TypeAlias = tuple[int, int, int]
"""The start of a match, its rule, and its index among that rule's matches."""

FIRINGS_PER_CHARACTER = 5
SPARE_FIRINGS = 100_000
"""With `FIRINGS_PER_CHARACTER`, the most that a phase may fire: about 25 times for each word."""

LONG_MATCH = 50
"""Tracing a match takes time, so each annotation beyond this many counts as another firing."""


class Firing(NamedTuple):
    """A rule that fires, and which of its matches it fires on."""

    rule: int
    match: int
    start: int
    end: int
    way: Callable[[], Trace] | None = None
    """The function that traces it, if it is one of several ways to match the same span."""


class FiringLimit:
    """Limits the firings in each document, since `brill` and `all` can fire very often."""

    def __init__(self, control: Control, batch: Batch) -> None:
        self._control, self._batch = control, batch
        self._boundary = self._left = 0

    def spend(self, firing: Firing, traced: int) -> None:
        """Count one firing, whose match has `traced` annotations. Call it in text order."""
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
    """Yield the rules that fire, from left to right, given the matches of each rule."""
    is_plain = not (phase.match_group or any(rule.pattern.has_arguments for rule in phase.rules))
    if phase.control == "appelt" and is_plain and all(matches.exact for matches in found):
        return _longest_in_turn(found)
    return _start_by_start(phase, found, batch)


def _start_by_start(phase: Phase, found: Sequence[MatchSet], batch: Batch) -> Iterator[Firing]:
    """Apply any control style, by looking at the matches from each start in turn."""
    control, cursor = phase.control, 0
    has_arguments = [rule.pattern.has_arguments for rule in phase.rules]
    fires_all = control in ("brill", "all")
    for start, here in groupby(_in_text_order(found), key=itemgetter(0)):
        if start < cursor:
            continue
        fired: Iterable[Firing]
        if fires_all:
            fired = _every(phase, found, here)
        elif (best := _best(phase, found, here)) is None:
            continue
        elif phase.match_group and control == "appelt":
            fired = _for_all_bindings(best, found[best.rule])
        else:
            fired = (
                _for_all_arguments(best, found[best.rule]) if has_arguments[best.rule] else [best]
            )
        for firing in fired:
            yield firing
            if control == "once":
                cursor = batch.offsets[batch.place(start) + 1]
            elif control != "all" and firing.end > cursor:
                cursor = firing.end


def _every(
    phase: Phase, found: Sequence[MatchSet], candidates: Iterable[Candidate]
) -> Iterator[Firing]:
    """Fire once for each end of each match or, as JAPE does, for each way to reach it."""
    for start, rule, match in candidates:
        if phase.input is None:
            for end in found[rule].every(match):
                yield Firing(rule, match, start, end)
        else:
            for end, way in found[rule].ways(match):
                yield Firing(rule, match, start, end, way)


def _best(
    phase: Phase, found: Sequence[MatchSet], candidates: Iterable[Candidate]
) -> Firing | None:
    """Choose the longest match for appelt, and else the shortest. The earlier rule wins a tie."""
    best, least = None, 0
    for start, rule, match in candidates:
        if phase.control == "appelt":
            end = found[rule].longest(match)
            cost = -(end or 0)
        elif phase.input is None:
            end = found[rule].shortest(match)
            cost = end or 0
        else:
            cost, end = found[rule].fewest_steps(match) or (0, None)
        if end is not None and (best is None or cost < least):
            best, least = Firing(rule, match, start, end), cost
    return best


def _at_same_start(firing: Firing, matches: MatchSet) -> range:
    return range(firing.match, int(matches.starts.searchsorted(firing.start, side="right")))


def _for_all_arguments(firing: Firing, matches: MatchSet) -> list[Firing]:
    """Fire on each match of the same span, as for both people in "hired Ann and Bo"."""
    return [
        firing._replace(match=match)
        for match in _at_same_start(firing, matches)
        if matches.longest(match, firing.end) == firing.end
    ]


def _for_all_bindings(firing: Firing, matches: MatchSet) -> Iterator[Firing]:
    """Fire for each distinct way to bind the parts over one span, for JAPE's `matchGroup`."""
    seen = set()
    for match in _at_same_start(firing, matches):
        for end, way in matches.ways(match):
            if end == firing.end:
                bound = frozenset((part, row) for part, rows in way().items() for row in rows)
                if bound not in seen:
                    seen.add(bound)
                    yield firing._replace(match=match, way=way)


def _in_text_order(found: Sequence[MatchSet]) -> Iterator[Candidate]:
    """Yield every match. Rules keep their order at each start."""
    starts, rules, indexes = _gathered(found)
    order = np.argsort(starts, kind="stable")
    return zip(starts[order].tolist(), rules[order].tolist(), indexes[order].tolist(), strict=True)


def _longest_in_turn(found: Sequence[MatchSet]) -> Iterator[Firing]:
    """Apply appelt with array operations, which is possible where all `ends` are exact."""
    starts, rules, indexes = _gathered(found)
    ends, cursor = np.concatenate([matches.ends for matches in found]), 0
    order = np.lexsort((-ends, starts))
    order = order[np.diff(starts[order], prepend=-1) != 0]
    for firing in map(
        Firing, *(column[order].tolist() for column in (rules, indexes, starts, ends))
    ):
        if firing.start >= cursor:
            cursor = firing.end
            yield firing


def _gathered(found: Sequence[MatchSet]) -> tuple[Ints, Ints, Ints]:
    """Return the start, the rule and the index of every match."""
    sizes = [len(matches.starts) for matches in found]
    starts = np.concatenate([matches.starts for matches in found])
    indexes = np.concatenate([np.arange(size) for size in sizes])
    return starts, np.repeat(np.arange(len(found)), sizes), indexes
