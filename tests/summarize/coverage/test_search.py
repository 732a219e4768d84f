from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.search import beam_search, lazy_greedy

OPTIONS, NGRAMS = 9, 60


def random_problem(seed):
    random = np.random.default_rng(seed)
    counts = random.poisson(0.15, (OPTIONS, NGRAMS))
    counts[np.arange(OPTIONS), np.arange(OPTIONS)] = 1
    counts[:, :OPTIONS] = np.eye(OPTIONS)
    option, ngram = counts.nonzero()
    return counts, Problem(
        option=option,
        ngram=ngram,
        count=counts[option, ngram],
        worth=random.random(NGRAMS),
        again=random.random(NGRAMS) * 0.9,
        is_term=np.arange(NGRAMS) < OPTIONS,
        is_figure=np.zeros(NGRAMS, bool),
        costs=random.integers(5, 20, OPTIONS),
        prices=np.zeros(OPTIONS),
        is_lead=np.zeros(OPTIONS, bool),
        sentence=np.arange(OPTIONS),
        document=np.arange(OPTIONS),
        follows=np.where(np.arange(OPTIONS) == 4, 3, -1),
        assumes=[frozenset({5} if n == 6 else ()) for n in range(OPTIONS)],
        bridges=[frozenset()] * OPTIONS,
        facts=["barge+pier" if n in (1, 2) else "" for n in range(OPTIONS)],
        capacity=45,
    )


def value(chosen, counts, problem):
    uses = counts[list(chosen)].sum(axis=0)
    return problem.worth @ ((1 - problem.again**uses) / (1 - problem.again))


def is_allowed(chosen, problem):
    fits = problem.costs[list(chosen)].sum() <= problem.capacity
    supported = (4 not in chosen or 3 in chosen) and (6 not in chosen or 5 in chosen)
    return fits and chosen[0] == 0 and supported


@pytest.mark.parametrize("seed", range(12))
def test_the_beam_finds_the_best_of_all_summaries_and_greedy_comes_near(seed):
    counts, problem = random_problem(seed)
    sets = (each for size in range(1, OPTIONS) for each in combinations(range(OPTIONS), size))
    sets = (each for each in sets if not {1, 2} <= set(each))
    best = max(value(each, counts, problem) for each in sets if is_allowed(each, problem))
    beam = beam_search(problem, {0: 0}, fill=False)
    greedy = lazy_greedy(problem, 0)
    assert is_allowed(beam, problem) and is_allowed(greedy, problem)
    assert value(beam, counts, problem) == pytest.approx(best)
    assert value(greedy, counts, problem) > 0.75 * best


@pytest.mark.parametrize(("minor", "chosen"), [(0.05, [0]), (1.0, [0, 1])])
def test_sentences_that_differ_only_in_minor_words_are_repeats(minor, chosen):
    counts = np.zeros((OPTIONS, NGRAMS), int)
    counts[0, :8] = counts[1, :3] = counts[1, 8:13] = 1
    counts[2:, 20 : 18 + OPTIONS] = np.eye(OPTIONS - 2)
    option, ngram = counts.nonzero()
    problem = replace(
        random_problem(0)[1],
        option=option,
        ngram=ngram,
        count=counts[option, ngram],
        worth=np.where(np.arange(NGRAMS) < 3, 1, minor),
        is_term=np.ones(NGRAMS, bool),
        costs=np.array([10, 10, *[99] * (OPTIONS - 2)]),
    )
    assert beam_search(problem, {0: 0}, fill=False) == chosen
