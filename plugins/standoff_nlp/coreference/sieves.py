"""Rules for what the rankers saw too seldom to learn."""

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.lexicon import lists
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.syntax import SUBJECTS, Syntax

NEAR = 2
"""The most sentences between a name and a description that a rule links to it."""


def renamings(syntax: Syntax, mentions: Mentions, pairs: Pairs) -> Mask:
    """Pair "the president" with "President Lee", and "the company" with a firm that just acted."""
    one, other = pairs.anaphor, pairs.antecedent
    head, head_too = mentions.head[one], mentions.head[other]
    bare = (mentions.first[one] == head - 1) & (mentions.last[one] - head <= 1)
    bare &= syntax.word.among("the")[head - 1]
    near = syntax.sentence[head] - syntax.sentence[head_too] <= NEAR
    before = syntax.beside(np.maximum(mentions.name_first[other], 0), -1)
    word = syntax.word.codes
    titled = (word[head] == word[before]) | (word[head] == word[mentions.name_last[other]])
    acted = (
        syntax.dep.among(*SUBJECTS)[head_too] & syntax.word.among(*lists("names")["firms"])[head]
    )
    fits = np.flatnonzero(bare & near & mentions.named[other] & (titled | acted))
    latest = np.zeros(len(one), np.bool_)
    latest[fits[np.diff(one[fits], append=-1) != 0]] = True
    return latest


def coarguments(syntax: Syntax, mentions: Mentions) -> Ints:
    """Give the row of the subject that an object pronoun cannot mean, or -1: "Bo saw him"."""
    head = mentions.head
    plain = syntax.word.among("him", "her", "it", "them") & syntax.dep.among("dobj", "dative")
    subject = syntax.child(syntax.dep.among(*SUBJECTS))[syntax.head[head]]
    row = head.searchsorted(subject, "right") - 1
    return np.where(plain[head] & (head[row] == subject), row, -1)
