"""Why each near repeat stayed."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from standoff_concepts.judging.sentences import Sentence
from standoff_concepts.removal.evidence import Evidence

NEAR = 0.5
"""The share of a sentence's terms that a premise must have for it to be a near repeat."""


def explanations(
    sentences: Sequence[Sentence], evidence: Evidence, dropped: Collection[int], known: int
) -> Iterator[tuple[int, int, str]]:
    """Yield each kept near repeat, the kept sentence that it is most like, and why it stayed.

    Of two sentences that resemble each other, the later is explained. The first `known` are not.
    """
    stays = {
        reading: kept
        for reading, same in evidence.readings.items()
        if (kept := [number for number in same if number not in dropped])
    }
    needed_by = {
        need: number
        for number, needs in enumerate(evidence.needs)
        if number not in dropped
        for need in needs
    }

    def likeness(premise: int, number: int) -> float:
        mine, theirs = sentences[number], sentences[premise]
        if mine.wording == theirs.wording:
            return 1.0
        return len(mine.terms & theirs.terms) / max(len(mine.terms), 1)

    def need(number: int) -> str:
        if number in needed_by:
            return f"{sentences[needed_by[number]].citation} depends on it"
        return "it covers a sentence that was dropped"

    near = defaultdict(list)
    for (premise, reading), verdict in evidence.verdicts.items():
        share = likeness(premise, reading) if premise in stays else 0.0
        if share >= NEAR and (verdict or premise < reading or share > likeness(reading, premise)):
            near[reading].append((bool(verdict), share, -stays[premise][0], verdict.reason))
    for reading, kept in stays.items():
        for number in kept:
            if number >= known and number != kept[0]:
                yield number, kept[0], need(number)
            elif number >= known and near[reading]:
                covered, _, other, reason = max(near[reading])
                if not covered or number in needed_by:
                    yield number, -other, reason or need(number)
