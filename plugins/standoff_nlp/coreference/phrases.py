"""Find the noun phrases that may refer to something."""

from dataclasses import dataclass

import numpy as np

from standoff.model.columns import Ints
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.lexicon import lists
from standoff_nlp.coreference.syntax import Syntax, follow

PROPER = ("NNP", "NNPS")
MODIFIERS = ("compound", "nmod", "amod", "nummod")
AMOUNTS = ("CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY")
UNNAMED = ("", "DATE", "TIME", "NORP", *AMOUNTS)
PLACES = ("GPE", "LOC", "FAC")


@dataclass(frozen=True)
class Phrases:
    """Each column has a row for each phrase, in the order of their heads. Values are tokens."""

    head: Ints
    first: Ints
    last: Ints
    coordinated: Mask
    """Whether the phrase is "Ann and Bo", which follows the phrase "Ann" and shares its head."""
    name_first: Ints
    name_last: Ints
    """The name that holds the head, or -1."""


def find_phrases(syntax: Syntax) -> Phrases:
    """Take a phrase for each noun, name and pronoun, and for each list of them."""
    name_first, name_last = _names(syntax)
    single = np.flatnonzero(_heads(syntax, name_first, name_last))
    conjunct = syntax.dep.among("conj") & (name_first[syntax.head] != name_first) | (
        syntax.dep.among("conj") & (name_first < 0)
    )
    listed = single[(syntax.child(conjunct)[single] >= 0) & ~conjunct[single]]
    order = np.argsort(np.concatenate([single, listed]), kind="stable")
    head, coordinated = np.concatenate([single, listed])[order], order >= len(single)

    left, right = syntax.subtree
    apart = syntax.dep.among("punct", "conj", "cc", "preconj", "dep", "advmod", "intj", "mark")
    apart |= syntax.dep.among("nsubj", "aux", "ccomp", "advcl", "parataxis", "meta")
    apart |= syntax.dep.among("prep") & (syntax.index < syntax.head)
    before, after = syntax.outermost(~apart, np.minimum), syntax.outermost(~apart, np.maximum)
    first = np.where(before[head] == head, head, left[before[head]])
    last = np.where(after[head] == head, head, right[after[head]])
    last = np.where(coordinated, right[head], last)
    named = (name_first[head] >= 0) & ~coordinated
    first = np.where(named, np.minimum(first, name_first[head]), first)
    last = np.maximum(last, name_last[head])
    alone = syntax.tag.among("PRP", "PRP$")[head] & ~coordinated
    first, last = np.where(alone, head, first), np.where(alone, head, last)
    return Phrases(
        head,
        first,
        _closed(syntax, first, last),
        coordinated,
        np.where(named, name_first[head], -1),
        np.where(named, name_last[head], -1),
    )


def _names(syntax: Syntax) -> tuple[Ints, Ints]:
    """Give the ends of each token's name: a named entity, or else a run of proper nouns."""
    entity = ~syntax.entity_label.among(*UNNAMED)
    proper = syntax.tag.among(*PROPER) & syntax.entity_label.among("", "NORP")
    before, after = syntax.beside(syntax.index, -1), syntax.beside(syntax.index, 1)
    first = follow(np.where(proper & proper[before], before, syntax.index))
    last = follow(np.where(proper & proper[after], after, syntax.index))
    return (
        np.where(entity, syntax.entity_first, np.where(proper, first, -1)),
        np.where(entity, syntax.entity_last, np.where(proper, last, -1)),
    )


def _heads(syntax: Syntax, name_first: Ints, name_last: Ints) -> Mask:
    tag, dep, head = syntax.tag, syntax.dep, syntax.head
    modifier, named = dep.among(*MODIFIERS), name_first >= 0
    pointing = syntax.word.among(*lists("pronouns")["this"], *lists("pronouns")["these"])
    common = tag.among("NN", "NNS", "PRP", "PRP$", *PROPER)
    common |= tag.among("DT") & pointing & ~dep.among("det", "mark")
    common |= tag.among("CD") & syntax.entity_label.among("DATE")

    # A name has one head, its last word to depend on something outside it.
    leaves = named & ((name_first[head] != name_first) | (head == syntax.index))
    leaves &= ~dep.among("punct", "det", "case")
    root = np.full(len(head), -1)
    np.maximum.at(root, name_first[leaves], syntax.index[leaves])
    name = leaves & (root[name_first] == syntax.index)
    # In "President Ann Lee" and "Mr. Lee" the word before the name is a title.
    title = modifier & syntax.entity_label.among("") & named[head]
    return name & ~title | common & ~named & ~modifier


def _closed(syntax: Syntax, first: Ints, last: Ints) -> Ints:
    """Take in the bracket or quotation mark that closes one which opened inside the phrase."""
    after = syntax.beside(last, 1)
    bracket = syntax.bracketed[last] & ~syntax.bracketed[first] & ~syntax.bracketed[after]
    quote = syntax.quoted[last] & ~syntax.quoted[first] & ~syntax.quoted[after]
    return np.where(bracket | quote, after, last)
