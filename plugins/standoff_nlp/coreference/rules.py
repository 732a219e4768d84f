"""Rules for the links that the rankers saw too seldom in training to learn."""

import numpy as np

from standoff.model import Ints
from standoff_nlp.coreference.candidates import Pairs
from standoff_nlp.coreference.labels import Mask
from standoff_nlp.coreference.mentions import ORGANISATION, PERSON, Mentions
from standoff_nlp.coreference.syntax import Syntax
from standoff_text import SUBJECTS, english

NEAR = 2
"""The most sentences between a name and a description that a rule links to it."""


def named_descriptions(syntax: Syntax, mentions: Mentions, pairs: Pairs) -> Mask:
    """Pair "the president" with "President Lee", and "the company" with a firm that just acted."""
    one, other = pairs.anaphor, pairs.antecedent
    head, head_too = mentions.head[one], mentions.head[other]
    bare = (mentions.first[one] == head - 1) & (mentions.last[one] - head <= 1)
    bare &= syntax.word.among("the")[head - 1]
    near = syntax.sentence[head] - syntax.sentence[head_too] <= NEAR
    before = syntax.beside(np.maximum(mentions.name_first[other], 0), -1)
    word = syntax.word.codes
    titled = (word[head] == word[before]) | (word[head] == word[mentions.name_last[other]])
    acted = syntax.dep.among(*SUBJECTS)[head_too] & syntax.word.among(*english("names.firms"))[head]
    fits = np.flatnonzero(bare & near & mentions.named[other] & (titled | acted))
    latest = np.zeros(len(one), np.bool_)
    latest[fits[np.diff(one[fits], append=-1) != 0]] = True
    return latest


def continued_subjects(syntax: Syntax, mentions: Mentions, pairs: Pairs) -> Mask:
    """Pair a "he" or "she" that opens a sentence with the subject of the sentence before.

    It holds only if that subject is a noun for a person, and that sentence has no such pronoun
    itself: "The clerk wrote a report. He filed it."
    """
    one, other = pairs.anaphor, pairs.antecedent
    head, sentence = mentions.head, syntax.sentence[mentions.head]
    personal = mentions.pronoun.among("he", "she")
    main = syntax.dep[head].among(*SUBJECTS) & syntax.dep[syntax.head[head]].among("ROOT")
    noun = mentions.pronoun.among("") & ~mentions.named & (mentions.category == PERSON)
    topic = main & noun & ~np.isin(sentence, sentence[personal])
    opens = personal & main & (syntax.beside(head, -1) == head)
    return np.asarray(opens[one] & topic[other] & (sentence[one] == sentence[other] + 1))


def own_possessives(syntax: Syntax, mentions: Mentions, pairs: Pairs) -> Mask:
    """Pair "its" with a subject that is an organisation: "Acme hired Ann to lead its team"."""
    one, other = pairs.anaphor, pairs.antecedent
    head = mentions.head
    owner = mentions.named & (mentions.category == ORGANISATION)
    its = syntax.word[head].among("its")
    return np.asarray(its[one] & owner[other] & (syntax.subject[head[one]] == head[other]))


def addressees(syntax: Syntax, mentions: Mentions) -> tuple[Ints, Ints]:
    """Give the rows of each "you" and of the person addressed: "Maria, could you send it?"."""
    head, sentence = mentions.head, syntax.sentence[mentions.head]
    commas = syntax.word.among(",")
    set_off = commas[syntax.beside(mentions.first, -1)] | commas[syntax.beside(mentions.last, 1)]
    called = mentions.named & (mentions.category == PERSON) & syntax.dep[head].among("npadvmod")
    names = np.flatnonzero(called & set_off)
    you = np.flatnonzero(mentions.pronoun.among("you") & np.isin(sentence, sentence[names]))
    return you, names[sentence[names].searchsorted(sentence[you])]


def coarguments(syntax: Syntax, mentions: Mentions) -> Ints:
    """Give the row of the subject that an object pronoun cannot mean, or -1.

    In "Bo saw him", and in "Bo left to make him happy", the pronoun is not Bo.
    """
    head, word, dep = mentions.head, syntax.word[mentions.head], syntax.dep[mentions.head]
    verb = syntax.head[head]
    subject = syntax.child(syntax.dep.among(*SUBJECTS))[verb]
    barred = word.among("him", "her", "it", "them") & dep.among("dobj", "dative")
    # The parser makes "them" the subject of "cheaper" in "make them cheaper".
    small_clause = word.among("him", "her", "them") & dep.among("nsubj")
    small_clause &= syntax.tag[verb].among("JJ", "JJR") & syntax.dep[verb].among("ccomp")
    subject = np.where(small_clause, syntax.subject[syntax.head[verb]], subject)
    row = head.searchsorted(subject, "right") - 1
    return np.where((barred | small_clause) & (head[row] == subject), row, -1)
