"""The facts of an English sentence, as pairs of words, for finding one that is told twice.

"A barge broke loose and struck one of the piers" has `barge+pier`, `barge+brea`, `barge+stri` and
`pier+stri`. "... because a barge cracked its pier" has `barge+pier` too, so the two overlap,
although neither entails the other.
"""

from standoff_summarize.coverage.cues import cues
from standoff_text import SUBJECTS, Parse

ROOT_LETTERS = 4
"""The first letters by which a predicate is known, so that "closure" meets "close"."""

ACTION_SUFFIXES = ("ion", "ure", "ment", "al", "ance")
"""The endings of nouns that are made from verbs."""


def facts(tree: Parse) -> list[str]:
    """Pair each predicate with each of its nouns, and each subject with its object."""
    found, empty = [], cues("light_predicates")
    for word, tag in enumerate(tree.tags):
        lemma = tree.lemmas[word]
        if tag.startswith("VB") and lemma not in empty:
            subjects = _nouns(tree, _subjects(tree, word))
            objects = _nouns(tree, tree.under(word, "dobj"))
            others = _nouns(tree, _circumstances(tree, word))
            found += [f"{noun}+{lemma[:ROOT_LETTERS]}" for noun in (*subjects, *objects, *others)]
            found += [f"{subject}+{noun}" for subject in subjects for noun in objects]
        elif tag == "NN" and lemma.endswith(ACTION_SUFFIXES):
            found += [f"{noun}+{lemma[:ROOT_LETTERS]}" for noun in _nouns(tree, _of(tree, word))]
    return list(dict.fromkeys(found))


def _subjects(tree: Parse, verb: int) -> list[int]:
    """Give a verb's own subject, the noun that it describes, or the subject that it shares."""
    while True:
        own = [word for word in tree.under(verb, *SUBJECTS) if tree.tags[word][0] != "W"]
        if own:
            return own
        if tree.deps[verb] in ("relcl", "acl", "amod"):
            return [tree.heads[verb]]
        if tree.deps[verb] not in ("conj", "xcomp", "advcl") or tree.heads[verb] == verb:
            return []
        verb = tree.heads[verb]


def _nouns(tree: Parse, words: list[int]) -> list[str]:
    """Give the lemmas of those words that are nouns and no times, looking through "one of"."""
    heads = (
        noun
        for word in words
        for noun in ([word] if tree.tags[word][0] == "N" else _of(tree, word))
    )
    return [
        tree.lemmas[noun]
        for noun in heads
        if tree.tags[noun][0] == "N" and tree.entities[noun] not in cues("times")
    ]


def _circumstances(tree: Parse, verb: int) -> list[int]:
    """Give the nouns in a verb's prepositional phrases, however the parser has nested those."""
    found = [verb]
    for word in found:
        nested = tree.under(word, "prep", "agent")
        found += _prepositional(tree, [n for n in nested if word == verb or tree.words[n] != "of"])
    return found[1:]


def _of(tree: Parse, word: int) -> list[int]:
    return _prepositional(tree, [each for each in tree.children[word] if tree.words[each] == "of"])


def _prepositional(tree: Parse, prepositions: list[int]) -> list[int]:
    return [noun for preposition in prepositions for noun in tree.under(preposition, "pobj")]
