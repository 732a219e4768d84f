"""What an English sentence takes from the text before it."""

from collections.abc import Set

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.pronouns import dangles
from standoff_text import ALL_SUBJECTS, ENGLISH, FINITE, PROPER_NOUNS, Parse

QUALIFIERS = ("prep", "relcl", "acl", "appos", "ccomp")
"""The dependency labels of what can say which thing a noun means."""

CONTEXT_NOUNS = 4
"""After this many nouns, "this" is taken to point to something in its own sentence."""


def need(
    tree: Parse, quoted: list[bool], leads: bool, narrated: bool, given: Set[str]
) -> str | None:
    """Say what a sentence lacks without the one before it, or give None if it stands alone.

    That is a `speaker`, the referent of a `pronoun` or of another `reference`, or what a
    `connective` joins it to. `quoted` tells which words are in a quotation. In a sentence that
    `leads` its document, only "he", "she" and the words before the first noun are checked.
    "I" and "we" are the author in a `narrated` document, and an unnamed speaker in any other.
    `given` has the nouns that need no explanation.
    """
    nouns = (word for word, tag in enumerate(tree.tags) if tag.startswith("NN"))
    judged = range(next(nouns, len(tree)) if leads else len(tree))
    narrated = narrated or announces(tree)
    if _lacks_speaker(tree, quoted) or (not narrated and is_first_person(tree, quoted)):
        return "speaker"
    pronouns = (
        word
        for word, tag in enumerate(tree.tags)
        if (word == 0 or tag in ("PRP", "PRP$"))
        and (word in judged or tree.words[word] in cues("he_or_she"))
    )
    if any(dangles(tree, word, quoted) for word in pronouns):
        return "pronoun"
    determiners = (
        word
        for word, tag in enumerate(tree.tags)
        if tag in ("DT", "PDT", "JJ") and tree.lemmas[tree.heads[word]] not in given
    )
    if not leads and any(_points_back(tree, word, quoted) for word in determiners):
        return "reference"
    first = next((word for word, tag in enumerate(tree.tags) if tag != "``"), 0)
    openings = {" ".join(tree.words[first : first + size]) for size in (1, 2, 3)}
    spaced = f" {' '.join(tree.words)} "
    points = not leads and any(f" {phrase} " in spaced for phrase in cues("pointing_phrases"))
    if points or openings & cues("continuing_phrases") or _continues(tree, first):
        return "reference"
    if _main_clause_has(tree, cues("resuming")):
        return "reference"
    if tree.words[first] in cues("connectives") or not cues("contrasting").isdisjoint(tree.words):
        return "connective"
    return None


def adds(tree: Parse) -> bool:
    """Tell whether a sentence says that it adds to something, and so cannot open a text."""
    return _main_clause_has(tree, cues("adding"))


def announces(tree: Parse) -> bool:
    """Tell whether a sentence states the point of its text, or records a decision.

    Examples are "This paper is about ...", "We hold that ..." and "It was agreed that ...".
    """
    for root in tree.roots:
        for subject in tree.under(root, *ALL_SUBJECTS):
            who = tree.lemmas[subject]
            is_body = who == "it" or ENGLISH.classes("nouns").get(who) == "organisation"
            presents = who == "we" and tree.lemmas[root] in cues("presenting")
            if presents or (is_body and tree.lemmas[root] in cues("deciding")):
                return not tree.under(root, "neg") and "MD" not in tree.tags[:root]
    return any(
        is_self_reference(tree, word)
        and ("we" in tree.words or tree.deps[tree.heads[word]] in ALL_SUBJECTS)
        for word in range(min(len(tree), 4))
    )


def is_self_reference(tree: Parse, word: int) -> bool:
    """Tell whether a word is the "this" of "this paper", by which a text speaks of itself."""
    if tree.words[word] not in ("this", "these"):
        return False
    noun = tree.lemmas[tree.heads[word]]
    return noun in cues("texts") or (noun in cues("works") and "we" in tree.words)


def is_first_person(tree: Parse, quoted: list[bool]) -> bool:
    """Tell whether a sentence says "I" or "we" outside quotation marks."""
    pronouns = cues("first_person")
    return not pronouns.isdisjoint(tree.words) and any(
        word in pronouns and tag.startswith("PRP") and not inside
        for word, tag, inside in zip(tree.words, tree.tags, quoted, strict=True)
    )


def _main_clause_has(tree: Parse, words: frozenset[str]) -> bool:
    """Tell whether the main verb, or a word that depends on it, is one of some words."""
    return any(
        tree.words[word] in words for root in tree.roots for word in (root, *tree.children[root])
    )


def _lacks_speaker(tree: Parse, quoted: list[bool]) -> bool:
    """Find a quotation with no one to say it, or a "Lee said." with no quotation."""
    verbs = [word for word, tag in enumerate(tree.tags) if tag in FINITE and not quoted[word]]
    if not verbs:
        return sum(quoted) > len(tree) / 2
    bare = not any(quoted) and "ccomp" not in tree.deps
    return bare and [tree.lemmas[verb] for verb in verbs] == ["say"]


def _continues(tree: Parse, first: int) -> bool:
    """Tell whether the first word, such as "Then" or "Another", carries on from earlier text."""
    word, rest = tree.words[first], tree.words[first + 1 :]
    if word in cues("correlatives") and {"and", "or", "nor"} & set(rest[:6]):
        return False
    dated = word in ("earlier", "later", "second", "third") and tree.deps[first] != "advmod"
    return word in cues("continuing") and not dated and rest[:1] != ["far"]


def _points_back(tree: Parse, word: int, quoted: list[bool]) -> bool:
    """Find "this", "such plans" or "the decision" where nothing earlier explains it."""
    head, text = tree.heads[word], tree.words[word]
    is_such = text == "such" and tree.words[word + 1 : word + 2] != ["as"]
    if is_such or text in cues("demonstratives"):
        return _lacks_referent(tree, word)
    if text in cues("comparing") and tree.deps[word] in ("amod", "det"):
        return not any(tag.startswith("NN") for tag in tree.tags[:word])
    if text != "the":
        return False
    lemma = tree.lemmas[head]
    if lemma in tree.lemmas[:word] and any(
        tree.lemmas[other] == lemma and quoted[other] == quoted[word] for other in range(word)
    ):
        return False
    early = not any(tag.startswith("NN") for tag in tree.tags[:word])
    if not early and tree.deps[head] not in ALL_SUBJECTS:
        return _is_pointer(tree, head)
    if tree.tags[head].startswith("JJ") or tree.words[head] in cues("elliptical"):
        return True
    relative = (
        head > word and tree.words[word + 1] in cues("relative") and is_unqualified(tree, head)
    )
    return relative or _is_pointer(tree, head)


def _lacks_referent(tree: Parse, word: int) -> bool:
    """Tell whether a "this", "those" or "such" points to something outside its sentence.

    It does not in "this paper", "this year" or "those who left".
    """
    head, text = tree.heads[word], tree.words[word]
    is_time = tree.entities[word] == "DATE" or tree.words[head] in cues("periods")
    is_defined = text == "those" and tree.under(word, "relcl", "acl", "prep", "amod")
    if is_self_reference(tree, word) or (text == "this" and is_time) or is_defined:
        return False
    is_new_noun = head > word and tree.lemmas[head] not in tree.lemmas[:word] and text != "such"
    return is_new_noun or sum(tag.startswith("NN") for tag in tree.tags[:word]) < CONTEXT_NOUNS


def _is_pointer(tree: Parse, noun: int) -> bool:
    """Find "the decision" or "the study", with nothing to say which. "The Board" is a name."""
    listed = tree.lemmas[noun] in cues("pointing") and tree.words[noun - 1 : noun] == ["the"]
    return listed and tree.tags[noun] not in PROPER_NOUNS and is_unqualified(tree, noun)


def is_unqualified(tree: Parse, noun: int) -> bool:
    """Tell whether no phrase after a noun says which one is meant, as "of Oslo" would."""
    return tree.words[noun + 1 : noun + 2] == [","] or not tree.under(noun, *QUALIFIERS)
