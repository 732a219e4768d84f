"""The choice of a summary, stated as arrays for the search."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from standoff_summarize.coverage.repeats import Terms
from standoff_summarize.coverage.words import Flags, Floats, Ints


@dataclass(frozen=True)
class Problem:
    """The options (wordings of sentences) to choose from, and the n-grams that they hold.

    Options and n-grams are known by their numbers, from 0.
    """

    option: Ints
    ngram: Ints
    count: Ints
    """A sparse matrix, sorted by option. Each entry says how often an option holds an n-gram."""
    worth: Floats
    """For each n-gram, the value of its first use."""
    again: Floats
    """For each n-gram, the value of each further use, as a share of the one before."""
    is_term: Flags
    """For each n-gram, whether it is one content word."""
    is_figure: Flags
    """For each n-gram, whether it is a number and the word after it, such as "400 homes"."""
    costs: Ints
    """For each option, its length in the unit of `capacity`."""
    prices: Floats
    """For each option, the value that it must add to be worth reading."""
    is_lead: Flags
    """For each option, whether it is the first sentence of its document."""
    sentence: Ints
    """For each option, the number of its sentence in the cluster."""
    document: Ints
    """For each option, the number of its document."""
    follows: Ints
    """For each option, the sentence without which it may not be chosen, or -1."""
    assumes: Sequence[Terms]
    """For each option, the words that another chosen option must introduce."""
    bridges: Sequence[Terms]
    """The same, for the words that the sentence before it would explain as well."""
    facts: Sequence[str]
    """For each option, its facts, with spaces between. Two options that share one tell it twice."""
    capacity: int

    @cached_property
    def bounds(self) -> list[int]:
        """Where the entries of each option start."""
        bounds: list[int] = np.searchsorted(self.option, np.arange(len(self.costs) + 1)).tolist()
        return bounds

    @cached_property
    def uses(self) -> Floats:
        """The value of each entry, in units of its n-gram's present worth: 1 + again + ..."""
        again = self.again[self.ngram]
        return np.asarray((1 - again**self.count) / (1 - again))

    @cached_property
    def gains(self) -> Floats:
        """The value of each option in an empty summary."""
        gains = np.bincount(self.option, self.uses * self.worth[self.ngram], len(self.costs))
        return gains.astype(float)

    def entries(self, option: int) -> slice:
        """Locate an option's entries in the sparse matrix."""
        return slice(self.bounds[option], self.bounds[option + 1])

    def ngrams(self, option: int) -> list[int]:
        """List the n-grams that an option holds."""
        held: list[int] = self.ngram[self.entries(option)].tolist()
        return held

    def terms(self, option: int) -> tuple[Terms, Terms]:
        """Give an option's terms and figures (all its n-grams if it has none), and its figures."""
        ngrams = self.ngram[self.entries(option)]
        figures = frozenset(ngrams[self.is_figure[ngrams]].tolist())
        return figures.union(ngrams[self.is_term[ngrams]].tolist() or ngrams.tolist()), figures

    def unintroduced(self, option: int, told: Set[int], after_previous: bool) -> Terms:
        """Give the words that an option assumes, and that are not among the n-grams `told`."""
        bridges = frozenset[int]() if after_previous else self.bridges[option]
        return (self.assumes[option] | bridges) - told
