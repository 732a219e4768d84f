"""Whether an English pronoun has something to stand for in its own sentence."""

from standoff_summarize.coverage.cues import cues
from standoff_text import ALL_SUBJECTS, ENGLISH, Parse, is_pleonastic

BARE = {"aux", "advmod", "prep", "punct"}
"""The dependency labels under a verb that has no object."""


def dangles(tree: Parse, word: int, quoted: list[bool]) -> bool:
    """Tell whether a word is a pronoun with nothing in the sentence to stand for."""
    pronoun = tree.words[word]
    if word == 0 and pronoun in ("this", "that") and tree.deps[word] in ALL_SUBJECTS:
        return tree.lemmas[tree.heads[word]] != "be"  # "This is a fine hotel" stands alone
    if not tree.tags[word].startswith("PRP"):
        return False
    if pronoun in cues("he_or_she"):
        agrees = _is_person
    elif pronoun in cues("they"):
        agrees = _is_plural
    elif pronoun in ("it", "its") and not _is_empty_it(tree, word):
        agrees = _is_thing
    else:
        return False
    subjects = [subject for root in tree.roots for subject in tree.under(root, *ALL_SUBJECTS)]
    if word in subjects:  # "When Lee came, he left", but not ""Lee is wrong," he said"
        before = [other for other in range(word) if not quoted[other]]
        return not any(agrees(tree, other) and tree.deps[other] in ALL_SUBJECTS for other in before)
    head, owns = tree.heads[word], tree.deps[word] == "poss" and not quoted[word]
    ahead = [subject for subject in subjects if owns and subject != head]  # "In her speech, Lee"
    if pronoun == "its" and any(
        tree.tags[subject] == "NNP" and subject > word for subject in ahead
    ):
        return False  # "For its size, Socotra ...", where the recogniser may see a person
    excluded = _own_subjects(tree, word) if tree.deps[word] != "poss" else ()
    return not any(
        other not in excluded and agrees(tree, other) for other in (*range(word), *ahead)
    )


def _is_empty_it(tree: Parse, word: int) -> bool:
    """Find the "it" of "it seems that ..." or "it was agreed to ...", which stands for nothing.

    In "it is easy to use" it does stand for something: the missing object of "use".
    """
    verb = tree.heads[word]
    decides = tree.lemmas[verb] in cues("deciding") and tree.under(verb, "xcomp")
    is_impersonal = tree.deps[word] == "nsubjpass" and (decides or tree.under(verb, "ccomp"))
    infinitives = tree.under(verb, "xcomp")
    lacks_object = any(
        set(map(tree.deps.__getitem__, tree.children[n])) <= BARE for n in infinitives
    )
    return bool(is_impersonal) or (is_pleonastic(tree, word) and not lacks_object)


def _own_subjects(tree: Parse, pronoun: int) -> set[int]:
    """List the nouns that an object cannot stand for: "her" is no doctor in "A doctor helped her".

    They are the subject of its verb, and the nouns that are joined to that or rename it.
    """
    verb = tree.heads[pronoun]
    if tree.deps[pronoun] == "nsubj" and tree.words[pronoun] in ("him", "her", "them"):
        verb = tree.heads[verb]  # "helped her begin"
    elif tree.deps[pronoun] != "dobj":
        return set()
    nouns = list(tree.children[verb])
    for noun in nouns:
        nouns += tree.under(noun, "conj", "appos")
    return set(nouns)


def _is_person(tree: Parse, word: int) -> bool:
    if tree.deps[word] == "compound":
        return False
    if tree.tags[word] == "NNP":
        storm = tree.words[word - 1] in cues("storms")
        return not (
            tree.entities[word] in cues("places_and_times") or storm or tree.under(word, "det")
        )
    kind = ENGLISH.classes("nouns").get(tree.lemmas[word])
    suffixed = tree.lemmas[word].endswith(("ist", "ian", "man"))
    return tree.tags[word] == "NN" and (suffixed or kind in ("male", "female", "person"))


def _is_plural(tree: Parse, word: int) -> bool:
    if tree.deps[word] == "compound" or tree.entities[word] in cues("times"):
        return False
    joined = tree.tags[word].startswith("NN") and tree.deps[word] == "conj"
    collective = tree.words[word] in cues("groups") or tree.entities[word] == "ORG"
    return tree.tags[word] in ("NNS", "NNPS") or joined or collective


def _is_thing(tree: Parse, word: int) -> bool:
    named = tree.entities[word] in ("PERSON", "DATE", "TIME")
    return tree.tags[word] in ("NN", "NNP", "NNPS") and not named and tree.deps[word] != "compound"
