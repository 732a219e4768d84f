"""Choose the sentences that cover the most expected n-grams within a length.

The objective is that of Gillick and Favre (2009), with probabilities for weights. The k-th use of
an n-gram is worth `worth * again ** (k - 1)`, so a partial summary is just the vector of what
each n-gram is still worth.
"""

import heapq
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from standoff_summarize.coverage.repeats import SentenceIndex, Terms, is_repeat, same_gist
from standoff_summarize.coverage.words import Flags, Floats, Ints

BEAM = 48
SHORTLIST = 240
"""The options, best for their length first, that the beam search considers."""

PATIENCE = 0.7
"""What room that is left counts for, as a part of what the used room gave."""

SAID = 0.5
"""The share of a sentence's terms, and one more, that the rest of a short summary may hold."""

SLACK = 0.03
"""How far below the best bound a gain may be and still be taken. It bounds the re-evaluations."""


@dataclass(frozen=True)
class Problem:
    """Options for a summary's sentences. `option`, `ngram` and `count` list what each holds."""

    option: Ints
    ngram: Ints
    count: Ints
    worth: Floats
    again: Floats
    is_term: Flags
    is_figure: Flags
    """For each n-gram, whether it is one word of content, or a number and the word after it."""
    costs: Ints
    prices: Floats
    """What an option must give to be worth reading."""
    ordinary: float
    """What a word of a good sentence gives."""
    verb: Ints
    """A number for each option's main verb, or -1."""
    leads: Flags
    sentence: Ints
    follows: Ints
    """Each option's sentence, and the sentence without which it may not be chosen, or -1."""
    capacity: int

    @cached_property
    def bounds(self) -> list[int]:
        """Where the entries of each option start."""
        bounds: list[int] = np.searchsorted(self.option, np.arange(len(self.costs) + 1)).tolist()
        return bounds

    @cached_property
    def uses(self) -> Floats:
        """What each entry gives, in units of its n-gram's present worth."""
        again = self.again[self.ngram]
        return np.asarray((1 - again**self.count) / (1 - again))

    @cached_property
    def gains(self) -> Floats:
        """What each option gives by itself."""
        gains = np.bincount(self.option, self.uses * self.worth[self.ngram], len(self.costs))
        return gains.astype(float)

    def entries(self, option: int) -> slice:
        """Locate what an option holds."""
        return slice(self.bounds[option], self.bounds[option + 1])

    def terms(self, option: int) -> tuple[Terms, Terms]:
        """Give an option's terms and figures (all its n-grams if it has none), and its figures."""
        ngrams = self.ngram[self.entries(option)]
        figures = frozenset(ngrams[self.is_figure[ngrams]].tolist())
        return figures.union(ngrams[self.is_term[ngrams]].tolist() or ngrams.tolist()), figures


def beam_search(problem: Problem, openings: Mapping[int, Floats], fill: bool) -> list[int]:
    """Grow summaries from each opener, a sentence at a time. `fill` prefers more sentences."""
    options = _shortlist(problem, list(openings))
    rows = np.flatnonzero(np.isin(problem.option, options))
    ngrams, column = np.unique(problem.ngram[rows], return_inverse=True)
    uses = np.zeros((len(options), len(ngrams)), np.float32)
    uses[np.searchsorted(options, problem.option[rows]), column] = problem.uses[rows]
    costs, prices = problem.costs[options], np.array(list(openings.values()))[:, options]
    sentence, follows = problem.sentence[options], problem.follows[options]
    terms, weights = _terms(uses > 0, problem.is_term[ngrams], problem.worth[ngrams])
    figures = np.sign(uses[:, problem.is_figure[ngrams]])
    clashes = _clashes(problem, options, terms, weights, figures)
    sayable = SAID * terms.sum(axis=1) + 1

    shared = np.bincount(column) > 1  # the other n-grams give the same whatever else is chosen
    uses, ngrams = uses[:, shared], ngrams[shared]
    prices -= problem.gains[options] - uses @ problem.worth[ngrams]
    decay = 1 - uses * (1 - problem.again[ngrams]).astype(np.float32)

    paths = np.searchsorted(options, list(openings))[:, None]
    value = (problem.gains - problem.prices)[list(openings)]
    worth = problem.worth[ngrams].astype(np.float32) * decay[paths[:, 0]]
    best, best_value = paths[0], -np.inf
    while len(paths):
        if fill or value.max() > best_value:
            best, best_value = paths[value.argmax()], value.max()
        used = costs[paths].sum(axis=1)[:, None] + costs
        supported = (follows < 0) | (sentence[paths][:, :, None] == follows).any(axis=1)
        allowed = (used <= problem.capacity) & supported & ~clashes[paths].any(axis=1)
        allowed &= terms[paths].max(axis=1) @ terms.T <= sayable
        grown = value[:, None] + worth @ uses.T - prices
        parents, added = _promising(paths, np.where(allowed, grown, -np.inf), used)
        paths = np.column_stack([paths[parents], added])
        held = terms[paths]  # the new sentence may have made an earlier one needless
        said = (held * (held.sum(axis=1, keepdims=True) > 1)).sum(axis=2)
        fresh = (said <= sayable[paths])[:, 1:].all(axis=1)
        paths, parents, added = paths[fresh], parents[fresh], added[fresh]
        value, worth, prices = grown[parents, added], worth[parents] * decay[added], prices[parents]
    chosen: list[int] = options[best].tolist()
    return chosen


def lazy_greedy(problem: Problem, opener: int, prices: Floats) -> list[int]:
    """Keep adding the option that gives most for its cost (Minoux 1978), for long summaries."""
    worth, costs, room = problem.worth.copy(), problem.costs.tolist(), problem.capacity
    said, chosen = SentenceIndex(np.bincount(problem.ngram)), dict[int, int]()
    waiting: dict[int, list[tuple[float, int]]] = {}
    yields = (problem.gains - prices) / problem.costs
    for option, follows in enumerate(problem.follows.tolist()):
        waiting.setdefault(follows, []).append((-float(yields[option]), option))
    queue = [(-np.inf, opener), *sorted(waiting.pop(-1))]
    while queue:
        option = heapq.heappop(queue)[1]
        sentence, rows = int(problem.sentence[option]), problem.entries(option)
        if costs[option] > room or sentence in chosen:
            continue
        ngrams = problem.ngram[rows]
        gain = float(worth[ngrams] @ problem.uses[rows] - prices[option]) / costs[option]
        if chosen and queue and gain < -queue[0][0] - SLACK * abs(queue[0][0]):
            heapq.heappush(queue, (-gain, option))
        elif not said.repeated(*(terms := problem.terms(option))):
            said.add(terms[0])
            chosen[sentence], room = option, room - costs[option]
            worth[ngrams] *= problem.again[ngrams] ** problem.count[rows]
            for freed in waiting.pop(sentence, ()):
                heapq.heappush(queue, freed)
    return list(chosen.values())


def _shortlist(problem: Problem, openers: list[int]) -> Ints:
    """Take the best options, but only one of those with the same terms and cost."""
    distinct: dict[tuple[Terms, int], int] = {}
    for option in np.argsort((problem.prices - problem.gains) / problem.costs, kind="stable"):
        distinct.setdefault((problem.terms(option)[0], problem.costs[option]), option)
        if len(distinct) == SHORTLIST:
            break
    return np.union1d(list(distinct.values()), openers)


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
    sentence, verb, leads = problem.sentence[options], problem.verb[options], problem.leads[options]
    sizes, shared = terms.sum(axis=1), terms @ terms.T
    anchors = figures @ figures.T + ((verb[:, None] == verb) & (verb >= 0))
    shorter, both_lead = np.minimum.outer(sizes, sizes), leads[:, None] & leads
    repeats = is_repeat(shared, shorter, anchors, both_lead)
    repeats |= same_gist(shared, terms * worth @ terms.T)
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
