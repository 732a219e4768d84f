"""The antecedents that each anaphor may choose from. There are few, so the work stays linear."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.mentions import CATEGORIES, ORGANISATION, PERSON, Mentions
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import SUBJECTS, Gender


class Pairs(NamedTuple):
    """Pairs of an anaphor and a candidate antecedent, as rows of mentions, sorted by anaphor."""

    anaphor: Ints
    antecedent: Ints
    rank: Ints
    """1 for the nearest earlier candidate, then 2 and so on; 0 and below for later ones."""

    @classmethod
    def joined(cls, *parts: "Pairs") -> "Pairs":
        """Gather pairs by anaphor. A pair that two parts hold is taken from the first."""
        whole = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return whole.at(np.unique(whole.anaphor << 32 | whole.antecedent, return_index=True)[1])

    def at(self, rows: Ints | Mask | slice) -> "Pairs":
        """Take some of the pairs."""
        return Pairs(*(column[rows] for column in self))

    def split(self, size: int) -> list["Pairs"]:
        """Cut into parts of about this size, between anaphors."""
        cuts = self.anaphor.searchsorted(self.anaphor[::size]).tolist()
        return [self.at(slice(*ends)) for ends in pairwise([*cuts, None])]


def for_descriptions(syntax: Syntax, mentions: Mentions) -> Pairs:
    """Offer earlier phrases with the same noun, and for "the company", names of companies."""
    head, standalone = mentions.head, ~mentions.appositive
    document = syntax.document[head]
    nominal = mentions.pronoun.among("") & standalone
    anaphors = nominal & ~mentions.named & (mentions.group == np.arange(len(head)))
    definite = syntax.word[mentions.first].among("the", "this", "that") & ~mentions.plural
    lemma = document * len(syntax.lemma.vocabulary) + syntax.lemma.codes[head]
    category = document * len(CATEGORIES) + mentions.category
    return Pairs.joined(
        _nearest(anaphors, nominal, lemma, before=4),
        _nearest(
            anaphors & definite & (mentions.category > 0),
            mentions.named & standalone,
            category,
            before=4,
        ),
    )


def for_pronouns(syntax: Syntax, mentions: Mentions) -> Pairs:
    """Offer the nearest mentions that agree with each pronoun."""
    pronoun, plural, category = mentions.pronoun, mentions.plural, mentions.category
    document, standalone = syntax.document[mentions.head], ~mentions.appositive
    subject = syntax.dep[mentions.head].among(*SUBJECTS)
    nominal = pronoun.among("") & standalone
    acting = subject | syntax.dep[mentions.head].among("poss", "dobj")
    # The recogniser often mislabels a person, even as a place, as in "Florence said".
    doubtful_name = mentions.named & (acting | (category != CATEGORIES.index("place")))
    unclassed_subject = subject & (category == 0)
    person = nominal & ~plural & ((category == PERSON) | doubtful_name | unclassed_subject)
    thing = nominal & ~plural & (category != PERSON) | pronoun.among("it", "this")
    thing |= nominal & mentions.named & (category == ORGANISATION)  # "Norvik Securities"
    group = nominal & (plural | (category == ORGANISATION)) | pronoun.among("they", "these")
    male = person & (mentions.stated != Gender.FEMALE)
    female = person & (mentions.stated != Gender.MALE)
    speaker = subject & (person | pronoun.among("he", "she"))
    parts = [
        _nearest(pronoun.among("he"), male, document, before=12, after=2),
        _nearest(pronoun.among("she"), female, document, before=12, after=2),
        _nearest(pronoun.among("it"), thing, document, before=12),
        _nearest(pronoun.among("they"), group, document, before=10),
        _nearest(pronoun.among("they"), nominal & subject, document, before=2),
        _nearest(pronoun.among("i"), speaker, document, before=2, after=1),
        _nearest(pronoun.among("we"), nominal & (category == ORGANISATION), document, before=2),
    ]
    same = document * len(pronoun.vocabulary) + pronoun.codes
    repeated = pronoun.among("i", "we", "you", "he", "she")
    return Pairs.joined(*parts, _nearest(repeated, repeated, same, before=3))


def _nearest(anaphors: Mask, pool: Mask, key: Ints, before: int, after: int = 0) -> Pairs:
    """Pair each anaphor with the nearest mentions of the pool that have the same key.

    It gets at most `before` earlier ones and `after` later ones. A key and a row are packed into
    one number, so that one sort and one search serve all keys.
    """
    rows, members = np.flatnonzero(anaphors), np.flatnonzero(pool)
    ordered = np.sort(key[members] * len(key) + members)
    own = key[rows] * len(key) + rows
    rank = np.arange(1 - after, before + 1)
    at = ordered.searchsorted(own)[:, None] - rank + (rank < 1) * pool[rows][:, None]
    found = np.append(ordered, -1)[np.where((at >= 0) & (at < len(ordered)), at, -1)]
    row, column = np.nonzero(found // len(key) == key[rows][:, None])
    return Pairs(rows[row], found[row, column] % len(key), rank[column])
