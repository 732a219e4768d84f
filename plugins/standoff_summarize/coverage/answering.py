"""The summary for a question: its answers, best first, each with the context that it needs."""

import numpy as np

from standoff import Annotation, Cluster
from standoff_summarize.budget import Budget
from standoff_summarize.coverage.repeats import is_repeat
from standoff_summarize.coverage.words import Floats, Words
from standoff_summarize.exclusions import ONLY_QUOTATIONS, lacks_speaker

CONTEXT = 2
"""The most earlier sentences that are printed to explain the best answer's pronoun."""


def answer(cluster: Cluster, words: Words, scores: Floats, budget: Budget) -> None:
    """Add a `Summary` record for each candidate with a score that fits and is no repeat."""
    candidates = [candidate for doc in cluster for candidate in doc["Candidate"]]
    room, printed, needed = budget.capacity, dict[int, frozenset[int]](), []
    for row in np.argsort(-scores, kind="stable")[: np.count_nonzero(scores)].tolist():
        terms = _terms(words, row)
        if any(_repeats(candidates, row, terms, *other) for other in printed.items()):
            continue
        for passage in _passages(candidates[row], is_first=not printed):
            rows = [row + each.ordinal - candidates[row].ordinal for each in passage]
            rows = [each for each in rows if each not in printed]
            needed.append(cost := sum(budget.cost(candidates[each].text) for each in rows))
            if cost <= room:
                room -= cost
                printed |= {each: _terms(words, each) for each in rows}
                break
    for row in printed:
        cluster.add_record("Summary", sentence=candidates[row], score=float(scores[row]))
    if not printed:
        cluster.notices.append(budget.why_empty(needed) if needed else ONLY_QUOTATIONS)


def _passages(candidate: Annotation, is_first: bool) -> list[list[Annotation]]:
    """List the runs of sentences by which an answer could be given, the fullest first.

    The best answer is worth having without its context, but a quotation never without its speaker.
    A further answer must stand alone.
    """
    if candidate["fault"] == "quotation":
        run = _whole_quotation(candidate)
        return [run] if run and is_first else []
    if not is_first:
        return [] if candidate.get("needs") or candidate["fault"] else [[candidate]]
    run, layer = [candidate], candidate.document["Candidate"]
    while run[0].get("needs") in ("pronoun", "speaker") and run[0].ordinal and len(run) <= CONTEXT:
        if (previous := layer[run[0].ordinal - 1])["fault"]:
            break
        run.insert(0, previous)
    return [run[start:] for start in range(len(run))]


def _whole_quotation(candidate: Annotation) -> list[Annotation]:
    """Give the sentences that a quotation runs through, or none if no speaker stands with it."""
    doc = candidate.document
    marks = doc["Quotation"].overlapping(candidate) or [candidate]
    run = list(doc["Candidate"].overlapping((marks[0].start, marks[-1].end)))
    quotes = np.column_stack([doc["Quotation"].starts, doc["Quotation"].ends])
    (lacking,) = lacks_speaker(doc.text, np.array([[run[0].start, run[-1].end]]), quotes)
    return [] if lacking else run


def _terms(words: Words, row: int) -> frozenset[int]:
    stems = words.stem[slice(*np.searchsorted(words.sentence, [row, row + 1]))]
    return frozenset(stems[~words.stop[stems]].tolist())


def _repeats(
    candidates: list[Annotation], row: int, terms: frozenset[int], other: int, told: frozenset[int]
) -> bool:
    """Tell whether candidate `row`, with these `terms`, repeats `other`, whose terms are `told`."""
    facts, known = (set(candidates[each].get("facts", "").split()) for each in (row, other))
    alike = is_repeat(len(terms & told), min(len(terms), len(told)), 0)
    return row == other or bool(alike or facts & known)
