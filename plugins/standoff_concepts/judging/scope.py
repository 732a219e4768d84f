"""Where in a sentence a phrase can be left out without making the sentence claim more.

Under a negation, a condition, a modal or a quantifier, and in a rule or a habit, more words say
less: `no diesel cars`, `it shuts on Sundays`.
"""

from standoff_concepts.judging.statements import Statement
from standoff_concepts.wording import listed
from standoff_text import SUBJECTS

ARGUMENTS = (*SUBJECTS, "dobj", "pobj", "prep", "agent", "dative", "attr", "poss", "appos")
"""The dependency labels by which a noun hangs from the clause that speaks of it."""

TIMES, PLACES = ("DATE", "TIME"), ("GPE", "LOC", "FAC")
"""The entity labels of times and of places."""


def is_particular(premise: Statement, word: int) -> bool:
    """Tell whether a word belongs to the plain report of one event.

    The path to the root may pass only through known constructions, and no unknown function word
    may hang from it.
    """
    parse, event = premise.parse, False
    while word >= 0:
        dep = parse.deps[word]
        if is_limited(premise, word) or not all(
            _is_plain(premise, w) for w in parse.children[word]
        ):
            return False
        if parse.pos[word] in ("VERB", "AUX") and not event:
            tense = premise.tenses.get(premise.tree.hosts[word])
            if tense == "present" and parse.lemmas[word] not in listed("speaking"):
                return False
            event = tense is not None and not tense.startswith("modal")
        if event and (premise.is_aside(word) or is_reported(premise, word)):
            return True
        if dep not in (*ARGUMENTS, "ROOT", "conj", "acl", "relcl", "advcl", "compound"):
            return False
        if dep == "prep" and parse.lemmas[word] not in listed("circumstances"):
            return False
        word = parse.parents[word]
    return event


def is_limited(premise: Statement, word: int) -> bool:
    """Tell whether a negation, hedge or quantifier hangs from a word, or denies its argument."""
    parse = premise.parse
    inner = (w for noun in parse.under(word, *SUBJECTS, "dobj") for w in parse.under(noun, "det"))
    denied = any(parse.lemmas[w] in listed("negations") for w in inner)
    return denied or any(parse.lemmas[w] in listed("limiting") for w in parse.children[word])


def is_denied(premise: Statement, word: int) -> bool:
    """Tell whether a word stands under a negation, a hedge or a refusal, or is part of a rule."""
    parse = premise.parse
    while word >= 0 and not is_limited(premise, word):
        if parse.pos[word] == "VERB" and parse.lemmas[word] in listed("refusing"):
            return True
        if parse.under(word, *SUBJECTS):
            return any(parse.words[w] in listed("ruling") for w in parse.under(word, "aux", "mark"))
        word = parse.parents[word]
    return word >= 0


def is_reported(premise: Statement, verb: int) -> bool:
    """Tell whether a clause is what someone says."""
    parse = premise.parse
    return parse.deps[verb] == "ccomp" and parse.lemmas[parse.heads[verb]] in listed("speaking")


def is_counted(premise: Statement, noun: int) -> bool:
    """Tell whether a number or a rank depends on all of a noun's phrase: `the tallest in Oslo`."""
    parse = premise.parse
    below = parse.children[noun]
    ranked = any(parse.tags[w] == "JJS" or parse.lemmas[w] in listed("ranks") for w in below)
    counts = any(parse.lemmas[w] != "one" for w in parse.under(noun, "nummod"))
    return ranked or noun in premise.numbers or (counts and not premise.is_scene)


def is_joint(premise: Statement, noun: int) -> bool:
    """Tell whether a list of nouns may hold only as a whole: `Ann and Bo earned $50,000`."""
    parse = premise.parse
    if parse.pos[noun] in ("VERB", "AUX", "ADJ"):
        return False
    while parse.deps[noun] == "conj":
        noun = parse.heads[noun]
    is_doer = parse.deps[noun] in SUBJECTS or parse.deps[parse.heads[noun]] == "agent"
    return is_doer or has_figure(premise, parse.heads[noun])


def has_figure(premise: Statement, verb: int) -> bool:
    """Tell whether a verb's clause gives an amount, which is a total for some place or period."""
    parse = premise.parse
    numbers = premise.numbers.keys() & set(premise.subtree(verb))
    return any(not parse.entities or parse.entities[w] not in TIMES for w in numbers)


def is_retracted(premise: Statement, verb: int) -> bool:
    """Tell whether a clause comments on the one before it: `..., but this was a hoax`."""
    parse = premise.parse
    joiners = (parse.lemmas[w] for w in parse.under(parse.heads[verb], "cc"))
    subjects = (parse.words[w] for w in parse.under(verb, *SUBJECTS))
    return "but" in joiners and not {"this", "that", "it"}.isdisjoint(subjects)


def conjuncts(premise: Statement, word: int) -> list[int]:
    """List the words that are coordinated with a word and follow it."""
    found = [word]
    for each in found:
        found += premise.parse.under(each, "conj")
    return found[1:]


def joined_by_and(premise: Statement, conjunct: int) -> bool:
    """Tell whether a word is in a list that is joined by `and` or `but`, and not by `or`."""
    parse = premise.parse
    while parse.deps[conjunct] == "conj" and parse.parents[conjunct] >= 0:
        conjunct = parse.parents[conjunct]
    members = [conjunct, *conjuncts(premise, conjunct)]
    joiners = {parse.lemmas[w] for member in members for w in parse.under(member, "cc")}
    return bool(joiners) and joiners <= {"and", "but"}


def _is_plain(premise: Statement, word: int) -> bool:
    """Tell whether a word is a content word, or a function word known not to limit a claim."""
    parse = premise.parse
    if premise.tree.hosts[word] == word or word in premise.glue:
        return True
    marked = parse.deps[word] == "mark" and parse.lemmas[word] in listed("factual")
    serves = parse.deps[word] in ("prep", "prt", "agent")
    return marked or serves or parse.lemmas[word] in listed("plain")
