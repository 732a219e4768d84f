"""Which phrases of a premise a sentence may lack. Any kind that is not named here must stay.

`The drug cured cancer in mice` does not say that the drug cured cancer.
"""

from collections.abc import Iterator
from typing import TypeAlias

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.scope import (
    PLACES,
    TIMES,
    has_figure,
    is_counted,
    is_denied,
    is_joint,
    is_particular,
    is_reported,
    is_retracted,
    joined_by_and,
)
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import Probe, Rewording, Verdict
from standoff_concepts.wording import listed

Finding: TypeAlias = Verdict | Rewording | Probe

LONGEST_PROBED = 8
"""The most words of a phrase that a probe tests, or a reason quotes."""

MANNER, REAL, ACTUAL = 0.15, 0.5, 0.5
"""The thresholds of the probes for adverbs, prepositional phrases and adjectives.

Each was set to part about forty phrases that only describe from those that change the claim.
"""


def left_out(matching: Matching, head: int, child: int) -> Iterator[Finding]:
    """Judge the phrase under `child`, a dependant of `head`, which the sentence lacks."""
    premise, parse = matching.premise, matching.premise.parse
    dep, lemma, reason = parse.deps[child], parse.lemmas[child], only_with(premise, child)
    predicate = parse.pos[head] in ("VERB", "AUX")
    if lemma in listed("limiting"):
        denies = lemma in listed("negations") and head in matching.back
        yield Verdict(reason, conflict=denies and matching.back[head] not in matching.replaced)
    elif (premise.is_aside(child) and not predicate) or _is_title(matching, head, child):
        return
    elif dep == "conj" and joined_by_and(premise, child):
        clause = predicate and (parse.deps[head] == "ROOT" or is_reported(premise, head))
        single = is_particular(premise, head) and not is_counted(premise, head)
        if is_retracted(premise, child):
            yield Verdict(reason)
        elif not (clause or (single and not is_joint(premise, head))):
            doubt = matching.doubt if predicate else matching.omission
            yield Verdict(reason) if is_denied(premise, head) else doubt(reason)
    elif dep == "parataxis" and lemma in listed("speaking"):
        if not matching.sentence.is_quotation:  # `X, Bo said` does not state X
            yield Verdict(reason)
    elif is_denied(premise, head) and not _is_set_off(premise, head, child):
        yield Verdict(reason)
    else:
        if not is_particular(premise, head):
            yield matching.omission(reason, head)
        if dep in ("prep", "npadvmod", "advcl", "advmod", "agent"):
            yield from _circumstance(matching, head, child, reason)
        elif not predicate:
            yield from _description(matching, head, child, reason)
        elif not (dep == "dobj" and parse.lemmas[head] in listed("speaking")):
            yield _complement(matching, head, child, reason)


def only_with(premise: Statement, word: int) -> str:
    """Give the reason that names a phrase of the premise."""
    return f'the other has it only with "{_phrase(premise, word)}"'


def is_factual(premise: Statement, verb: int) -> bool:
    """Tell whether a clause adds a second event, as `while hunting` and `because it rained` do."""
    parse = premise.parse
    openers = [w for w in parse.under(verb, "mark", "advmod") if w < verb]
    if parse.lemmas[verb] in listed("reporting") and any(parse.lemmas[w] == "as" for w in openers):
        return False  # `as police tell it`
    if marks := [parse.lemmas[w] for w in openers if parse.tags[w] in ("IN", "WRB")]:
        return listed("factual").issuperset(marks)
    return parse.tags[verb] == "VBG" and verb > parse.heads[verb]


def _phrase(premise: Statement, word: int) -> str:
    return premise.text(sorted(set(premise.subtree(word)) - premise.marks)[:LONGEST_PROBED])


def _is_set_off(premise: Statement, head: int, child: int) -> bool:
    """Tell whether a phrase follows its head after a comma, and so does not restrict it."""
    first = min(set(premise.subtree(child)) - premise.marks, default=child)
    return first > head and premise.words[first - 1] == ","


def _is_title(matching: Matching, head: int, child: int) -> bool:
    """Tell whether a word is a given name or a title, as in `former Mayor Ann Lee`."""
    parse = matching.premise.parse
    if child > head or not parse.entities or parse.entities[head] != "PERSON":
        return False
    held = (u for u in range(child, head) if u in matching.back)
    before = parse.deps[child] in ("compound", "nmod", "amod", "poss")
    return before and all(parse.entities[u] == "PERSON" for u in held)


def _complement(matching: Matching, verb: int, child: int, reason: str) -> Verdict | Rewording:
    """Judge what completes a verb. `Bo lost his keys` does not say that Bo lost."""
    dep = matching.premise.parse.deps[child]
    reworded = matching.back.get(verb) in matching.replaced or matching.sentence.is_scene
    loose = dep not in ("aux", "mark", "cc", "xcomp", "dobj", "prt", "acomp", "attr", "oprd")
    loose |= matching.premise.parse.lemmas[child] in listed("factual")
    loose |= reworded and dep in ("dobj", "prt")
    return matching.omission(reason) if loose else Verdict(reason)


def _circumstance(matching: Matching, head: int, child: int, reason: str) -> Iterator[Finding]:
    """Judge a phrase that may say when, where, how or why something happened."""
    premise, parse = matching.premise, matching.premise.parse
    dep, lemma = parse.deps[child], parse.lemmas[child]
    inner = next(iter(parse.under(child, "pobj", "pcomp")), child)
    label = parse.entities[inner] if parse.entities else ""
    dated = label in TIMES or parse.lemmas[inner] in listed("calendar")
    if parse.pos[head] == "NUM" or (is_counted(premise, head) and not dated):
        yield matching.omission(reason) if dep == "prep" else Verdict(reason)
    if dep == "prep" and (label in PLACES or (dated and lemma not in ("on", "at"))):
        yield from [matching.omission(reason)] if _is_total(premise, head) else ()
    ranked = any(parse.tags[w] in ("JJS", "RBS") for w in parse.under(head, "attr", "acomp"))
    if ranked or child in premise.numbers:  # was the fastest *on Monday*, took 5 mg *twice*
        yield matching.omission(reason)
    if dep == "agent" or (dep in ("npadvmod", "advmod") and dated):
        return
    if dep == "advcl":
        if not is_factual(premise, child):
            yield Verdict(reason) if parse.under(child, "mark") else matching.omission(reason)
    elif dep != "prep":
        if parse.pos[head] != "VERB" or parse.tags[child] != "RB":
            yield matching.omission(reason)
        if lemma not in listed("dispensable"):
            climbed = f"He {_phrase(premise, child).lower()} climbed the wall."
            yield Probe(reason, climbed, "He really did climb the wall.", MANNER)
    elif lemma not in listed("circumstances"):
        yield matching.omission(reason) if lemma in ("include", "as") or dated else Verdict(reason)
    elif not (dated or label in PLACES or parse.lemmas[head] in listed("speaking")):
        if lemma in listed("framing"):
            definite = any(parse.lemmas[w] != "a" for w in parse.under(inner, "det", "poss"))
            kind = lemma == "in" and parse.tags[inner] == "NNS" and not definite  # in *mice*
            owner = head if lemma == "of" else None
            yield Verdict(reason) if kind else matching.omission(reason, owner)
        if lemma != "of":
            near = premise.text(range(child, max(child, inner) + 1)[:LONGEST_PROBED])
            yield Probe(reason, f"It happened {near}.", "It really happened.", REAL)


def _is_total(premise: Statement, verb: int) -> bool:
    """Tell whether a claim holds only for its place or period: `sales rose 5% in Europe`."""
    parse = premise.parse
    subjects = parse.under(verb, "nsubj")
    generic = any(parse.tags[w] == "NNS" and not parse.children[w] for w in subjects)
    return has_figure(premise, verb) or (generic and not parse.under(verb, "dobj"))


def _description(matching: Matching, noun: int, child: int, reason: str) -> Iterator[Finding]:
    """Judge a modifier of a noun."""
    premise, parse = matching.premise, matching.premise.parse
    dep, lemma = parse.deps[child], parse.lemmas[child]
    determiners = [parse.lemmas[w] for w in parse.under(noun, "det", "poss")]
    if dep in ("det", "nummod") and lemma in ("some", "one", "several"):
        return
    if noun in premise.names and child in premise.names and dep == "compound":  # *New* York
        if matching.back.get(noun) in matching.sentence.names:
            place = bool(parse.entities) and parse.entities[noun] in PLACES
            yield Verdict(reason) if place else matching.omission(reason)
        return
    if is_counted(premise, noun) or parse.pos[noun] == "NUM":
        yield (
            Verdict(reason)
            if parse.pos[noun] == "NUM" and child < noun
            else matching.omission(reason)
        )
    if set(determiners).isdisjoint(("a", "an")):  # banned *diesel* cars, won the *junior* race
        yield matching.omission(reason, noun)
    if dep in ("relcl", "acl") and parse.tags[child] != "VB":
        return
    if dep == "amod" and child > noun:  # found the boy *dead*
        yield matching.omission(reason)
    if dep in ("poss", "appos", "acl", "relcl", "nummod", "det") or premise.is_exact(child):
        yield matching.omission(reason, noun)
    elif dep not in ("amod", "compound", "nmod"):
        yield Verdict(reason)
    elif parse.tags[child] in ("JJR", "JJS"):
        yield matching.omission(reason)
    elif lemma not in listed("descriptions"):
        bare = parse.lemmas[noun]
        described = f"It is a {_phrase(premise, child)} {bare}."
        yield Probe(reason, described, f"It is an actual {bare} now.", most_contradiction=ACTUAL)
