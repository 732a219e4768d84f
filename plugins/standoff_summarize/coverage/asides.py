"""The phrases of an English sentence that add detail to a claim that is whole without them."""

from collections.abc import Iterator

from standoff_summarize.coverage.cues import cues
from standoff_text import SUBJECTS, Parse

RELATIVES = ("who", "which", "whose", "where")
AFTER_COMMA = ("including", "as", "with", "like", "compared")
CIRCUMSTANCES = ("after", "amid", "during", "following", "near", "while")
"""The words that start a detail even with no comma before them."""


def asides(tree: Parse) -> Iterator[range]:
    """Find descriptions, examples and afterthoughts, each with the commas that go with it."""
    for word in range(len(tree)):
        if tree.heads[word] >= word or not (_describes(tree, word) or _trails(tree, word)):
            continue
        phrase = tree.phrase(word)
        first = phrase[0] + (tree.words[phrase[0]] == ",") - (tree.deps[word] == "conj")
        last = phrase[-1] - (tree.words[phrase[-1]] in (",", "."))
        set_off = tree.words[first - 1] in (",", ";")
        if not set_off and tree.words[first] not in CIRCUMSTANCES:
            continue
        if tree.words[last + 1 :] == ["."] or _attribution_follows(tree, last + 1):
            yield range(first - set_off, last + 1)
        elif set_off and _splits_subject_from_verb(tree, first - 1, last + 1):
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
    """Find an age, an apposition, a participle or a "who" clause that tells more of a noun."""
    head, phrase = tree.heads[word], tree.phrase(word)
    if _is_source(tree, head) or tree.under(head, "conj") or tree.deps[head] == "conj":
        return False
    if tree.deps[word] == "relcl":
        return tree.words[phrase.start] in RELATIVES
    if tree.deps[word] == "acl":  # at the end, it is often a main verb that the parser missed
        return phrase.start == word and (tree.tags[word] == "VBG" or phrase.stop < len(tree) - 1)
    common = tree.tags[phrase.start] in ("DT", "PRP$", "CD", "NN", "JJ")
    return tree.deps[word] == "appos" and common and tree.tags[head].startswith("NNP")


def _trails(tree: Parse, word: int) -> bool:
    """Find what is added to a clause that is complete, and neither denied nor hedged."""
    head, first = tree.heads[word], tree.phrase(word).start
    opening = tree.words[first]
    if tree.deps[word] not in ("prep", "advcl", "conj") or is_limited(tree, first):
        return False
    if opening in CIRCUMSTANCES:
        complete = tree.under(head, "dobj", "nsubjpass") or first > head + 2
        return (
            tree.tags[head] in ("VBD", "VBN")
            and tree.lemmas[head] not in cues("linking")
            and bool(complete)
        )
    if tree.deps[word] == "conj":
        return (
            head in tree.roots
            and bool(tree.under(word, *SUBJECTS))
            and tree.words[first - 1] == "and"
        )
    return opening in AFTER_COMMA or (first == word and tree.tags[word] == "VBG")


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
