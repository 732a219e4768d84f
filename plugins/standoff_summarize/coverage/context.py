"""What an English sentence takes from the text before it."""

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.pronouns import dangles
from standoff_text import ALL_SUBJECTS, FINITE, Parse

QUALIFIERS = ("prep", "relcl", "acl", "appos", "ccomp")
"""The dependency labels of what can say which thing a noun means."""

CONTEXT_NOUNS = 4
"""After so many nouns, "this" is taken to point to something in its own sentence."""


def need(tree: Parse, quoted: list[bool], leads: bool, narrated: bool) -> str | None:
    """Say what a sentence lacks without the one before it, or give None if it stands alone.

    That is a `speaker`, the referent of a `pronoun` or of another `reference`, or what a
    `connective` joins it to. `quoted` tells which words are in a quotation. In a sentence that
    `leads` its document, only "he", "she" and the words before the first noun are checked.
    "I" and "we" are the author in a `narrated` document, and an unnamed speaker in any other.
    """
    nouns = (word for word, tag in enumerate(tree.tags) if tag.startswith("NN"))
    judged = range(next(nouns, len(tree)) if leads else len(tree))
    narrated = narrated or announces(tree)
    if _lacks_speaker(tree, quoted) or (not narrated and is_first_person(tree, quoted)):
        return "speaker"
    personal = (word for word, text in enumerate(tree.words) if text in cues("he_or_she"))
    if any(dangles(tree, word, quoted) for word in (*judged, *personal)):
        return "pronoun"
    if not leads and any(_points_back(tree, word, quoted) for word in judged):
        return "reference"
    first = next((word for word, tag in enumerate(tree.tags) if tag != "``"), 0)
    openings = {" ".join(tree.words[first : first + size]) for size in (1, 2, 3)}
    spaced = f" {' '.join(tree.words)} "
    points = not leads and any(f" {phrase} " in spaced for phrase in cues("pointing_phrases"))
    if points or openings & cues("continuing_phrases") or _continues(tree, first):
        return "reference"
    if tree.words[first] in cues("connectives") or not cues("contrasting").isdisjoint(tree.words):
        return "connective"
    return None


def adds(tree: Parse) -> bool:
    """Tell whether a sentence says that it adds to something, and so cannot open a text."""
    return any(
        tree.words[word] in cues("adding")
        for root in tree.roots
        for word in (root, *tree.children[root])
    )


def announces(tree: Parse) -> bool:
    """Tell whether a sentence says what its text is about: "In this paper, we report ..."."""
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
    return any(
        word in cues("first_person") and tag.startswith("PRP") and not inside
        for word, tag, inside in zip(tree.words, tree.tags, quoted, strict=True)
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
    if tree.tags[word] not in ("DT", "PDT", "JJ"):
        return False
    if text in cues("demonstratives") or (
        text == "such" and tree.words[word + 1 : word + 2] != ["as"]
    ):
        timely = text == "this" and (
            tree.entities[word] == "DATE" or tree.words[head] in cues("periods")
        )
        defined = text == "those" and tree.under(word, "relcl", "acl", "prep", "amod")
        nouns_before = sum(tag.startswith("NN") for tag in tree.tags[:word])
        unmet = head > word and tree.lemmas[head] not in tree.lemmas[:word] and text != "such"
        if is_self_reference(tree, word):
            return False
        return not timely and not defined and (nouns_before < CONTEXT_NOUNS or unmet)
    if text in cues("comparing") and word <= 2 and tree.deps[word] == "amod":
        return True
    met = (tree.lemmas[other] for other in range(word) if quoted[other] == quoted[word])
    if text != "the" or tree.lemmas[head] in met:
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


def _is_pointer(tree: Parse, noun: int) -> bool:
    """Find "the decision" or "the study", with nothing to say which."""
    listed = tree.lemmas[noun] in cues("pointing") and tree.words[noun - 1 : noun] == ["the"]
    return listed and is_unqualified(tree, noun)


def is_unqualified(tree: Parse, noun: int) -> bool:
    """Tell whether no phrase after a noun says which one is meant, as "of Oslo" would."""
    return tree.words[noun + 1 : noun + 2] == [","] or not tree.under(noun, *QUALIFIERS)
