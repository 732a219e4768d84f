"""Choose the sentences that cover the most expected n-grams within a length.

The objective is that of Gillick and Favre (2009), with probabilities for weights. The k-th use of
an n-gram is worth `worth * again ** (k - 1)`, so a partial summary is just the vector of what
each n-gram is still worth.
"""

import heapq
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from itertools import permutations

import numpy as np

from standoff_summarize.coverage.problem import Problem
from standoff_summarize.coverage.repeats import SentenceIndex, Terms, is_repeat, same_gist
from standoff_summarize.coverage.words import Flags, Floats, Ints

BEAM = 96
"""The partial summaries that are kept after each step."""

SHORTLIST = 240
"""The options, best for their length first, that the beam search considers."""

PATIENCE = 0.85
"""To compare partial summaries of different lengths, each word that one has used is charged at
this share of the best one's value for a word."""

SAID = 0.5
"""In a short summary, at most this share of a sentence's terms, plus one, may be in the others."""

SLACK = 0.03
"""The greedy search takes an option whose gain is within this share of the best in its queue.
That saves it from computing many gains again."""


def beam_search(problem: Problem, openers: Mapping[int, float], fill: bool) -> list[int]:
    """Grow summaries from each opener, a sentence at a time, and return the best one's options.

    Each opener is given with its handicap, which is taken from the summary's value. With `fill`,
    the search returns the best of the summaries that have the most sentences.
    """
    options = _shortlist(problem, list(openers))
    rows = np.flatnonzero(np.isin(problem.option, options))
    ngrams, column = np.unique(problem.ngram[rows], return_inverse=True)
    uses = np.zeros((len(options), len(ngrams)), np.float32)
    uses[np.searchsorted(options, problem.option[rows]), column] = problem.uses[rows]
    costs, prices = problem.costs[options], problem.prices[options]
    holds = uses > 0
    meets, required = _requirements(problem, options, holds, ngrams)
    terms, weights = _terms(holds, problem.is_term[ngrams], problem.worth[ngrams])
    figures = np.sign(uses[:, problem.is_figure[ngrams]])
    clashes = _clashes(problem, options, terms, weights, figures)
    sayable = SAID * terms.sum(axis=1) + 1
    terms = terms[:, terms.sum(axis=0) > 1]  # a term of only one option is never said twice

    shared = np.bincount(column) > 1  # the other n-grams give the same whatever else is chosen
    uses, ngrams = uses[:, shared], ngrams[shared]
    prices -= problem.gains[options] - uses @ problem.worth[ngrams]
    decay = 1 - uses * (1 - problem.again[ngrams]).astype(np.float32)

    paths = np.searchsorted(options, list(openers))[:, None]
    value = (problem.gains - problem.prices)[list(openers)] - list(openers.values())
    # For each partial summary: its terms, the options that it excludes, and the requirements met.
    told, blocked, met = terms[paths[:, 0]], clashes[paths[:, 0]], meets[paths[:, 0]]
    worth = problem.worth[ngrams].astype(np.float32) * decay[paths[:, 0]]
    best, best_value = paths[0], -np.inf
    while len(paths):
        if fill or value.max() > best_value:
            best, best_value = paths[value.argmax()], value.max()
        used = costs[paths].sum(axis=1)[:, None] + costs
        allowed = (used <= problem.capacity) & ~blocked
        if not allowed.any():
            break
        allowed &= (~met).astype(np.float32) @ required == 0
        allowed &= np.minimum(told, 1) @ terms.T <= sayable
        grown = value[:, None] + worth @ uses.T - prices
        parents, added = _promising(paths, np.where(allowed, grown, -np.inf), used)
        paths, told = np.column_stack([paths[parents], added]), told[parents] + terms[added]
        # The new sentence may have made an earlier one needless.
        said = np.take_along_axis((told > 1).astype(np.float32) @ terms.T, paths, axis=1)
        fresh = (said <= sayable[paths])[:, 1:].all(axis=1)
        paths, told, parents, added = paths[fresh], told[fresh], parents[fresh], added[fresh]
        value, worth = grown[parents, added], worth[parents] * decay[added]
        blocked, met = blocked[parents] | clashes[added], met[parents] | meets[added]
    chosen: list[int] = options[best].tolist()
    return chosen


def lazy_greedy(problem: Problem, opener: int) -> list[int]:
    """Keep adding the option that gives most for its cost (Minoux 1978), for long summaries.

    An option that needs an earlier sentence, or the introduction of a word, waits for it.
    """
    worth, costs, room = problem.worth.copy(), problem.costs.tolist(), problem.capacity
    said, told, chosen = SentenceIndex(np.bincount(problem.ngram)), set[int](), dict[int, int]()
    waiting = defaultdict[Hashable, list[tuple[float, int]]](list)
    yields = (problem.gains - problem.prices) / problem.costs
    for option, follows in enumerate(problem.follows.tolist()):
        waiting["sentence", follows].append((-float(yields[option]), option))
    queue = [(-np.inf, opener), *sorted(waiting.pop(("sentence", -1)))]
    while queue:
        option = heapq.heappop(queue)[1]
        sentence, rows = int(problem.sentence[option]), problem.entries(option)
        if costs[option] > room or sentence in chosen:
            continue
        ngrams = problem.ngram[rows]
        gain = float(worth[ngrams] @ problem.uses[rows] - problem.prices[option]) / costs[option]
        if chosen and queue and gain < -queue[0][0] - SLACK * abs(queue[0][0]):
            heapq.heappush(queue, (-gain, option))
        elif chosen and (strange := problem.unintroduced(option, told, sentence - 1 in chosen)):
            for event in _events(sentence - 1, [min(strange)]):
                waiting[event].append((-gain, option))
        elif not said.repeated(*(terms := problem.terms(option)), problem.facts[option].split()):
            said.add(terms[0], problem.facts[option].split())
            told.update(ngrams.tolist())
            chosen[sentence], room = option, room - costs[option]
            worth[ngrams] *= problem.again[ngrams] ** problem.count[rows]
            for event in _events(sentence, ngrams.tolist()):
                for freed in waiting.pop(event, ()):
                    heapq.heappush(queue, freed)
    return list(chosen.values())


def _events(sentence: int, ngrams: Iterable[int]) -> list[Hashable]:
    """Name what an option can wait for: that a sentence is chosen, or that an n-gram is told."""
    return [*([("sentence", sentence)] if sentence >= 0 else []), *(("ngram", n) for n in ngrams)]


def _shortlist(problem: Problem, openers: list[int]) -> Ints:
    """Take the best options, but only one of those with the same terms and cost."""
    if len(problem.costs) <= SHORTLIST:
        return np.arange(len(problem.costs))
    distinct: dict[tuple[Terms, int], int] = {}
    for option in np.argsort((problem.prices - problem.gains) / problem.costs, kind="stable"):
        distinct.setdefault((problem.terms(option)[0], problem.costs[option]), option)
        if len(distinct) == SHORTLIST:
            break
    return np.union1d(list(distinct.values()), openers)


def _requirements(
    problem: Problem, options: Ints, holds: Flags, ngrams: Ints
) -> tuple[Flags, Floats]:
    """List what options need before them: a previous sentence, or the introduction of a word.

    The first matrix tells which options (rows) meet which requirements (columns). The second has
    a row for each requirement, with a 1 for the option that has it.
    """
    needs = [  # the option, the n-gram that would do (or -1), and whether the sentence before would
        (row, ngram, takes_previous)
        for row, option in enumerate(options.tolist())
        for wanted, takes_previous in (
            (problem.assumes[option], False),
            (problem.bridges[option], True),
            ([-1] if problem.follows[option] >= 0 else [], True),
        )
        for ngram in wanted
    ]
    owner, ngram, takes_previous = np.array(needs, int).reshape(-1, 3).T
    sentence = problem.sentence[options]
    column = np.searchsorted(ngrams, ngram).clip(max=len(ngrams) - 1)
    meets = holds[:, column] & (ngrams[column] == ngram)
    previous = np.where(ngram < 0, problem.follows[options[owner]], sentence[owner] - 1)
    meets |= (sentence[:, None] == previous) & (takes_previous > 0)
    return meets, np.eye(len(options), dtype=np.float32)[owner]


def _terms(holds: Flags, is_term: Flags, worth: Floats) -> tuple[Floats, Floats]:
    """Give each term a column and a worth. An option with none is known by all its n-grams."""
    wordless = ~holds[:, is_term].any(axis=1, keepdims=True)
    terms = holds & (is_term | wordless)
    used = terms.any(axis=0)
    return terms[:, used].astype(np.float32), worth[used].astype(np.float32)


def _clashes(
    problem: Problem, options: Ints, terms: Floats, worth: Floats, figures: Floats
) -> Flags:
    """Tell which options exclude which: repeats, and two wordings of one sentence."""
    sentence, leads = problem.sentence[options], problem.is_lead[options]
    sizes, shared = terms.sum(axis=1), terms @ terms.T
    shorter, both_lead = np.minimum.outer(sizes, sizes), leads[:, None] & leads
    repeats = is_repeat(shared, shorter, figures @ figures.T, both_lead)
    repeats |= same_gist(shared, terms * worth @ terms.T)
    tellers = defaultdict[str, list[int]](list)
    for row, option in enumerate(options.tolist()):
        for fact in problem.facts[option].split():
            tellers[fact].append(row)
    pairs = [pair for rows in tellers.values() for pair in permutations(rows, 2)]
    repeats[tuple(np.array(pairs, int).reshape(-1, 2).T)] = True
    document = problem.document[options]
    # A writer seldom says one thing twice running, so neighbours must share most of the longer one.
    first, second = np.nonzero(
        (abs(sentence[:, None] - sentence) == 1) & (document[:, None] == document)
    )
    longer = np.maximum(sizes[first], sizes[second])
    repeats[first, second] = is_repeat(shared[first, second], longer, 0)
    return np.asarray(repeats | (sentence[:, None] == sentence))


def _promising(paths: Ints, values: Floats, used: Ints) -> tuple[Ints, Ints]:
    """Pick the best extension, and those that do best for their length, each set only once."""
    top = np.unravel_index(values.argmax(), values.shape)
    outlook = values - PATIENCE * max(values[top], 0) / used[top] * used
    outlook[top] = np.inf
    picked: dict[frozenset[int], tuple[int, int]] = {}
    listed = paths.tolist()
    ranks = -outlook.ravel()
    enough = min(4 * BEAM, len(ranks))
    near = np.flatnonzero(ranks <= np.partition(ranks, enough - 1)[enough - 1])
    for flat in near[np.argsort(ranks[near], kind="stable")][:enough].tolist():
        parent, added = divmod(flat, values.shape[1])
        if len(picked) == BEAM or values[parent, added] == -np.inf:
            break
        picked.setdefault(frozenset([*listed[parent], added]), (parent, added))
    parents, extensions = np.array(list(picked.values()), int).reshape(-1, 2).T
    return parents, extensions
