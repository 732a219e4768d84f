"""Which snippets can go, and which of those that stay cover each (section 5)."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.differences.claims import Claim
from standoff_concepts.differences.settings import Setting
from standoff_concepts.differences.support import support
from standoff_concepts.removal.set_cover import Cover
from standoff_concepts.snippets import Snippet, originals

MOST_READINGS = 4
"""How many of the settings in which one wording stands are tried as cover for another."""

REMEMBERED = 5000


@dataclass(frozen=True)
class Evidence:
    """All that is known about what the snippets of a cluster share."""

    snippets: Sequence[Snippet]
    settings: Sequence[Setting]
    alignments: Sequence[Alignment]
    concepts: Sequence[Collection[int]]
    """For each concept, the snippets that have a nugget of it."""


def remove_redundant(
    evidence: Evidence,
    caution: float,
    costs: Sequence[float],
    given: Collection[int],
    solve: Callable[[Cover], set[int]],
) -> dict[int, list[int]]:
    """Return each snippet that can go, with the kept snippets that hold its information."""
    copies: dict[tuple[int, Setting], list[int]] = defaultdict(list)
    for number, first in enumerate(originals(evidence.snippets)):
        copies[first, evidence.settings[number]].append(number)
    # A reading is a wording in one setting, known by the first snippet that has it.
    readings = {same[0]: same for same in copies.values()}
    artificial = _artificial_concepts(evidence, readings.keys(), caution)
    holders = [
        [copy for reading in concept for copy in readings[reading]]
        for concept in dict.fromkeys(c for concepts in artificial.values() for c in concepts)
    ]
    needs = _needs(evidence)
    kept = solve(Cover([*evidence.concepts, *holders], costs, needs, given))
    standing = {r: min(alive) for r, same in readings.items() if (alive := kept.intersection(same))}
    return {
        number: cover
        for reading, same in readings.items()
        if (gone := [number for number in same if number not in kept])
        for cover in [_witnesses(artificial[reading], standing)]
        for number in gone
    }


def _artificial_concepts(
    evidence: Evidence, readings: Collection[int], caution: float
) -> dict[int, set[frozenset[int]]]:
    """Give each word of a snippet a concept, held by the snippet and by all that state that word.

    A word that no other snippet states gives the paper's artificial concept for unique information.
    The others make cover depend on direct evidence, which may run one way, as entailment does.
    """
    snippets, settings, firsts = evidence.snippets, evidence.settings, originals(evidence.snippets)
    claim = lru_cache(REMEMBERED)(lambda number: Claim(snippets[number], settings[number]))
    wordings, partners = defaultdict(list), defaultdict(list)
    for reading in readings:
        wordings[firsts[reading]].append(reading)
    for found in evidence.alignments:
        if snippets[found.a].alignable and snippets[found.b].alignable:
            partners[firsts[found.a]].append(found)
            partners[firsts[found.b]].append(found.mirrored())

    def supporters(number: int) -> Iterator[tuple[int, dict[int, float]]]:
        own = [_identity(number, snippets[number])] if len(wordings[firsts[number]]) > 1 else []
        for found in [*own, *partners[firsts[number]]]:
            for other in wordings[firsts[found.b]][:MOST_READINGS]:
                if other != number:
                    yield other, support(claim(number), claim(other), found)

    concepts = {}
    for number in readings:
        words = claim(number).words if snippets[number].alignable else []
        offers = list(supporters(number)) if words else []
        held = {
            frozenset([number, *(n for n, sure in offers if sure[w] >= caution)]) for w in words
        }
        alone = frozenset([number])
        concepts[number] = {alone} if alone in held or not held else held
    return concepts


def _identity(number: int, snippet: Snippet) -> Alignment:
    shared = [CERTAIN] * len(snippet.words)
    return Alignment(number, number, [(w, w, CERTAIN) for w in snippet.tree.nodes], shared, shared)


def _needs(evidence: Evidence) -> list[frozenset[int]]:
    """List each snippet's antecedents. In unparsed text, repeats would chain back to the start."""
    needs = [setting.needs for setting in evidence.settings]
    repeats = Counter(snippet.words for snippet in evidence.snippets)
    return [
        frozenset() if snippet.parse is None and repeats[snippet.words] > 1 else own
        for snippet, own in zip(evidence.snippets, needs, strict=True)
    ]


def _witnesses(concepts: Collection[frozenset[int]], standing: Mapping[int, int]) -> list[int]:
    """Choose a few kept snippets that together hold some concepts."""
    waiting, chosen = list(concepts), []
    while waiting:
        votes = Counter(sorted(r for concept in waiting for r in concept if r in standing))
        [(best, _)] = votes.most_common(1)
        chosen.append(standing[best])
        waiting = [concept for concept in waiting if best not in concept]
    return sorted(chosen)
