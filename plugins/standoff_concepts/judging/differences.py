"""Where a sentence says more than a premise, or something else.

Every word of the sentence must be accounted for. What no rule here explains is a difference.
"""

import re
from collections.abc import Iterator

from standoff_concepts.judging.matching import Matching
from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import Rewording, Verdict
from standoff_concepts.wording import contrast, listed, spelling
from standoff_text import word_frequencies

MOST_CHANGED = 0.5
"""The share of a sentence's content words that the premise may lack. Two always may."""

RAREST_CHANGED = 1.5e-6
"""The general frequency below which a word is a technical term, which no other word can replace.

Entailment models take `ampicillin` for `amoxicillin`.
"""

SYMBOL = re.compile(r".[A-Z]|\w[_(=/]|^[-_]+[A-Za-z]")
"""An identifier, option or abbreviation, which must be equal in every letter: `-R`, `max_items`."""


def differences(matching: Matching) -> Iterator[Verdict | Rewording]:
    """Yield each word that is added, replaced or inflected in another way."""
    mine = matching.sentence
    added = sorted(set(range(len(mine.words))).difference(mine.glue, matching.links))
    for w in added:
        yield from _added(matching, w)
    for w, u in matching.replaced.items():
        yield _replaced(matching, w, u)
    for w, u in matching.links.items():
        yield from _written_otherwise(matching, w, u)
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
        yield Rewording(reason, mutual=not matching.free)
    elif (
        lemma in listed("dispensable")
        or _is_pronoun(matching, w)
        or (mine.is_scene and (lemma in listed("circumstances") or _is_common(matching, w)))
    ):
        yield matching.doubt(reason)
    else:
        yield Verdict(reason)


def _is_article(matching: Matching, w: int) -> bool:
    """Tell whether `some` or `one` does the work of an article, as in `is slicing some meat`."""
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
    # The model takes `operated` to follow from `owned`, so it must usually find a true synonym.
    # An aside such as `Lee, a lawyer` is too small a part of its sentence to follow from the other.
    aside = mine.parse.roots[0] in mine.names or theirs.is_aside(u)
    loose = matching.is_scene or (matching.free and mine.parse.pos[w] != "VERB")
    return Rewording(reason, mutual=not (loose or aside))


def _written_otherwise(matching: Matching, w: int, u: int) -> Iterator[Verdict | Rewording]:
    """Compare what matching ignores: quotation marks, capitals, and `the` for `a`."""
    mine, theirs = matching.sentence, matching.premise
    word, other = mine.words[w], theirs.words[u]
    if mine.is_content(w) and (w in mine.quoted) != (u in theirs.quoted):
        yield Verdict(f'only one of the two has "{word}" in quotation marks')
    if word.replace(".", "") != other.replace(".", "") and w not in matching.replaced:
        reason = f'it has "{word}" for "{other}"'
        if SYMBOL.search(word) or SYMBOL.search(other):
            yield Verdict(reason)
        elif word.lower() == other.lower() and (w in mine.names) != (u in theirs.names):
            opens = mine.opens_clause(w) or theirs.opens_clause(u)
            yield from () if opens else [matching.doubt(reason)]  # a contract's `the Software`
    if mine.parse.deps[w] in ("attr", "appos") and not mine.is_scene:
        articles = (_article(side, at) for side, at in ((mine, w), (theirs, u)))
        if tuple(articles) == ("the", "a"):  # `a director` may be one of several
            yield Verdict(f'it has "the {word}" for "a {other}"')


def _article(statement: Statement, noun: int) -> str:
    parse = statement.parse
    found = "".join(parse.words[w] for w in parse.under(noun, "det"))
    return "a" if found == "an" else found


def _in_tense(matching: Matching, w: int, u: int) -> Iterator[Verdict | Rewording]:
    mine, theirs = matching.sentence.tenses.get(w), matching.premise.tenses.get(u)
    reason = f'"{matching.sentence.words[w]}" has another tense'
    if matching.sentence.is_infinitive(w) != matching.premise.is_infinitive(u):
        yield Verdict(reason)
    elif mine and theirs and mine != theirs:
        yield matching.doubt(reason) if mine.split()[0] == theirs.split()[0] else Verdict(reason)
    elif mine != theirs and matching.sentence.parse.pos[w] == "VERB" and w not in matching.runs:
        yield Rewording(reason)


def _inflected(matching: Matching, w: int, u: int) -> Iterator[Verdict | Rewording]:
    """Compare two words with one stem, such as `suspect(s)`, `fast(er)` or `univers(e/ity)`."""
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
