"""The step that chooses a summary's sentences and puts them in order."""

from heapq import nlargest

import numpy as np

from standoff import Cluster, ClusterProcessor
from standoff_summarize.budget import Budget
from standoff_summarize.coverage import search
from standoff_summarize.coverage.candidates import OUTSIDE
from standoff_summarize.coverage.eligibility import eligible
from standoff_summarize.coverage.objective import Weights, openings, problem_of
from standoff_summarize.coverage.options import Option, words_of
from standoff_summarize.coverage.words import Flags, Floats, Ngrams, Words, faults_of
from standoff_text import split_words, terms

KNOWN = 0.1
"""What an n-gram that was read already is still worth."""

LONG = 20
"""The sentences in a summary from which a beam search is no better than a greedy one."""


class CoverageSelector(ClusterProcessor):
    """Choose the sentences that cover the most `Ngram` weight within the cluster's length.

    The summary opens with a sentence that stands alone, and holds no repeat and no candidate with
    a fault. One that needs the sentence before it comes only after that sentence.
    """

    reads = ("Token", "Candidate.*", "Cut.kind?", "Ngram.stems", "Ngram.chance", "Ngram.again")
    writes = tuple(
        f"Summary.{name}" for name in ("sentence", "score", "covers", "text", "fragments")
    )

    def process(self, cluster: Cluster) -> None:
        """Add a `Summary` record for each chosen sentence."""
        words = Words.of(cluster)
        faults = faults_of(cluster)
        unread = words.document_of >= cluster.known
        budget = Budget.of(cluster.metadata, int((unread & ~np.isin(faults, OUTSIDE)).sum()))
        options = eligible(cluster, words, faults, unread, budget)
        fitting = [option for option in options if budget.cost(option.text) <= budget.capacity]
        if all(option.leans for option in fitting):
            costs = [budget.cost(option.text) for option in options if not option.leans]
            cluster.notices.append(budget.why_empty(costs, known=not unread.all()))
            return
        weights = _weights(cluster, words, ~unread)
        problem = problem_of(fitting, words_of(fitting, words, cluster), weights, budget)
        chosen = _solve(problem, openings(fitting, problem), budget)
        if budget.unit == "sentences" and len(chosen) < min(budget.limit, unread.sum()):
            cluster.notices.append(
                f"The summary has {len(chosen)} of the {budget} asked for. "
                "The rest would repeat it or not stand alone."
            )
        language = cluster.language
        for row in _ordered(chosen, fitting):
            option = fitting[row]
            record = cluster.add_record("Summary", sentence=option.candidate)
            record["score"] = round(float(problem.gains[row]), 4)
            record["covers"] = _covers(option.text, weights, language)
            if option.fragments:
                record["text"], record["fragments"] = option.text, option.fragments


def _weights(cluster: Cluster, words: Words, known: Flags) -> Weights:
    """Read the `Ngram` records, and discount those that the known sentences hold."""
    records = cluster.records("Ngram")
    pairs = zip(records.column("chance"), records.column("again"), strict=True)
    weights = dict(zip(records.column("stems"), pairs, strict=True))
    for name in weights.keys() & Ngrams.of(words, known[words.sentence]).names(words.stems):
        weights[name] = KNOWN * weights[name][0], 0
    return weights


def _solve(problem: search.Problem, starts: dict[int, Floats], budget: Budget) -> list[int]:
    roomy = problem.capacity >= min(LONG * problem.costs.mean(), problem.costs.sum())
    if roomy:
        return search.lazy_greedy(problem, *next(iter(starts.items())))
    return search.beam_search(problem, starts, fill=budget.unit == "sentences")


def _ordered(chosen: list[int], options: list[Option]) -> list[int]:
    """Start with the opener and its document, then take the others by date, each in its order."""
    documents = {row: options[row].candidate.document for row in chosen}
    first = documents[chosen[0]]
    if options[0].candidate.document is options[-1].candidate.document:
        return sorted(chosen)

    def place(row: int) -> tuple[bool, str, int]:
        continues = documents[row] is first and row > chosen[0]
        return not continues, str(documents[row].metadata.get("date") or ""), row

    return [chosen[0], *sorted(chosen[1:], key=place)]


def _covers(text: str, weights: Weights, language: str) -> str:
    """Name the five words for which a sentence was most wanted."""
    forms = split_words(text, language)
    form_of = dict(zip(terms(forms, language), forms, strict=True))
    chances = {form: weights[term][0] for term, form in form_of.items() if term and term in weights}
    return ", ".join(nlargest(5, chances, key=chances.__getitem__))
