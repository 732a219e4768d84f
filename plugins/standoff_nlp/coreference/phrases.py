"""Find the noun phrases that may refer to something."""

from dataclasses import dataclass

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.syntax import Syntax, follow
from standoff_text import (
    PROPER_NOUNS,
    SUBJECTS,
    VERBS,
    english,
    given_names,
    has_empty_subject,
)

MODIFIERS = ("compound", "nmod", "amod", "nummod")
OUTSIDE = (
    *("punct", "conj", "cc", "preconj", "dep", "advmod", "intj", "mark"),
    *("nsubj", "aux", "ccomp", "advcl", "parataxis", "meta"),
)
"""The dependants of a noun that are left out of its mention."""
AMOUNTS = ("DATE", "TIME", "CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY")
UNNAMED = ("", "NORP", *AMOUNTS)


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
    single = np.flatnonzero(_heads(syntax, name_first))
    within_name = (name_first >= 0) & (name_first[syntax.head] == name_first)
    conjunct = syntax.dep.among("conj") & ~within_name
    listed = single[(syntax.child(conjunct)[single] >= 0) & ~conjunct[single]]
    heads = np.concatenate([single, listed])
    order = heads.argsort(kind="stable")
    head, coordinated = heads[order], order >= len(single)

    first, last = (edge[head] for edge in _edges(syntax))
    last = np.where(coordinated, syntax.subtree[1][head], last)
    first = np.where(name_first[head] >= 0, np.minimum(first, name_first[head]), first)
    last = np.maximum(last, name_last[head])
    return Phrases(
        head,
        first,
        _closed(syntax, first, last),
        coordinated,
        np.where(coordinated, -1, name_first[head]),
        np.where(coordinated, -1, name_last[head]),
    )


def _edges(syntax: Syntax) -> tuple[Ints, Ints]:
    """Give the ends of each token's phrase, without its conjuncts, asides and stray clauses."""
    index, head, (left, right) = syntax.index, syntax.head, syntax.subtree
    conjunction = syntax.child(syntax.dep.among("cc"))[head]
    apart = syntax.dep.among(*OUTSIDE) | syntax.tag.among("PRP", "PRP$")[head]
    apart |= (index < head) & syntax.dep.among("prep")
    apart |= (index > head) & syntax.word.among("(", ":", ";")[left - 1]
    apart |= (head < conjunction) & (conjunction < index)
    # A sentence such as "My cats like the garden" may be parsed as one noun phrase.
    rooted = (head[head] == head) & syntax.dep.among("prep")
    apart |= rooted & syntax.word.among(*english("verbal_prepositions"))
    before, after = syntax.outermost(~apart, np.minimum), syntax.outermost(~apart, np.maximum)
    first = np.where(before < index, left[before], index)
    return first, np.where(after > index, right[after], index)


def _names(syntax: Syntax) -> tuple[Ints, Ints]:
    """Give the ends of each token's name: a named entity, or else a run of proper nouns."""
    index, label, first = syntax.index, syntax.entity_label, syntax.entity_first
    # The recogniser sometimes runs on: "Coastal Roads Agency (CRA", "Ann confronts Bo".
    cut = syntax.entity_last.copy()
    bracket = syntax.word.among("(")
    np.minimum.at(cut, first[bracket], index[bracket] - 1)
    cut[first[syntax.tag.among(*VERBS) & ~syntax.capital & label.among("PERSON", "ORG")]] = -1
    entity = ~label.among(*UNNAMED) & (index <= cut[first])

    # A capital within a sentence, or a given name, outweighs the tagger.
    before, after = syntax.beside(index, -1), syntax.beside(index, 1)
    given = syntax.word.looked_up(given_names()) > 0
    proper = syntax.dep.among(*SUBJECTS, "poss", "dobj", "pobj") & syntax.capital
    proper &= syntax.tag.among("NN", "NNS", "JJ", "RB") & (given | (before < index))
    proper = (proper | syntax.tag.among(*PROPER_NOUNS)) & ~entity & ~label.among(*AMOUNTS)
    run_first = follow(np.where(proper & proper[before], before, index))
    run_last = follow(np.where(proper & proper[after], after, index))
    return (
        np.where(entity, first, np.where(proper, run_first, -1)),
        np.where(entity, cut[first], np.where(proper, run_last, -1)),
    )


def _heads(syntax: Syntax, name_first: Ints) -> Mask:
    """Find the tokens that head a phrase: nouns and pronouns that modify no other, and names."""
    tag, dep, head = syntax.tag, syntax.dep, syntax.head
    modifier, named = dep.among(*MODIFIERS), name_first >= 0
    pointing = syntax.word.among(*english("pronouns.this"), *english("pronouns.these"))
    common = tag.among("NN", "NNS", "PRP", "PRP$", *PROPER_NOUNS)
    common |= tag.among("DT") & pointing & ~dep.among("det", "mark")
    common |= tag.among("CD") & syntax.entity_label.among("DATE")
    common &= ~_pleonastic(syntax)

    # A name has one head, its last word to depend on something outside it.
    leaves = named & ((name_first[head] != name_first) | (head == syntax.index))
    leaves &= ~dep.among("punct", "det", "case")
    root = np.full(len(head), -1)
    np.maximum.at(root, name_first[leaves], syntax.index[leaves])
    name = leaves & (root[name_first] == syntax.index)
    # In "President Ann Lee" and "Mr. Lee" the word before the name is a title.
    title = modifier & syntax.entity_label.among("") & named[head]
    return np.where(named, name & ~title, common & ~modifier)


def _pleonastic(syntax: Syntax) -> Mask:
    """Find the "it" of "it rained", "it is clear that" and "it is hard to"."""
    found = syntax.word.among("it") & syntax.dep.among("nsubj")
    verbs = syntax.head[found]
    adjective = syntax.child(syntax.dep.among("acomp"))[verbs] >= 0
    clause = syntax.child(syntax.dep.among("ccomp", "xcomp"))[verbs] > verbs
    found[found] = list(map(has_empty_subject, syntax.lemma[verbs].tolist(), adjective, clause))
    return found


def _closed(syntax: Syntax, first: Ints, last: Ints) -> Ints:
    """Take in the bracket or quotation mark that closes one which opened inside the phrase."""
    after = syntax.beside(last, 1)
    bracket = syntax.bracketed[last] & ~syntax.bracketed[first] & ~syntax.bracketed[after]
    quote = syntax.quoted[last] & ~syntax.quoted[first] & ~syntax.quoted[after]
    return np.where(bracket | quote, after, last)
