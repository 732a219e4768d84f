"""How surely one snippet states what each word of another says.

An aligner sees likeness. This looks for the differences that likeness hides.
"""

from collections.abc import Iterator
from enum import IntEnum

from standoff_concepts.alignments import CERTAIN, Alignment
from standoff_concepts.claims import NEGATED, Claim
from standoff_concepts.matching import Matching
from standoff_concepts.trees import AND, IS, OBJECT, SUBJECT, Edge
from standoff_concepts.wording import contrast, grouped, listed, stem

RELATED = 55
"""The sameness, in percent, from which one word may be a rewording of another."""

COPIED = 0.4
"""When so much of the wording is the same, whatever differs is taken to be meant."""

MOST_REWORDED = 0.34
"""With a greater share of its words in doubt, a snippet is no mere rewording."""

PLAUSIBLE = 0.5
"""Rewording counts only where the aligner gives at least this chance that the word is shared."""


class Difference(IntEnum):
    """How a word differs from its counterpart, from least to most."""

    NONE = 0
    WORDING = 1
    DETAIL = 2
    ADDITION = 3
    CONFLICT = 4


Found = Iterator[tuple[int, Difference]]


def support(claim: Claim, other: Claim, alignment: Alignment) -> dict[int, float]:
    """Give each word of a claim a figure to compare with `caution`.

    It is 1 if the other states the word, in the same role and stance; above a half if the other
    seems to reword it; below a half if some detail may be lost; and 0 if the two conflict.
    """
    found = differences(Matching(claim, other, alignment))
    return {w: _sureness(found[w], alignment.a_shared[w] / CERTAIN) for w in claim.words}


def _sureness(difference: Difference, chance: float) -> float:
    if difference == Difference.NONE:
        return 1.0
    if difference == Difference.WORDING and chance >= PLAUSIBLE:
        return (1 + 0.99 * chance) / 2
    return 0.0 if difference > Difference.DETAIL else 0.99 * chance / 2


def differences(matching: Matching) -> dict[int, Difference]:
    """Return the worst difference in each word of a claim."""
    claim = matching.claim
    found = dict.fromkeys(claim.tree.nodes, Difference.NONE)
    for check in (_words, _stances, _edges, _isolated):
        for w, difference in check(matching):
            found[w] = max(found[w], difference)
    # Two snippets that disagree anywhere are about different things, or give rival accounts.
    apart = Difference.CONFLICT in found.values() or _apart(matching)
    reworded = sum(found[w] > Difference.NONE for w in claim.words) / max(len(claim.words), 1)
    deliberate = matching.copied >= COPIED or reworded > MOST_REWORDED
    for w, difference in found.items():
        if apart or (deliberate and difference):
            found[w] = max(difference, Difference.DETAIL)
    return found


def _apart(matching: Matching) -> bool:
    """Tell whether two snippets stand in different settings, or have different doers or speakers."""
    mine, theirs = matching.claim.setting, matching.other.setting
    if mine.frame != theirs.frame or (
        mine.topic and theirs.topic and not mine.topic & theirs.topic
    ):
        return True
    return any(
        edge.head in matching.same and edge.word not in matching.links and matching.rivals(edge)
        for edge in matching.claim.tree.edges
        if edge.role in (SUBJECT, OBJECT)
    )


def _words(matching: Matching) -> Found:
    claim, other = matching.claim, matching.other
    # If the other has no word to spare, it cannot be saying this in other words.
    spare = set(other.words).difference(matching.same.values())
    unmatched = Difference.DETAIL if spare else Difference.ADDITION
    for w in set(claim.words).difference(matching.same):
        lemma, u = claim.tree.lemmas[w], matching.links.get(w)
        exact = w in claim.details or claim.points(w)
        if u is None:
            light = lemma in listed("light") and not exact
            yield w, Difference.WORDING if light else unmatched
        elif contrast(lemma, other.tree.lemmas[u]):
            yield w, Difference.CONFLICT
        elif exact and (u in other.details or other.points(u)) and _same_place(matching, w):
            alike = (w in claim.numbers) == (u in other.numbers)
            yield w, Difference.CONFLICT if alike else Difference.DETAIL
        elif exact or u in other.details:
            yield w, Difference.DETAIL
        elif claim.parse.pos[w] != other.parse.pos[u] and stem(lemma) == stem(other.tree.lemmas[u]):
            yield w, Difference.WORDING
        else:
            near = matching.sameness[w] >= RELATED or lemma in listed("light")
            yield (
                w,
                Difference.WORDING if near and not _substituted(matching, w) else Difference.DETAIL,
            )


def _same_place(matching: Matching, w: int) -> bool:
    edge = matching.claim.tree.parents.get(w)
    return edge is None or (edge.head in matching.same and matching.states(edge))


def _substituted(matching: Matching, w: int) -> bool:
    """Tell whether a related word has just the same part to play, as `cat` might for `dog`."""
    tree = matching.claim.tree
    own = [edge for edge in tree.edges if w in (edge.head, edge.word) and edge.role != AND]
    return all(map(matching.states, own))


def _stances(matching: Matching) -> Found:
    claim, other = matching.claim, matching.other
    spare = set(other.words).difference(matching.same.values())
    narrowed = {e.head for e in other.tree.edges if e.word in spare and other.narrowed_by(e)}
    for w in claim.words:
        if (u := matching.links.get(w)) is None:
            if claim.stances[w].own:
                yield w, Difference.DETAIL
            continue
        mine, theirs = claim.stances[w], other.stances[u]
        if w in matching.same and (NEGATED in mine.own) != (NEGATED in theirs.own):
            negated = (NEGATED in mine.own + mine.above, NEGATED in theirs.own + theirs.above)
            yield w, Difference.DETAIL if all(negated) else Difference.CONFLICT
        elif mine != theirs or u in narrowed:
            yield w, Difference.DETAIL
        elif w in claim.tenses and claim.tenses[w] != other.tenses.get(u, claim.tenses[w]):
            yield w, Difference.DETAIL


def _edges(matching: Matching) -> Found:
    claim, links = matching.claim, matching.links
    for edge in claim.tree.edges:
        if edge.word in claim.spent:
            continue
        if not matching.states(edge):
            difference = _unstated(matching, edge)
            if claim.tree.parents.get(edge.word) == edge or difference > Difference.WORDING:
                yield edge.word, difference
        elif edge.head not in matching.same:
            yield edge.word, Difference.WORDING
        # A doer and a number belong to one event, so the rest of it must be in the same snippet.
        if edge.role == SUBJECT or edge.word in claim.numbers:
            bound = [e.word for e in claim.tree.edges if e.head == edge.head and e.role == OBJECT]
            bound += claim.numbers if edge.word in claim.numbers else ()
            if any(w not in links for w in bound if w in claim.stances and w not in claim.spent):
                yield edge.word, Difference.DETAIL


def _unstated(matching: Matching, edge: Edge) -> Difference:
    """Judge an edge that the other snippet lacks."""
    links, (head, role, w) = matching.links, edge
    if head not in links or w not in links:
        light = matching.claim.tree.lemmas[head] in listed("light")
        return Difference.WORDING if light or head in links else Difference.DETAIL
    theirs, rivals = matching.roles[links[head], links[w]], matching.rivals(edge)
    if role in (SUBJECT, OBJECT) and theirs & {SUBJECT, OBJECT}:
        return Difference.CONFLICT if head in matching.same and rivals else Difference.DETAIL
    opposed = any((role, other) in grouped("contrasts") for other in theirs)
    if opposed or rivals or role == IS or matching.claim.tree.preposition(w) in listed("pointed"):
        return Difference.DETAIL
    return Difference.WORDING


def _isolated(matching: Matching) -> Found:
    """Doubt a root that the other has only by itself."""
    tree = matching.claim.tree
    for w in tree.nodes:
        below = [edge for edge in tree.edges if edge.head == w]
        if w not in tree.parents and below and not any(map(matching.states, below)):
            yield w, Difference.WORDING
