"""Whether a premise still holds without the words that a sentence lacks.

`The storm flooded 400 homes on Tuesday` holds without `on Tuesday`. `Police denied that Bo left`
does not hold without `Police denied that`. This module finds what is left out, and judges the
words above those that stay. `modifiers` judges the phrases below them.
"""

from collections.abc import Iterator

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.modifiers import Finding, is_factual, left_out, only_with
from standoff_concepts.judging.scope import (
    ARGUMENTS,
    conjuncts,
    is_joint,
    is_particular,
    joined_by_and,
)
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import Verdict
from standoff_concepts.wording import listed
from standoff_text import ALL_SUBJECTS, SUBJECTS


def omissions(matching: Matching) -> Iterator[Finding]:
    """Yield each phrase of the premise that the sentence lacks and that may matter."""
    premise, parse = matching.premise, matching.premise.parse
    held = matching.back.keys() - premise.glue
    spine = set(held)  # the words held, and all above them
    for u in held:
        while (u := parse.parents[u]) >= 0:
            spine.add(u)
    for root in set(parse.roots) - spine:
        if not premise.glue.issuperset(premise.subtree(root)):
            yield matching.omission(only_with(premise, root))
    top = _lowest_above(premise, held, spine)
    if top in premise.names:  # `Lee, a surgeon` holds whatever is said of Lee
        spine &= set(premise.subtree(top))
    for head in sorted(spine):
        lacking = head not in held and head not in premise.glue
        for child in parse.children[head]:
            if child in spine:
                yield from _embedded(matching, head, child) if lacking else ()
            elif not premise.glue.issuperset(premise.subtree(child)) and (
                not lacking or _may_qualify(premise, head, child, spine)
            ):
                yield from left_out(matching, head, child)


def _lowest_above(premise: Statement, held: set[int], spine: set[int]) -> int:
    roots = spine.intersection(premise.parse.roots)
    word = roots.pop() if len(roots) == 1 else -1
    while word >= 0 and word not in held:
        below = spine.intersection(premise.parse.children[word])
        if len(below) != 1:
            break
        [word] = below
    return word


def _embedded(matching: Matching, head: int, child: int) -> Iterator[Finding]:
    """Judge a phrase that the premise has under a word that the sentence lacks."""
    premise, parse = matching.premise, matching.premise.parse
    if _asserts(matching, head, child):
        return
    dep, lemma = parse.deps[child], parse.lemmas[head]
    reason = f'the other has it only under "{premise.words[head]}"'
    if dep in ("ccomp", "parataxis"):  # `Bo said X` does not state X
        sound = False
    elif dep == "advcl":
        sound = is_factual(premise, child)
    elif parse.pos[head] == "ADP":
        sound = lemma in listed("circumstances") and dep != "pcomp"
    elif parse.pos[head] == "NOUN" and dep in ("prep", "compound", "amod", "poss"):
        named = child in premise.names and dep == "compound"
        sound = premise.is_scene or named  # *plans for* a road, a murder *attempt*
    else:
        sound = dep in (
            *ARGUMENTS,
            "conj",
            "relcl",
            "compound",
            "amod",
            "nummod",
            "npadvmod",
            "acomp",
        )
        sound |= dep == "acl" and parse.tags[child] in ("VBG", "VBN")
    sound &= dep != "conj" or not parse.under(head, "cc") or joined_by_and(premise, child)
    if not sound or lemma in listed("limiting"):
        yield Verdict(reason)
    elif parse.pos[head] == "NUM" or (is_joint(premise, head) and dep == "conj"):  # *one of* them
        yield matching.omission(reason)
    else:
        yield matching.doubt(reason)


def _asserts(matching: Matching, head: int, child: int) -> bool:
    """Tell whether what stands under a word that the sentence lacks is true without that word."""
    premise, parse = matching.premise, matching.premise.parse
    dep, lemma = parse.deps[child], parse.lemmas[head]
    if parse.deps[head] in ("prep", "dative") or lemma in listed("light") | listed("portions"):
        inner = [child, *parse.under(child, "pobj", "pcomp"), *parse.under(child, "conj")]
        if any(matching.back.get(u) in matching.sentence.tree.parents for u in inner):
            return True  # `roles` compares how it hangs in each
    if dep == "conj":
        own_subject = bool(parse.under(child, *ALL_SUBJECTS))
        separable = own_subject or (is_particular(premise, head) and not is_joint(premise, head))
        return joined_by_and(premise, child) and separable
    if dep in ("ccomp", "parataxis"):
        return matching.sentence.is_quotation and lemma in listed("speaking")
    if dep in ARGUMENTS and _is_in_aside(matching, child):
        return True
    return dep in SUBJECTS and any(verb in matching.back for verb in conjuncts(premise, head))


def _is_in_aside(matching: Matching, noun: int) -> bool:
    """Tell whether the sentence's main predicate is an aside somewhere in a noun's phrase."""
    mine, premise = matching.sentence, matching.premise
    tops = {matching.links.get(mine.tree.hosts[root]) for root in mine.parse.roots}
    inside = (u for u in premise.subtree(noun)[1:] if tops & {u, premise.tree.hosts[u]})
    return any(map(premise.is_aside, inside))


def _may_qualify(premise: Statement, head: int, child: int, spine: set[int]) -> bool:
    """Tell whether a phrase under a word that is left out may reach over the words that stay."""
    parse = premise.parse
    if parse.lemmas[head] in listed("light") or parse.pos[head] == "ADP":
        return True
    if parse.lemmas[child] in listed("negations") and not spine.isdisjoint(
        parse.under(head, "dobj", "prep", "ccomp", "attr")
    ):
        return True
    joined = not spine.isdisjoint(parse.under(head, "conj"))
    return joined and child < head and parse.deps[child] in ("prep", "advcl", "advmod", "amod")
