"""Whether an English sentence is complete, and whether it leans on the text before it."""

from standoff_nlp.coreference.lexicon import classes
from standoff_summarize.coverage.cues import cues
from standoff_summarize.coverage.syntax import Tree

FINITE = ("VBD", "VBP", "VBZ", "MD")
SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
MODIFIERS = ("amod", "compound", "prep", "relcl", "acl", "appos", "nmod", "poss", "ccomp")
PERSONAL = ("he", "him", "his", "she", "her", "hers")
PLURAL = ("they", "them", "their", "theirs")
DEMONSTRATIVES = ("this", "that", "these", "those")
PLACES_AND_TIMES = ("GPE", "LOC", "DATE", "TIME", "NORP", "FAC", "EVENT")
PERIODS = ("year", "day", "time", "season", "spring", "summer", "fall", "autumn", "winter")
SHORT, LONG = 6, 24
"""Below and above these numbers of tokens, the parser often misses a main verb that is there."""


def is_clause(tree: Tree) -> bool:
    """Tell whether a sentence has a main clause, with a subject and a finite verb."""
    if not tree.tags or tree.tags[-1] in ("CC", "DT", "TO", "PRP$"):
        return False
    if len(tree) > LONG:
        return any(tag in (*FINITE, "VBN") for tag in tree.tags)
    for verb, tag in enumerate(tree.tags):
        finite = tag in FINITE or (len(tree) <= SHORT and tag.startswith("VB"))
        clause = tree.heads[verb] if tree.deps[verb] in ("aux", "auxpass") else verb
        subordinate = tree.deps[clause] in ("relcl", "advcl") or tree.under(clause, "mark")
        if finite and not subordinate and tree.under(clause, *SUBJECTS):
            return True
    return False


def need(tree: Tree, quoted: list[bool], leads: bool) -> str | None:
    """Name what a sentence takes from the text before it, the gravest first.

    One that `leads` its document had nothing to take, so only how it starts is held against it.
    """
    nouns = (word for word, tag in enumerate(tree.tags) if tag.startswith("NN"))
    judged = range(next(nouns, len(tree)) if leads else len(tree))
    if all(quoted) or _is_bare_attribution(tree):
        return "speaker"
    if any(_dangles(tree, word, quoted) for word in judged):
        return "pronoun"
    if not leads and any(_points_back(tree, word) for word in judged):
        return "reference"
    first = next((word for word, tag in enumerate(tree.tags) if tag != "``"), 0)
    openings = {" ".join(tree.words[first : first + size]) for size in (2, 3)}
    if openings & cues("continuing_phrases") or _continues(tree, first):
        return "reference"
    if tree.words[first] in cues("connectives") or {"however", "meanwhile"} & set(tree.words):
        return "connective"
    return None


def assumed(tree: Tree) -> list[str]:
    """List the words that a reader must have met: lone surnames, and "the" before a bare subject."""
    surnames = [tree.words[word] for word in range(len(tree)) if _is_lone_name(tree, word)]
    lone = [name for name in surnames if tree.words.count(name) == surnames.count(name)]
    definite = [
        tree.words[subject]
        for root in tree.roots
        for subject in tree.under(root, *SUBJECTS)
        if tree.tags[subject] in ("NN", "NNS")
        and tree.words[tree.phrase(subject).start] == "the"
        and not tree.under(subject, "prep", "relcl", "acl", "appos")
        and "NNP" not in tree.tags[tree.phrase(subject).start : subject]
    ]
    return list(dict.fromkeys(lone + definite))


def adds(tree: Tree) -> bool:
    """Tell whether a sentence says that it adds to something, and so cannot open a text."""
    return any(
        tree.words[word] in ("also", "too", "another", "instead", "added", "continued", "then")
        for root in tree.roots
        for word in (root, *tree.children[root])
    )


def _is_lone_name(tree: Tree, word: int) -> bool:
    if tree.entities[word] != "PERSON" or tree.tags[word] != "NNP" or tree.deps[word] == "compound":
        return False
    return not tree.under(word, "compound", "amod", "nmod")


def _is_bare_attribution(tree: Tree) -> bool:
    """Find "Lee said." cut off from its quotation."""
    verbs = [tree.lemmas[word] for word, tag in enumerate(tree.tags) if tag in FINITE]
    return verbs == ["say"] and "``" not in tree.tags and "ccomp" not in tree.deps


def _continues(tree: Tree, first: int) -> bool:
    word, rest = tree.words[first], tree.words[first + 1 :]
    if word in ("both", "either", "neither") and {"and", "or", "nor"} & set(rest[:6]):
        return False
    dated = word in ("earlier", "later", "second", "third") and tree.deps[first] != "advmod"
    return word in cues("continuing") and not dated and rest[:1] != ["far"]


def _dangles(tree: Tree, word: int, quoted: list[bool]) -> bool:
    """Tell whether a word is a pronoun with nothing in the sentence to stand for."""
    pronoun = tree.words[word]
    if not tree.tags[word].startswith("PRP"):
        return False
    if pronoun in PERSONAL:
        agrees = _is_person
    elif pronoun in PLURAL:
        agrees = _is_plural
    elif pronoun in ("it", "its") and not _is_impersonal(tree, word):
        agrees = _is_thing
    else:
        return False
    subjects = [subject for root in tree.roots for subject in tree.under(root, *SUBJECTS)]
    if word in subjects:  # "When Lee came, he left", but not ""Lee is wrong," he said"
        before = [other for other in range(word) if not quoted[other]]
        return not any(agrees(tree, other) and tree.deps[other] in SUBJECTS for other in before)
    ahead = subjects if tree.deps[word] == "poss" and not quoted[word] else []
    head = tree.heads[word]
    return not any(
        agrees(tree, other) and (tree.deps[word] != "dobj" or tree.heads[other] != head)
        for other in (*range(word), *ahead)
    )


def _is_person(tree: Tree, word: int) -> bool:
    if tree.deps[word] == "compound":
        return False
    if tree.tags[word] == "NNP":
        return tree.entities[word] not in PLACES_AND_TIMES and not tree.under(word, "det")
    kind = classes("nouns").get(tree.lemmas[word])
    suffixed = tree.lemmas[word].endswith(("ist", "ian", "man"))
    return tree.tags[word] == "NN" and (suffixed or kind in ("male", "female", "person"))


def _is_plural(tree: Tree, word: int) -> bool:
    if tree.deps[word] == "compound" or tree.entities[word] in ("DATE", "TIME"):
        return False
    joined = tree.tags[word].startswith("NN") and tree.deps[word] == "conj"
    collective = tree.words[word] in cues("groups") or tree.entities[word] == "ORG"
    return tree.tags[word] in ("NNS", "NNPS") or joined or collective


def _is_thing(tree: Tree, word: int) -> bool:
    named = tree.entities[word] in ("PERSON", "DATE", "TIME")
    return tree.tags[word] in ("NN", "NNP", "NNPS") and not named and tree.deps[word] != "compound"


def _is_impersonal(tree: Tree, word: int) -> bool:
    """Find the "it" of "it is hard to say" and "it seems that"."""
    verb = tree.heads[word]
    if tree.words[word] != "it" or tree.deps[word] not in SUBJECTS:
        return False
    completed = any(later > verb for later in tree.under(verb, "ccomp", "xcomp"))
    if tree.lemmas[verb] == "be":
        return completed and bool(tree.under(verb, "acomp"))
    return tree.lemmas[verb] in ("rain", "snow") or (
        completed and tree.lemmas[verb] in cues("impersonal")
    )


def _points_back(tree: Tree, word: int) -> bool:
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
        return not timely and not defined and nouns_before < 4
    unqualified = tree.words[head + 1 : head + 2] == [","] or not tree.under(head, *MODIFIERS)
    bare = text == "the" and head == word + 1 and unqualified
    early = not any(tag.startswith("NN") for tag in tree.tags[:word])
    speaks = tree.deps[head] in SUBJECTS and tree.heads[head] in tree.roots
    if not bare or not (early or speaks):
        return False
    return tree.lemmas[head] in cues("pointing") and tree.lemmas[head] not in tree.lemmas[:word]
