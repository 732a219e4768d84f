"""The step that chooses a summary's sentences and puts them in order."""

from collections.abc import Iterable
from heapq import nlargest
from pathlib import Path

import numpy as np

from standoff import Cluster, ClusterProcessor
from standoff_summarize.budget import Budget
from standoff_summarize.coverage import search
from standoff_summarize.coverage.answering import answer
from standoff_summarize.coverage.cues import CUES
from standoff_summarize.coverage.eligibility import eligible, usable
from standoff_summarize.coverage.objective import Weights, problem_of
from standoff_summarize.coverage.opening import openers
from standoff_summarize.coverage.options import Option, is_one_document, words_of
from standoff_summarize.coverage.ordering import ordered
from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.words import Flags, Ngrams, Words, column_of, faults_of
from standoff_summarize.exclusions import ONLY_QUOTATIONS
from standoff_summarize.novelty import known_flags
from standoff_text import split_words, terms

LONG = 20
"""The sentences in a summary from which a beam search is no better than a greedy one."""


class CoverageSelector(ClusterProcessor):
    """Choose the sentences that cover the most `Ngram` weight within the cluster's length.

    The summary opens with a sentence that stands alone, and holds no repeat and no candidate with
    a fault. A sentence comes only after what it needs or assumes. If the candidates have `answer`
    scores, it gives the best answers instead.
    """

    reads = (
        *("Token", "Candidate.*", "Quotation", "Cut.kind?"),
        *(f"Ngram.{name}" for name in ("stems", "chance", "again")),
    )
    writes = tuple(
        f"Summary.{name}" for name in ("sentence", "score", "covers", "text", "fragments")
    )

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return CUES.files

    def process(self, cluster: Cluster) -> None:
        """Add a `Summary` record for each chosen sentence, or a notice of why there is none."""
        words, faults = Words.of(cluster), faults_of(cluster)
        new = ~np.array(known_flags(cluster, "Candidate"), bool)
        wanted = usable(cluster, words, faults, new)
        budget = Budget.of(cluster.metadata, int(wanted.sum()))
        relevant, answers = column_of(cluster, "focus", 1) > 0, column_of(cluster, "answer", 0)
        if answers.any():
            answer(cluster, words, answers, budget)
        elif relevant.any() or not len(relevant):  # or else `relevance` has given its notice
            _cover(cluster, words, faults, wanted & relevant, budget)


def _cover(
    cluster: Cluster, words: Words, faults: np.ndarray, wanted: Flags, budget: Budget
) -> None:
    """Summarise the `wanted` candidates."""
    options = eligible(cluster, wanted, faults, budget)
    fitting = [option for option in options if budget.cost(option.text) <= budget.capacity]
    if all(option.is_dependent for option in fitting):
        costs = [budget.cost(option.text) for option in options if not option.is_dependent]
        quoted = wanted.any() and not options
        notice = ONLY_QUOTATIONS if quoted else budget.why_empty(costs, bool(cluster.known))
        cluster.notices.append(notice)
        return
    known = None
    if cluster.known:
        known = Ngrams.of(words, words.document_of[words.sentence] < cluster.known)
    weights = _weights(cluster)
    problem = problem_of(fitting, words_of(fitting, words, cluster), weights, budget, known)
    chosen = _solve(problem, fitting, openers(fitting, problem, weights), budget)
    if budget.unit == "sentences" and len(chosen) < min(budget.limit, _unread(cluster, words)):
        cluster.notices.append(
            f"The summary has {len(chosen)} of the {budget} asked for. "
            "The rest would repeat it, stray from it or not stand alone."
        )
    language = cluster.language
    for row in chosen:
        option = fitting[row]
        record = cluster.add_record("Summary", sentence=option.candidate)
        record["score"] = round(float(problem.gains[row]), 4)
        record["covers"] = _covers(option.text, weights, language)
        if option.fragments:
            record["text"], record["fragments"] = option.text, option.fragments


def _unread(cluster: Cluster, words: Words) -> int:
    return int((words.document_of >= cluster.known).sum())


def _weights(cluster: Cluster) -> Weights:
    records = cluster.records("Ngram")
    pairs = zip(records.column("chance"), records.column("again"), strict=True)
    return dict(zip(records.column("stems"), pairs, strict=True))


def _solve(
    problem: Problem, options: list[Option], starts: dict[int, float], budget: Budget
) -> list[int]:
    """Choose options and order them. A long summary of one document keeps the document's order."""
    if problem.capacity < min(LONG * problem.costs.mean(), problem.costs.sum()):
        chosen = search.beam_search(problem, starts, fill=budget.unit == "sentences")
        return ordered(chosen, options, problem)
    chosen = search.lazy_greedy(problem, next(iter(starts)))
    return sorted(chosen) if is_one_document(options) else ordered(chosen, options, problem)


def _covers(text: str, weights: Weights, language: str) -> str:
    """Name the five words for which a sentence was most wanted."""
    forms = split_words(text, language)
    form_of = dict(zip(terms(forms, language), forms, strict=True))
    chances = {form: weights[term][0] for term, form in form_of.items() if term and term in weights}
    return ", ".join(nlargest(5, chances, key=chances.__getitem__))
