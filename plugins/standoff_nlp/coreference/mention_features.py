"""The features of single mentions. A feature is a label or a small whole number."""

from typing import TypeAlias

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.labels import Labels, Mask
from standoff_nlp.coreference.mentions import Mentions
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import SUBJECTS, english

Features: TypeAlias = dict[str, Labels | Ints | Mask]
BUCKETS = np.array([1, 2, 3, 4, 6, 9, 14, 22, 35, 60, 120])
COMPLEMENTS = (("acomp", "attr"), ("ccomp",), ("xcomp",), ("dobj",))
MODIFIERS = (("poss",), ("amod", "nummod"), ("compound",), ("prep", "relcl", "acl"))


def bucket(counts: Ints) -> Ints:
    """Give each count the number of its bucket: 0, 1, 2, 3, 4-5, 6-8 and so on."""
    return BUCKETS.searchsorted(counts, "right")


def mention_features(syntax: Syntax, mentions: Mentions) -> Features:
    """Give the features that a mention has both as an anaphor and as an antecedent."""
    head, first, dep = mentions.head, mentions.first, syntax.dep
    governor = syntax.head[head]
    role = np.where(dep[head].among("conj", "appos"), governor, head)
    above = syntax.head[role]
    owner = np.where(dep[role].among("pobj"), syntax.head[above], above)
    opening = syntax.sentence.searchsorted(syntax.sentence[head])
    reported = syntax.lemma[governor].among(*english("speaking"))
    name_length = np.minimum(mentions.name_last - mentions.name_first, 2) + mentions.named
    return {
        "pronoun": mentions.pronoun,
        "form": mentions.named + 2 * mentions.plural + 4 * mentions.coordinated,
        "category": mentions.category,
        "label": syntax.entity_label[head],
        "first word": syntax.word[first],
        "first tag": syntax.tag[first],
        "length": bucket(mentions.last - first),
        "words after head": bucket(mentions.last - head),
        "dep": dep[head],
        "role": dep[role],
        "governor": syntax.lemma[governor],
        "owner's dep": dep[owner],
        "clause's dep": dep[syntax.clause[head]],
        "word before": syntax.word[syntax.beside(first, -1)],
        "tag after": syntax.tag[syntax.beside(mentions.last, 1)],
        "place in sentence": bucket(first - opening),
        "quoted or bracketed": syntax.quoted[head] + 2 * syntax.bracketed[head],
        "speaks": dep[head].among(*SUBJECTS) & reported,
        "frequency": bucket(_frequency(syntax, mentions)),
        "name length and first use": 2 * name_length + (mentions.group == np.arange(len(head))),
    }


def anaphor_features(syntax: Syntax, mentions: Mentions) -> Features:
    """Give the features that tell whether a mention refers back at all."""
    return {
        "noun": syntax.lemma[mentions.head],
        "complements": _children(syntax, COMPLEMENTS)[syntax.head[mentions.head]],
        "modifiers": _children(syntax, MODIFIERS)[mentions.head],
    }


def _frequency(syntax: Syntax, mentions: Mentions) -> Ints:
    """Count the mentions in the document with the same name, or else the same noun."""
    noun = syntax.document[mentions.head] << 32 | syntax.lemma.codes[mentions.head]
    key = np.where(mentions.named[mentions.group], -1 - mentions.group, noun)
    _, kind, counts = np.unique(key, return_inverse=True, return_counts=True)
    return counts[kind] * mentions.pronoun.among("")


def _children(syntax: Syntax, kinds: tuple[tuple[str, ...], ...]) -> Ints:
    """Set a bit for each kind of child that a token has."""
    bits = np.zeros(len(syntax.text), np.int64)
    for bit, deps in enumerate(kinds):
        bits[syntax.head[syntax.dep.among(*deps)]] |= 1 << bit
    return bits
