"""The rankers' features of a pair of mentions: an anaphor and a candidate antecedent."""

from zlib import crc32

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.mention_features import (
    BUCKETS,
    Features,
    anaphor_features,
    bucket,
    mention_features,
)
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import SUBJECTS, Gender


class FeatureSource:
    """The features of some documents' mentions, and of any pairs of them."""

    def __init__(self, syntax: Syntax, mentions: Mentions) -> None:
        self.syntax, self.mentions = syntax, mentions
        self._mention_features = mention_features(syntax, mentions)
        self._anaphor_features = self._mention_features | anaphor_features(syntax, mentions)
        self._subjects_before = syntax.dep.among(*SUBJECTS).cumsum()
        self._pronoun_counts = _pronoun_counts(syntax, mentions)
        self._words, self._leading_words = _word_sets(syntax, mentions)

    def of_anaphors(self, rows: Ints) -> Features:
        """Give the features of the mentions that look for an antecedent."""
        return {name: values[rows] for name, values in self._anaphor_features.items()}

    def of_pairs(self, pairs: Pairs) -> Features:
        """Give the features of each antecedent, and of its relation to its anaphor."""
        one, other = pairs.anaphor, pairs.antecedent
        return {
            **{
                f"antecedent {name}": values[other]
                for name, values in self._mention_features.items()
            },
            "rank": pairs.rank + 1,
            **self._position(one, other),
            **self._agreement(one, other),
            **self._wording(one, other),
        }

    def _position(self, one: Ints, other: Ints) -> Features:
        syntax, mentions, (left, right) = self.syntax, self.mentions, self.syntax.subtree
        a, b = mentions.head[one], mentions.head[other]
        above_a, above_b = syntax.head[a], syntax.head[b]
        commands_a = (left[above_b] <= a) & (a <= right[above_b])
        commands_b = (left[above_a] <= b) & (b <= right[above_a])
        return {
            "tokens apart": bucket(abs(a - b)) + (b > a) * (len(BUCKETS) + 1),
            "sentences apart": bucket(abs(syntax.sentence[a] - syntax.sentence[b])),
            "paragraphs apart": bucket(abs(syntax.paragraph[a] - syntax.paragraph[b])),
            "subjects between": bucket(abs(self._subjects_before[a] - self._subjects_before[b])),
            "same dep": _same(syntax.dep.codes, a, b),
            "same verb": _same(syntax.lemma.codes, above_a, above_b),
            "same clause": _same(syntax.clause, a, b) + 2 * (above_a == above_b),
            "subject": (syntax.subject[a] == b) + 2 * _same(syntax.subject, a, b),
            "c-command": commands_a + 2 * commands_b,
            "contains": (mentions.first[other] <= a) & (a <= mentions.last[other]),
        }

    def _agreement(self, one: Ints, other: Ints) -> Features:
        mentions, gender = self.mentions, self.mentions.gender
        group, stated = mentions.group[other], mentions.stated[one]
        agreeing = self._pronoun_counts[group, stated]
        # Counted from the end, the columns of MALE and FEMALE change places.
        opposed = self._pronoun_counts[group, -stated]
        likeness = 1 + (gender[one] > 0) + 2 * _same(gender, one, other)
        return {
            "genders": (gender[other] > 0) * likeness,
            "pronouns after": np.minimum(agreeing, 3) + 4 * np.minimum(opposed, 2),
            "same number": mentions.plural[one] == mentions.plural[other],
            "same pronoun": _same(mentions.pronoun.codes, one, other),
        }

    def _wording(self, one: Ints, other: Ints) -> Features:
        word, lemma = self.syntax.word.codes, self.syntax.lemma.codes
        heads = self.mentions.head[one], self.mentions.head[other]
        a, b = self._words[one], self._words[other]
        start_a, start_b = self._leading_words[one], self._leading_words[other]
        shared = np.minimum(np.bitwise_count(start_a & start_b), 3).astype(np.int64)
        return {
            "same noun": _same(lemma, *heads) + 2 * _same(word, *heads),
            "same first word": _same(word, self.mentions.first[one], self.mentions.first[other]),
            "words": (a & ~b == 0) + 2 * (b & ~a == 0),
            "leading words": (start_a & ~b == 0) + 2 * (start_b & ~a == 0) + 4 * shared,
        }


def _same(values: Ints, one: Ints, other: Ints) -> Mask:
    return np.equal(values[one], values[other])


def _pronoun_counts(syntax: Syntax, mentions: Mentions) -> Ints:
    """Count, for each group, the pronouns of each gender that closely follow it as a subject."""
    head = mentions.head
    subject = syntax.dep[head].among(*SUBJECTS) & mentions.named
    latest = np.maximum.accumulate(np.arange(len(head)) * subject)
    voters = mentions.pronoun.among("he", "she") & subject[latest]
    voters &= _same(syntax.document, head, head[latest])
    voters &= syntax.sentence[head] - syntax.sentence[head[latest]] <= 1
    counts = np.zeros((len(head), len(Gender)), np.int64)
    np.add.at(counts, (mentions.group[latest[voters]], mentions.stated[voters]), 1)
    return counts


def _word_sets(syntax: Syntax, mentions: Mentions) -> list[Ints]:
    """Give each mention's content words, then those up to its head, hashed to an integer's bits."""
    bits = syntax.lemma.numbers(lambda lemma: 1 << crc32(lemma.encode()) % 63)
    bits = np.append(bits * ~syntax.tag.among("DT", "IN", "CC", "POS", "HYPH", ","), 0)
    return [
        np.bitwise_or.reduceat(bits, np.column_stack([mentions.first, last + 1]).ravel())[::2]
        for last in (mentions.last, mentions.head)
    ]
