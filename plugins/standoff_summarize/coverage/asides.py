"""The asides that an English sentence can be shown not to need.

Only a few shapes qualify. Any other aside stays, since it may restrict or undo the claim, as in
"adults, who weigh over 50 kg" and "the warning, which turned out to be a hoax".
"""

from collections.abc import Iterator

from standoff_summarize.coverage.cues import cues
from standoff_text import ENGLISH, PROPER_NOUNS, SUBJECTS, Parse

OLDEST = 120
"""The highest number that is taken for an age."""


def asides(tree: Parse) -> Iterator[range]:
    """Find a named person's age or job, and lists of examples, each with its commas."""
    for word in range(len(tree)):
        if tree.heads[word] >= word or not (_describes(tree, word) or _gives_examples(tree, word)):
            continue
        phrase = tree.phrase(word)
        first, last = phrase[0], phrase[-1] - (tree.words[phrase[-1]] in (",", "."))
        if tree.words[first - 1] != ",":
            continue
        if tree.words[last + 1 :] == ["."] or _attribution_follows(tree, last + 1):
            yield range(first - 1, last + 1)
        elif _splits_subject_from_verb(tree, first - 1, last + 1):
            yield range(first - 1, last + 2)


def with_commas(tree: Parse, first: int, last: int) -> range:
    """Widen some words to the commas that are there only to set them off."""
    before, after = tree.words[first - 1 : first] == [","], tree.words[last + 1 : last + 2]
    paired = first == 0 or _splits_subject_from_verb(tree, first - 1, last + 1)
    return range(
        first - (before and after in ([","], ["."])), last + 1 + (after == [","] and paired)
    )


def is_limited(tree: Parse, word: int) -> bool:
    """Tell whether a negation, condition or hedge comes before a word, and so may reach it."""
    return not cues("limiting").isdisjoint(tree.words[:word])


def _describes(tree: Parse, word: int) -> bool:
    """Find "45" or "a former mayor of Oslo" after the name of a person who is not a source."""
    name = tree.heads[word]
    if tree.deps[word] != "appos" or tree.entities[name] != "PERSON" or _is_source(tree, name):
        return False
    if tree.under(name, "conj") or tree.deps[name] == "conj":
        return False
    if tree.words[word].isdecimal():
        return len(tree.words[word]) <= 3 and int(tree.words[word]) <= OLDEST
    return _is_person(tree, word) and all(
        each == word or _is_plain(tree, each) for each in tree.phrase(word)
    )


def _is_person(tree: Parse, noun: int) -> bool:
    return ENGLISH.classes("nouns").get(tree.lemmas[noun]) in ("person", "male", "female")


def _is_plain(tree: Parse, word: int) -> bool:
    """Tell whether a word of a description is a name, or one that is known to hide nothing."""
    is_name = tree.tags[word] in PROPER_NOUNS or tree.entities[word] == "NORP"
    return is_name or tree.words[word] in cues("plain_words")


def _gives_examples(tree: Parse, word: int) -> bool:
    """Find "including ..." after a count of people, in a clause that is neither denied nor hedged.

    A list with a verb of its own may say anything, and "$5, including tax" gives no example.
    """
    whole = tree.heads[word]
    if tree.words[word] != "including" or tree.tags[whole] != "NNS" or is_limited(tree, word):
        return False
    counted = [tree.entities[number] for number in tree.under(whole, "nummod")] == ["CARDINAL"]
    return (
        counted
        and _is_person(tree, whole)
        and not any(tree.tags[each][0] in "VW" for each in tree.phrase(word)[1:])
    )


def _attribution_follows(tree: Parse, comma: int) -> bool:
    """Tell whether ", police said" or ", according to" comes next."""
    if tree.words[comma : comma + 1] != [","]:
        return False
    return tree.words[comma + 1 : comma + 2] == ["according"] or any(
        tree.lemmas[root] in cues("attribution") and tree.phrase(subject).start == comma + 1
        for root in tree.roots
        for subject in tree.under(root, *SUBJECTS)
    )


def _splits_subject_from_verb(tree: Parse, left: int, right: int) -> bool:
    """Tell whether two commas stand between a subject and its verb, so that both can go."""
    if tree.words[left : left + 1] != [","] or tree.words[right : right + 1] != [","]:
        return False
    verb = min(right + 1, len(tree) - 1)
    verbs = [verb, tree.heads[verb]] if tree.deps[verb] in ("aux", "auxpass", "advmod") else [verb]
    starts = [
        tree.phrase(subject).start for each in verbs for subject in tree.under(each, *SUBJECTS)
    ]
    return any(start < left and "," not in tree.words[start:left] for start in starts)


def _is_source(tree: Parse, word: int) -> bool:
    """Tell whether a noun names who made a claim: then who they are is part of the source."""
    while not tree.tags[word].startswith("VB") and tree.heads[word] != word:
        role, word = tree.deps[word], tree.heads[word]
        verb = tree.lemmas[word]
        if verb == "accord" or (verb in cues("attribution") and role in SUBJECTS):
            return True
    return False
