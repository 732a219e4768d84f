"""Whether an English pronoun has something to stand for in its own sentence."""

from standoff_summarize.coverage.cues import cues
from standoff_text import ALL_SUBJECTS, ENGLISH, Parse, is_pleonastic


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
    elif pronoun in ("it", "its") and not is_pleonastic(tree, word):
        agrees = _is_thing
    else:
        return False
    subjects = [subject for root in tree.roots for subject in tree.under(root, *ALL_SUBJECTS)]
    if word in subjects:  # "When Lee came, he left", but not ""Lee is wrong," he said"
        before = [other for other in range(word) if not quoted[other]]
        return not any(agrees(tree, other) and tree.deps[other] in ALL_SUBJECTS for other in before)
    head, owns = tree.heads[word], tree.deps[word] == "poss" and not quoted[word]
    ahead = [subject for subject in subjects if owns and subject != head]  # "In her speech, Lee"
    return not any(
        agrees(tree, other) and (tree.deps[word] != "dobj" or tree.heads[other] != head)
        for other in (*range(word), *ahead)
    )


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
