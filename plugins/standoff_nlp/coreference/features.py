"""What the rankers look at. A feature is a label or a small whole number."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias
from zlib import crc32

import numpy as np

from standoff.model.columns import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Labels, Mask
from standoff_nlp.coreference.lexicon import lists
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.syntax import SUBJECTS, Syntax

Features: TypeAlias = dict[str, Labels | Ints | Mask]
STEPS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35, 60, 120])


def bucket(counts: Ints) -> Ints:
    """Round counts to a scale that coarsens as they grow."""
    return STEPS.searchsorted(counts, "right")


@dataclass(frozen=True)
class Evidence:
    """The features of some documents' mentions, and of pairs of them."""

    syntax: Syntax
    mentions: Mentions

    @cached_property
    def of_mentions(self) -> Features:
        """What holds of a mention, whether it is the anaphor or the antecedent."""
        syntax, mentions = self.syntax, self.mentions
        head, first, dep = mentions.head, mentions.first, syntax.dep
        governor = syntax.head[head]
        role = np.where(dep[head].among("conj", "appos"), governor, head)
        above = syntax.head[role]
        owner = np.where(dep[role].among("pobj"), syntax.head[above], above)
        sentence = syntax.sentence[head]
        opening = syntax.sentence.searchsorted(sentence)
        return {
            "pronoun": mentions.pronoun,
            "form": mentions.named + 2 * mentions.plural + 4 * mentions.coordinated,
            "sort": mentions.sort,
            "label": syntax.entity_label[head],
            "first word": syntax.word[first],
            "first tag": syntax.tag[first],
            "length": bucket(mentions.last - first),
            "tail": bucket(mentions.last - head),
            "dep": dep[head],
            "role": dep[role],
            "owner's dep": dep[owner],
            "clause's dep": dep[syntax.clause[head]],
            "word before": syntax.word[syntax.beside(first, -1)],
            "tag after": syntax.tag[syntax.beside(mentions.last, 1)],
            "place in sentence": bucket(first - opening),
            "setting": syntax.quoted[head] + 2 * syntax.bracketed[head],
            "speaks": dep[head].among(*SUBJECTS)
            & syntax.lemma[governor].among(*lists("verbs")["speech"]),
            "frequency": bucket(self._frequency),
        }

    def of_anaphors(self, rows: Ints) -> Features:
        """Give the features that tell whether a mention refers back at all."""
        syntax, head = self.syntax, self.mentions.head[rows]
        governor = syntax.head[head]
        return {
            **{name: values[rows] for name, values in self.of_mentions.items()},
            "governor": syntax.lemma[governor],
            "complements": self._complements[governor],
            "modifiers": self._modifiers[head],
        }

    def of_pairs(self, pairs: Pairs) -> Features:
        """Give the features of each antecedent, and of how it stands to its anaphor."""
        syntax, mentions = self.syntax, self.mentions
        one, other = pairs.anaphor, pairs.antecedent
        head, head_too = mentions.head[one], mentions.head[other]
        governor, governor_too = syntax.head[head], syntax.head[head_too]
        left, right = syntax.subtree
        later = head_too > head
        words, words_too = self._words[one], self._words[other]
        leading, leading_too = self._leading_words[one], self._leading_words[other]

        def same(values: Ints) -> Mask:
            equal: Mask = values[head] == values[head_too]
            return equal

        return {
            **{f"its {name}": values[other] for name, values in self.of_mentions.items()},
            "rank": pairs.rank + 1,
            "tokens apart": bucket(abs(head - head_too)) + later * (len(STEPS) + 1),
            "sentences apart": bucket(abs(syntax.sentence[head] - syntax.sentence[head_too])),
            "paragraphs apart": bucket(abs(syntax.paragraph[head] - syntax.paragraph[head_too])),
            "subjects between": bucket(abs(self._subjects[head] - self._subjects[head_too])),
            "genders": (mentions.gender[other] > 0)
            * (
                1
                + (mentions.gender[one] > 0)
                + 2 * (mentions.gender[one] == mentions.gender[other])
            ),
            "same number": mentions.plural[one] == mentions.plural[other],
            "same pronoun": mentions.pronoun.codes[one] == mentions.pronoun.codes[other],
            "same noun": same(syntax.lemma.codes) * 1 + same(syntax.word.codes),
            "same dep": same(syntax.dep.codes),
            "same verb": syntax.lemma.codes[governor] == syntax.lemma.codes[governor_too],
            "same clause": same(syntax.clause) + 2 * (governor == governor_too),
            "subject": (syntax.subject[head] == head_too) + 2 * same(syntax.subject),
            "commands": ((left[governor_too] <= head) & (head <= right[governor_too]))
            + 2 * ((left[governor] <= head_too) & (head_too <= right[governor])),
            "holds": (mentions.first[other] <= head) & (head <= mentions.last[other]),
            "words": (words & ~words_too == 0) + 2 * (words_too & ~words == 0),
            "leading words": (leading & ~words_too == 0)
            + 2 * (leading_too & ~words == 0)
            + 4 * np.minimum(np.bitwise_count(leading & leading_too), 3).astype(np.int64),
            "same first word": syntax.word.codes[mentions.first[one]]
            == syntax.word.codes[mentions.first[other]],
        }

    @cached_property
    def _frequency(self) -> Ints:
        """Count the mentions in the document with the same name, or else the same noun."""
        syntax, mentions = self.syntax, self.mentions
        noun = syntax.document[mentions.head] << 32 | syntax.lemma.codes[mentions.head]
        key = np.where(mentions.named[mentions.group], -1 - mentions.group, noun)
        _, kind, counts = np.unique(key, return_inverse=True, return_counts=True)
        return counts[kind] * mentions.pronoun.among("")

    @cached_property
    def _subjects(self) -> Ints:
        return self.syntax.dep.among(*SUBJECTS).cumsum()

    @cached_property
    def _complements(self) -> Ints:
        """Tell "it is clear that" and "it is hard to" from "it fell"."""
        return self._children(("acomp", "attr"), ("ccomp",), ("xcomp",), ("dobj",))

    @cached_property
    def _modifiers(self) -> Ints:
        return self._children(
            ("poss",), ("amod", "nummod"), ("compound",), ("prep", "relcl", "acl")
        )

    @cached_property
    def _word_bits(self) -> Ints:
        """Hash each content word to one bit, so that an integer can stand for a set of them."""
        tags = ("DT", "IN", "CC", "POS", "HYPH", ",")
        bits = self.syntax.lemma.numbers(lambda lemma: 1 << crc32(lemma.encode()) % 63)
        return np.append(bits * ~self.syntax.tag.among(*tags), 0)

    @cached_property
    def _words(self) -> Ints:
        return self._word_sets(self.mentions.last)

    @cached_property
    def _leading_words(self) -> Ints:
        return self._word_sets(self.mentions.head)

    def _word_sets(self, last: Ints) -> Ints:
        bounds = np.column_stack([self.mentions.first, last + 1]).ravel()
        return np.bitwise_or.reduceat(self._word_bits, bounds)[::2]

    def _children(self, *kinds: tuple[str, ...]) -> Ints:
        """Set a bit for each kind of child that a token has."""
        bits = np.zeros(len(self.syntax.text), np.int64)
        for bit, deps in enumerate(kinds):
            bits[self.syntax.head[self.syntax.dep.among(*deps)]] |= 1 << bit
        return bits
