"""The step that chooses a summary's sentences and puts them in order."""

from dataclasses import replace

import numpy as np

from standoff import Cluster, ClusterProcessor
from standoff_summarize.budget import Budget
from standoff_summarize.coverage import search
from standoff_summarize.coverage.candidates import OUTSIDE
from standoff_summarize.coverage.novelty import OLD, REWORDED, novelty
from standoff_summarize.coverage.objective import Weights, openings, problem_of
from standoff_summarize.coverage.options import Option, options_of, words_of
from standoff_summarize.coverage.words import Flags, Floats, Words, faults_of

LONG = 20
"""The sentences in a summary from which a beam search is no better than a greedy one."""


class CoverageSelector(ClusterProcessor):
    """Choose the sentences that cover the most `Ngram` weight within the cluster's length.

    The summary opens with a sentence that stands alone, and holds no repeat and no candidate with
    a fault. One that needs the sentence before it comes only after that sentence.
    """

    reads = ("Token", "Candidate.*", "Cut.kind?", "Ngram.stems", "Ngram.chance", "Ngram.again")
    writes = ("Summary.sentence", "Summary.score", "Summary.text", "Summary.fragments")

    def process(self, cluster: Cluster) -> None:
        """Add a `Summary` record for each chosen sentence."""
        words = Words.of(cluster)
        faults = faults_of(cluster)
        unread = words.document_of >= cluster.metadata.get("known", 0)
        budget = Budget.of(cluster.metadata, int((unread & ~np.isin(faults, OUTSIDE)).sum()))
        options = _options(cluster, words, faults, unread)
        fitting = [option for option in options if budget.cost(option.text) <= budget.capacity]
        if all(option.leans for option in fitting):
            costs = [budget.cost(option.text) for option in options if not option.leans]
            cluster.notices.append(budget.why_empty(costs, known=not unread.all()))
            return
        problem = problem_of(fitting, words_of(fitting, words, cluster), _weights(cluster), budget)
        first, *rest = _solve(problem, openings(fitting, problem), budget)
        rest.sort(key=lambda row: _place(fitting[row], fitting[first]))
        for row in (first, *rest):
            option = fitting[row]
            record = cluster.add_record("Summary", sentence=option.candidate)
            record["score"] = round(float(problem.gains[row]), 4)
            if option.fragments:
                record["text"], record["fragments"] = option.text, option.fragments


def _options(cluster: Cluster, words: Words, faults: np.ndarray, unread: Flags) -> list[Option]:
    """List what may be chosen. Lower the standard, and say so, only if nothing meets it."""
    wanted = unread & (words.per_sentence() > 0) & (faults != "furniture")
    if not unread.all():
        grades = novelty(words, ~unread) * (wanted & (faults != "heading"))
        wanted &= (grades > OLD) & (grades == grades.max())
        if grades.max() == REWORDED:
            cluster.notices.append("Little is new: these sentences are close to ones already read.")
    sound = wanted & np.equal(faults, None)
    if wanted.any() and not sound.any():
        cluster.notices.append("The text has no complete sentence, so the summary is of its lines.")
        sound = wanted
    options = list(options_of(cluster, sound))
    if options and all(option.leans for option in options):
        cluster.notices.append("No sentence stands alone, so the summary may need its context.")
        return [replace(option, leans=False) for option in options]
    return options


def _weights(cluster: Cluster) -> Weights:
    records = cluster.records("Ngram")
    weights = zip(records.column("chance"), records.column("again"), strict=True)
    return dict(zip(records.column("stems"), weights, strict=True))


def _solve(problem: search.Problem, starts: dict[int, Floats], budget: Budget) -> list[int]:
    roomy = problem.capacity >= min(LONG * problem.costs.mean(), problem.costs.sum())
    if roomy:
        return search.lazy_greedy(problem, *next(iter(starts.items())))
    return search.beam_search(problem, starts, fill=budget.unit == "sentences")


def _place(option: Option, opener: Option) -> tuple[bool, str, int]:
    """Go on with the opener's document, then take the others by date, each in its own order."""
    doc = option.candidate.document
    return (
        doc is not opener.candidate.document,
        str(doc.metadata.get("date") or ""),
        option.sentence,
    )
