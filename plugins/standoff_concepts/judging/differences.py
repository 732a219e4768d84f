"""Where a sentence says more than a premise, or something else.

Every word of the sentence must be accounted for. What no rule here explains is a difference.
"""

from collections.abc import Iterator

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.verdict import Rewording, Verdict
from standoff_concepts.wording import contrast, listed, spelling
from standoff_text import word_frequencies

MOST_CHANGED = 0.5
"""The share of a sentence's content words that the premise may lack. Two always may."""

RAREST_CHANGED = 1.5e-6
"""The general frequency below which a word is a technical term, which only itself stands for.

Entailment models take `ampicillin` for `amoxicillin`.
"""


def differences(matching: Matching) -> Iterator[Verdict | Rewording]:
    """Yield each word that is added, replaced or inflected in another way."""
    mine = matching.sentence
    added = sorted(set(range(len(mine.words))).difference(mine.glue, matching.links))
    for w in added:
        yield from _added(matching, w)
    for w, u in matching.replaced.items():
        yield _replaced(matching, w, u)
    for w, u in matching.links.items():
        if mine.is_content(w):
            yield from _in_tense(matching, w, u)
            if w not in matching.replaced:
                yield from _inflected(matching, w, u)
    changed = len(matching.replaced) + sum(map(mine.is_content, added))
    if changed > max(2, MOST_CHANGED * len(mine.tree.nodes)) + mine.is_scene:
        yield Verdict("it has too many other words")


def _added(matching: Matching, w: int) -> Iterator[Verdict | Rewording]:
    mine = matching.sentence
    lemma, host = mine.parse.lemmas[w], mine.tree.hosts[w]
    reason, edge = f'it adds "{mine.words[w]}"', mine.tree.parents.get(host)
    if lemma in listed("negations"):
        yield Verdict(reason, conflict=host in matching.links)
    elif edge and edge.role == lemma and host != w and {edge.head, host} <= matching.links.keys():
        return  # a preposition, which `roles` compares
    elif lemma in listed("light") or _is_article(matching, w):
        yield Rewording(reason)
    elif (
        lemma in listed("dispensable")
        or _is_pronoun(matching, w)
        or (mine.is_scene and (lemma in listed("circumstances") or _is_common(matching, w)))
    ):
        yield matching.doubt(reason)
    else:
        yield Verdict(reason)


def _is_article(matching: Matching, w: int) -> bool:
    """Tell `some` in `is slicing some meat`, and `one` in `one man`, where the premise has `a`."""
    parse, theirs = matching.sentence.parse, matching.premise.parse
    u = matching.links.get(parse.heads[w])
    if u is None or parse.deps[w] not in ("det", "nummod"):
        return False
    return parse.lemmas[w] == "some" or (parse.lemmas[w] == "one" and bool(theirs.under(u, "det")))


def _is_pronoun(matching: Matching, w: int) -> bool:
    parse = matching.sentence.parse
    return parse.pos[w] == "PRON" and parse.words[w] in listed("anaphors") - listed("participants")


def _is_common(matching: Matching, w: int) -> bool:
    mine = matching.sentence
    frequency = word_frequencies("en").get(mine.parse.lemmas[w], 0)
    return not mine.is_exact(w) and frequency >= RAREST_CHANGED


def _replaced(matching: Matching, w: int, u: int) -> Verdict | Rewording:
    mine, theirs = matching.sentence, matching.premise
    reason = f'it has "{mine.numbers.get(w, mine.words[w])}" for '
    reason += f'"{theirs.numbers.get(u, theirs.words[u])}"'
    first, second = mine.parse.lemmas[w], theirs.parse.lemmas[u]
    meant, there = mine.referents.get(w), theirs.referents.get(u)
    if _is_pronoun(matching, w):
        if meant and there and meant.agrees(there):
            return Rewording(reason)
        gendered = {first, second} <= listed("gendered")
        noun = theirs.parse.pos[u] in ("NOUN", "PROPN", "PRON") and not gendered
        return matching.doubt(reason) if noun else Verdict(reason)
    if contrast(first, second):
        return Verdict(reason, conflict=True)
    if mine.is_exact(w) and first not in listed("indefinites"):
        edge = mine.tree.parents.get(w)
        in_place = edge is None or (matching.states(edge) and edge.head not in matching.replaced)
        alike = theirs.is_exact(u) and (w in mine.numbers) == (u in theirs.numbers)
        return Verdict(reason, conflict=in_place and alike and theirs.parse.pos[u] != "PRON")
    if not (_is_common(matching, w) or first in listed("indefinites")):
        return Verdict(reason)
    plain = not theirs.is_exact(u) and word_frequencies("en").get(second, 0) >= RAREST_CHANGED
    if not (plain or second in listed("indefinites")):
        return matching.doubt(reason)
    # The model takes `operated` to follow from `owned`, so a lone sentence needs a true synonym.
    # An aside such as `Lee, a lawyer` is too small a part of its sentence to follow from the other.
    aside = mine.parse.roots[0] in mine.names or theirs.is_aside(u)
    return Rewording(reason, mutual=not (matching.free or aside))


def _in_tense(matching: Matching, w: int, u: int) -> Iterator[Verdict | Rewording]:
    mine, theirs = matching.sentence.tenses.get(w), matching.premise.tenses.get(u)
    reason = f'"{matching.sentence.words[w]}" has another tense'
    if mine and theirs and mine != theirs:
        yield matching.doubt(reason) if mine.split()[0] == theirs.split()[0] else Verdict(reason)
    elif mine != theirs and matching.sentence.parse.pos[w] == "VERB" and w not in matching.runs:
        yield Rewording(reason)


def _inflected(matching: Matching, w: int, u: int) -> Iterator[Verdict | Rewording]:
    """Compare two words with one stem: their number, their degree, and whether they are one."""
    mine, theirs = matching.sentence, matching.premise
    word, other = mine.words[w], theirs.words[u]
    if spelling(word) == spelling(other) or w in mine.numbers:
        return
    reason, tags = f'it has "{word}" for "{other}"', {mine.parse.tags[w], theirs.parse.tags[u]}
    if tags in ({"NN", "NNS"}, {"NNP", "NNPS"}):
        modifies = "compound" in (mine.parse.deps[w], theirs.parse.deps[u])
        yield Rewording(reason) if modifies else Verdict(reason)
    elif len(tags) > 1 and not tags.isdisjoint(("JJR", "JJS", "RBR", "RBS")):
        yield Verdict(reason)
    elif spelling(mine.parse.lemmas[w]) != spelling(theirs.parse.lemmas[u]):
        yield Verdict(reason) if w in mine.names else Rewording(reason)
