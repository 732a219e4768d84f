"""The words and n-grams of a whole cluster as flat arrays, so that thousands of documents fit."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from standoff import Cluster, Document
from standoff_text import stems, terms

Ints = NDArray[np.signedinteger]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

NONE = 0
"""The stem of punctuation, and the second stem of a unigram."""


@dataclass(frozen=True)
class Words:
    """Each word of each candidate sentence, in order. Punctuation is left out."""

    forms: list[str]
    """The distinct spellings."""
    stems: list[str]
    """The distinct stems."""
    stop: Flags
    """For each distinct stem, whether it is that of a stop word."""
    form: Ints
    stem: Ints
    token: Ints
    """The word's place among all of the cluster's tokens."""
    sentence: Ints
    """Its candidate's place among all of the cluster's candidates."""
    document_of: Ints
    """For each candidate, the place of its document."""

    @classmethod
    def of(cls, cluster: Cluster) -> "Words":
        """Gather the words of a cluster's `Candidate` layers."""
        codes: dict[str, int] = defaultdict(count().__next__)
        form = joined(cluster, lambda doc: list(map(codes.__getitem__, spellings(doc))), np.int32)
        sizes = [len(doc["Candidate"]) for doc in cluster]
        row = joined(cluster, lambda doc: covering_rows(doc, "Candidate"), np.int32)
        before = np.repeat(
            (np.cumsum(sizes) - sizes).astype(np.int32), [len(doc["Token"]) for doc in cluster]
        )

        stem_codes: dict[str, int] = defaultdict(count(1).__next__, {"": NONE})
        stem_of = np.fromiter(map(stem_codes.__getitem__, stems(codes, cluster.language)), np.int32)
        stop = np.ones(len(stem_codes), bool)
        stop[stem_of[np.fromiter(map(bool, terms(codes, cluster.language)), bool)]] = False

        token = np.flatnonzero((row >= 0) & (stem_of[form] != NONE)).astype(np.int32)
        return cls(
            list(codes),
            list(stem_codes),
            stop,
            form[token],
            stem_of[form[token]],
            token,
            (row + before)[token],
            np.repeat(np.arange(len(sizes), dtype=np.int32), sizes),
        )

    def marked(self, test: Callable[[str], object]) -> Flags:
        """Tell which words have a spelling that passes a test."""
        return np.fromiter(map(bool, map(test, self.forms)), bool, len(self.forms))[self.form]

    def capitalised(self) -> Flags:
        """Tell which words have a capital letter although they do not start their sentence."""
        return np.asarray(self.marked(str.istitle) & ~starts_run(self.sentence))

    def among(self, terms: Iterable[str]) -> Flags:
        """Tell which distinct stems are among some terms."""
        wanted = set(terms)
        return np.array([stem in wanted for stem in self.stems])

    def per_sentence(self, values: Floats | Flags | None = None) -> Floats:
        """Sum a value of each word, or count the words, in each candidate."""
        return np.bincount(self.sentence, values, len(self.document_of)).astype(float)


@dataclass(frozen=True)
class Ngrams:
    """The distinct unigrams and bigrams among some words, and where each of them occurs."""

    first: Ints
    second: Ints
    """The stems of each distinct n-gram."""
    ngram: Ints
    word: Ints
    """Each occurrence, by n-gram and then in text order: which n-gram, and its first word."""

    @classmethod
    def of(cls, words: Words, kept: Flags) -> "Ngrams":
        """Find the n-grams among the `kept` words. None crosses a sentence or a gap."""
        singles = np.flatnonzero(kept).astype(np.int32)
        pairs = np.flatnonzero(kept[:-1] & kept[1:] & (np.diff(words.sentence) == 0))
        word = np.concatenate([singles, pairs], dtype=np.int32)
        keys = words.stem[word].astype(np.int64)
        keys <<= 32  # the first stem in the upper half, and the second in the lower
        keys[len(singles) :] |= words.stem[pairs + 1]
        word = word[np.argsort(keys, kind="stable")]
        keys.sort()
        fresh = starts_run(keys)
        first, second = np.divmod(keys[fresh], 1 << 32)
        return cls(first, second, np.cumsum(fresh, dtype=np.int32) - 1, word)

    def __len__(self) -> int:
        return len(self.first)

    def only(self, wanted: Flags) -> "Ngrams":
        """Keep some of the distinct n-grams."""
        rows, renumbered = wanted[self.ngram], np.cumsum(wanted, dtype=np.int32) - 1
        ngram = renumbered[self.ngram[rows]]
        return Ngrams(self.first[wanted], self.second[wanted], ngram, self.word[rows])

    def find(self, first: Ints, second: Ints) -> Ints:
        """Give the number of the n-gram with each pair of stems, or -1 if there is none."""
        keys, wanted = self.first << 32 | self.second, first.astype(np.int64) << 32 | second
        places = np.searchsorted(keys, wanted)
        return np.where(np.append(keys, -1)[places] == wanted, places, -1)

    def names(self, stems: Sequence[str]) -> list[str]:
        """Spell each n-gram, with a space between two stems."""
        pairs = zip(self.first.tolist(), self.second.tolist(), strict=True)
        return [f"{stems[a]} {stems[b]}" if b else stems[a] for a, b in pairs]


def joined(cluster: Cluster, values: Callable[[Document], object], kind: type) -> np.ndarray:
    """Put the values of each document end to end."""
    return np.concatenate([np.zeros(0, kind), *(np.asarray(values(doc), kind) for doc in cluster)])


def faults_of(cluster: Cluster) -> np.ndarray:
    """Read the fault of every candidate."""
    return joined(cluster, lambda doc: doc["Candidate"].column("fault"), object)


def column_of(cluster: Cluster, feature: str, missing: float) -> Floats:
    """Read a numeric feature of every candidate, with `missing` for those that lack it."""

    def values(doc: Document) -> object:
        layer = doc["Candidate"]
        return [missing] * len(layer) if layer.lacks(feature) else layer.column(feature)

    return np.asarray(np.nan_to_num(joined(cluster, values, float), nan=missing))


def positions(document_of: Ints, running: Flags) -> Ints:
    """Give each sentence the number of `running` sentences before it in its document."""
    before: Ints = np.cumsum(running) - running
    return np.asarray(before - before[np.searchsorted(document_of, document_of)])


def starts_run(values: np.ndarray) -> Flags:
    """Tell which values differ from the one before. The first always does."""
    differs = np.ones(len(values), bool)
    differs[1:] = values[1:] != values[:-1]
    return differs


def scaled(values: np.ndarray) -> Floats:
    """Divide by the largest value."""
    return np.asarray(values / (values.max(initial=0) or 1))


def spellings(doc: Document) -> list[str]:
    """Return the text of each token. `Layer.texts` would hold on to every offset as an object."""
    tokens, text = doc["Token"], doc.text
    offsets = zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True)
    return [text[start:end] for start, end in offsets]


def covering_rows(doc: Document, name: str) -> Ints:
    """Give each token the row of a layer, whose spans are disjoint, that it starts in, or -1."""
    tokens = doc["Token"]
    return tokens.index_in(doc[name]) if name in doc else np.full(len(tokens), -1)
