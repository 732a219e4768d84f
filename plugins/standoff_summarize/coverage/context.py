"""What an English sentence takes from the text before it."""

from itertools import pairwise

from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.pronouns import PERSONAL, PLACES_AND_TIMES, dangles
from standoff_text import ALL_SUBJECTS, FINITE, Parse

QUALIFIERS = ("prep", "relcl", "acl", "appos", "ccomp")
FIRST_PERSON = ("i", "me", "my", "we", "us", "our")
COMPARING = ("similar", "related", "separate", "further", "additional")
RELATIVE = ("two", "three", "four", "other", "others", "same", "latter", "second")
ELLIPTICAL = ("first", "third", "last", "former", "old")
DEMONSTRATIVES = ("this", "that", "these", "those")
PERIODS = ("year", "day", "time", "season", "spring", "summer", "fall", "autumn", "winter")


def need(tree: Parse, quoted: list[bool], leads: bool, narrated: bool) -> str | None:
    """Name what a sentence takes from the text before it, the gravest first.

    One that `leads` its document had nothing to take, so only its start and "he" or "she" count.
    "I" and "we" are the author in a `narrated` document, and an unnamed speaker in any other.
    """
    nouns = (word for word, tag in enumerate(tree.tags) if tag.startswith("NN"))
    judged = range(next(nouns, len(tree)) if leads else len(tree))
    if _lacks_speaker(tree, quoted) or (not narrated and is_first_person(tree, quoted)):
        return "speaker"
    personal = (word for word, text in enumerate(tree.words) if text in PERSONAL)
    if any(dangles(tree, word, quoted) for word in (*judged, *personal)):
        return "pronoun"
    if not leads and any(_points_back(tree, word, quoted) for word in judged):
        return "reference"
    first = next((word for word, tag in enumerate(tree.tags) if tag != "``"), 0)
    openings = {" ".join(tree.words[first : first + size]) for size in (2, 3)}
    pairs = map(" ".join, pairwise(tree.words[:8]))
    illustrates = not {"for example", "for instance"}.isdisjoint(pairs)
    if illustrates or openings & cues("continuing_phrases") or _continues(tree, first):
        return "reference"
    if tree.words[first] in cues("connectives") or {"however", "meanwhile"} & set(tree.words):
        return "connective"
    return None


def assumed(tree: Parse) -> list[str]:
    """List the words that a reader must have met: lone surnames, and bare nouns after "the"."""
    surnames = [tree.words[word] for word in range(len(tree)) if _is_lone_name(tree, word)]
    lone = [name for name in surnames if tree.words.count(name) == surnames.count(name)]
    definite = [
        tree.words[noun]
        for noun, dep in enumerate(tree.deps)
        if dep in (*ALL_SUBJECTS, "dobj")
        and tree.deps[tree.heads[noun]] in ("ROOT", "ccomp", "conj")
        and tree.tags[noun] in ("NN", "NNS")
        and tree.words[tree.phrase(noun).start] == "the"
        and _is_bare(tree, noun)
        and "NNP" not in tree.tags[tree.phrase(noun).start : noun]
        and tree.lemmas[noun] not in tree.lemmas[:noun]
    ]
    pointers = [tree.words[word] for word in range(len(tree)) if _is_pointer(tree, word)]
    return list(dict.fromkeys(lone + definite + pointers))


def adds(tree: Parse) -> bool:
    """Tell whether a sentence says that it adds to something, and so cannot open a text."""
    return any(
        tree.words[word] in ("also", "too", "another", "instead", "added", "continued", "then")
        for root in tree.roots
        for word in (root, *tree.children[root])
    )


def is_first_person(tree: Parse, quoted: list[bool]) -> bool:
    """Tell whether a sentence says "I" or "we" outside quotation marks."""
    return any(
        word in FIRST_PERSON and tag.startswith("PRP") and not inside
        for word, tag, inside in zip(tree.words, tree.tags, quoted, strict=True)
    )


def _is_lone_name(tree: Parse, word: int) -> bool:
    if tree.tags[word] != "NNP" or tree.deps[word] == "compound":
        return False
    speaks = tree.deps[word] == "nsubj" and tree.entities[word] not in PLACES_AND_TIMES
    qualified = tree.under(word, "compound", "amod", "nmod", "det")
    return (tree.entities[word] == "PERSON" or speaks) and not qualified


def _lacks_speaker(tree: Parse, quoted: list[bool]) -> bool:
    """Find a quotation with no one to say it, or a "Lee said." with no quotation."""
    verbs = [word for word, tag in enumerate(tree.tags) if tag in FINITE and not quoted[word]]
    if not verbs:
        return sum(quoted) > len(tree) / 2
    bare = not any(quoted) and "ccomp" not in tree.deps
    return bare and [tree.lemmas[verb] for verb in verbs] == ["say"]


def _continues(tree: Parse, first: int) -> bool:
    word, rest = tree.words[first], tree.words[first + 1 :]
    if word in ("both", "either", "neither") and {"and", "or", "nor"} & set(rest[:6]):
        return False
    dated = word in ("earlier", "later", "second", "third") and tree.deps[first] != "advmod"
    return word in cues("continuing") and not dated and rest[:1] != ["far"]


def _points_back(tree: Parse, word: int, quoted: list[bool]) -> bool:
    """Find "this", "such plans" or "the decision" where nothing earlier explains it."""
    head, text = tree.heads[word], tree.words[word]
    if tree.tags[word] not in ("DT", "PDT", "JJ"):
        return False
    if text in DEMONSTRATIVES or (text == "such" and tree.words[word + 1 : word + 2] != ["as"]):
        timely = text == "this" and (
            tree.entities[word] == "DATE" or tree.words[head] in (*PERIODS, *cues("passing"))
        )
        defined = text == "those" and tree.under(word, "relcl", "acl", "prep", "amod")
        nouns_before = sum(tag.startswith("NN") for tag in tree.tags[:word])
        unmet = head > word and tree.lemmas[head] not in tree.lemmas[:word] and text != "such"
        return not timely and not defined and (nouns_before < 4 or unmet)
    if text in COMPARING and word <= 2 and tree.deps[word] == "amod":
        return True
    met = (tree.lemmas[other] for other in range(word) if quoted[other] == quoted[word])
    if text != "the" or tree.lemmas[head] in met:
        return False
    early = not any(tag.startswith("NN") for tag in tree.tags[:word])
    if not early and tree.deps[head] not in ALL_SUBJECTS:
        return _is_pointer(tree, head)
    if tree.tags[head].startswith("JJ") or tree.words[head] in ELLIPTICAL:
        return True
    relative = head > word and tree.words[word + 1] in RELATIVE and _is_bare(tree, head)
    return relative or _is_pointer(tree, head)


def _is_pointer(tree: Parse, noun: int) -> bool:
    """Find "the decision" or "the study", with nothing to say which."""
    listed = tree.lemmas[noun] in cues("pointing") and tree.words[noun - 1 : noun] == ["the"]
    return listed and _is_bare(tree, noun)


def _is_bare(tree: Parse, noun: int) -> bool:
    return tree.words[noun + 1 : noun + 2] == [","] or not tree.under(noun, *QUALIFIERS)
