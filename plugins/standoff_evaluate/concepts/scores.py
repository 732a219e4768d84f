"""How well concepts and removals agree with a pyramid's content units."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from standoff_evaluate.concepts.pyramids import Nuggets, Pyramid, Span

MAPPING_THRESHOLD = 0.5
"""The least overlap at which a concept stands for a content unit: m in Thadani and McKeown."""


@dataclass(frozen=True, slots=True)
class Prediction:
    """The pieces of each concept's nuggets, and the text dropped, as offsets into a pyramid."""

    concepts: list[list[Span]]
    removed: list[Span] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Scores:
    """The figures of one system. The random baseline has no words, so it lacks the last three."""

    link_precision: float
    link_recall: float
    link_f1: float
    word_f1: float | None = None
    words_removed: float | None = None
    units_lost: float | None = None


def score(pyramids: Sequence[Pyramid], predictions: Sequence[Prediction]) -> Scores:
    """Average the link scores over the pyramids, and pool the counts behind the others."""
    links, count = [], Counter[str]()
    for pyramid, prediction in zip(pyramids, predictions, strict=True):
        units = list(filter(None, map(pyramid.nuggets, pyramid.units)))
        concepts = repeated(list(map(pyramid.nuggets, prediction.concepts)))
        targets = repeated(units)
        links.append(link_scores(concepts, targets, [mapped(c, targets) for c in concepts]))
        claimed, true = _claims(concepts), _claims(units)
        removed = set[int]().union(*pyramid.nuggets(prediction.removed).values())
        count.update(claims=len(claimed) + len(true), agreed=len(claimed & true))
        count.update(words=len(pyramid.words), removed=len(removed), units=len(units))
        count.update(lost=sum(is_lost(unit, removed) for unit in units))
    shares = [("agreed", "claims"), ("removed", "words"), ("lost", "units")]
    agreed, dropped, lost = (count[part] / max(count[whole], 1) for part, whole in shares)
    precision, recall, f1 = map(fmean, zip(*links, strict=True))
    return Scores(precision, recall, f1, 2 * agreed, dropped, lost)


def repeated(units: Sequence[Nuggets]) -> list[Nuggets]:
    """Keep what two or more snippets express, since only that is a concept."""
    return [unit for unit in units if len(unit) > 1]


def mapped(concept: Nuggets, units: Sequence[Nuggets]) -> list[int]:
    """Return the units whose mean LCS score with a concept, over shared snippets, exceeds m.

    Both nuggets come from one snippet, so their longest common subsequence is their common words.
    """

    def overlap(unit: Nuggets) -> float:
        pairs = [(concept[snippet], unit[snippet]) for snippet in concept.keys() & unit.keys()]
        return fmean(len(x & y) / min(len(x), len(y)) for x, y in pairs) if pairs else 0

    return [number for number, unit in enumerate(units) if overlap(unit) > MAPPING_THRESHOLD]


def link_scores(
    concepts: Sequence[Nuggets], units: Sequence[Nuggets], mapping: Sequence[Sequence[int]]
) -> tuple[float, float, float]:
    """Return precision, recall and F1 over links between snippets and concepts (section 6.2).

    A concept mapped to several units counts once for each; N concepts of one unit weigh 1/N each.
    """
    splits = Counter(unit for targets in mapping for unit in targets)
    proposed = correct = 0.0
    for concept, targets in zip(concepts, mapping, strict=True):
        proposed += len(concept) * (sum(1 / splits[unit] for unit in targets) if targets else 1)
        correct += sum(len(concept.keys() & units[unit].keys()) / splits[unit] for unit in targets)
    if not correct:
        return 0.0, 0.0, 0.0
    true = sum(map(len, units))
    return correct / proposed, correct / true, 2 * correct / (proposed + true)


def is_lost(unit: Nuggets, removed: set[int]) -> bool:
    """Tell whether no snippet keeps more than half of its words for a unit."""
    return not any(len(words - removed) > len(words) / 2 for words in unit.values())


def _claims(concepts: Sequence[Nuggets]) -> set[tuple[int, int]]:
    """Return each word with each other snippet that is said to hold its information."""
    return {
        (word, other)
        for concept in concepts
        for snippet, words in concept.items()
        for other in concept
        if other != snippet
        for word in words
    }
