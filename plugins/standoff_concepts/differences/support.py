"""How surely one snippet states what each word of another says.

An aligner sees likeness. This looks for the differences that likeness hides.
"""

from collections.abc import Iterator
from enum import IntEnum

from standoff_concepts.alignment.records import CERTAIN, Alignment
from standoff_concepts.differences.claims import Claim
from standoff_concepts.differences.matching import Matching
from standoff_concepts.differences.stances import NEGATED
from standoff_concepts.trees import AND, IS, MODIFIER, OBJECT, SUBJECT, Edge
from standoff_concepts.wording import contrast, listed
from standoff_text import stem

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
    """It seems to be put another way."""
    DETAIL = 2
    """Something about it may stand nowhere in the other snippet."""
    ADDITION = 3
    CONFLICT = 4


NONE, WORDING, DETAIL, ADDITION, CONFLICT = Difference


def support(claim: Claim, other: Claim, alignment: Alignment) -> dict[int, float]:
    """Give each word of a claim a figure to compare with `caution`.

    It is 1 if the other states the word, in the same role and stance; above a half if the other
    seems to reword it; below a half if some detail may be lost; and 0 if the two conflict.
    """
    found = differences(Matching(claim, other, alignment))
    return {w: _sureness(found[w], alignment.a_shared[w] / CERTAIN) for w in claim.words}


def _sureness(difference: Difference, chance: float) -> float:
    if difference == NONE:
        return 1.0
    if difference == WORDING and chance >= PLAUSIBLE:
        return (1 + 0.99 * chance) / 2
    return 0.0 if difference > DETAIL else 0.99 * chance / 2


def differences(matching: Matching) -> dict[int, Difference]:
    """Return the worst difference in each word of a claim."""
    claim = matching.claim
    found = dict.fromkeys(claim.tree.nodes, NONE)
    for w in claim.words:
        found[w] = max(_in_word(matching, w), _in_stance(matching, w))
    for w, difference in _in_edges(matching):
        found[w] = max(found[w], difference)
    reworded = sum(found[w] > NONE for w in claim.words) / max(len(claim.words), 1)
    deliberate = matching.copied >= COPIED or reworded > MOST_REWORDED
    # Two snippets that disagree anywhere are about different things, or give rival accounts.
    apart = CONFLICT in found.values() or _apart(matching)
    for w in reversed(claim.tree.nodes):
        # That some teacher is young does not show that the one who was hurt is. A name is unique.
        edge = claim.tree.parents.get(w)
        adrift = edge and edge.head not in claim.tree.names and found[edge.head] >= DETAIL
        if apart or adrift or (deliberate and found[w]):
            found[w] = max(found[w], DETAIL)
    return found


def _apart(matching: Matching) -> bool:
    """Tell whether two snippets stand in different settings, or have different participants."""
    mine, theirs = matching.claim.setting, matching.other.setting
    strangers = mine.topic and theirs.topic and mine.topic.isdisjoint(theirs.topic)
    return bool(strangers or mine.frame != theirs.frame) or any(
        edge.head in matching.same and edge.word not in matching.same and matching.rivals(edge)
        for edge in matching.claim.tree.edges
        if edge.role in (SUBJECT, OBJECT)
    )


def _in_word(matching: Matching, w: int) -> Difference:
    if w in matching.same:
        return NONE
    claim, other, u = matching.claim, matching.other, matching.links.get(w)
    lemma, exact = claim.tree.lemmas[w], w in claim.details or claim.points(w)
    light = lemma in listed("light") and not exact
    if u is None:  # with no word to spare, the other cannot be saying this in other words
        return WORDING if light else DETAIL if matching.spare else ADDITION
    if contrast(lemma, other.tree.lemmas[u]):
        return CONFLICT
    if exact or u in other.details:
        edge = claim.tree.parents.get(w)
        in_place = edge is None or (edge.head in matching.same and matching.states(edge))
        rival = (u in other.details or other.points(u)) and exact and in_place
        return CONFLICT if rival and (w in claim.numbers) == (u in other.numbers) else DETAIL
    if claim.parse.pos[w] != other.parse.pos[u] and stem(lemma) == stem(other.tree.lemmas[u]):
        return WORDING
    # A related word with just the same part to play is another thing: a cat for a dog.
    own = (edge for edge in claim.tree.edges if w in (edge.head, edge.word) and edge.role != AND)
    related = light or matching.sameness[w] >= RELATED
    return WORDING if related and not all(map(matching.states, own)) else DETAIL


def _in_stance(matching: Matching, w: int) -> Difference:
    claim, other, u = matching.claim, matching.other, matching.links.get(w)
    if u is None:
        return DETAIL if claim.stances[w].own else NONE
    mine, theirs = claim.stances[w], other.stances[u]
    negated = NEGATED in mine.own + theirs.own
    if w in matching.same and negated and mine.has(NEGATED) != theirs.has(NEGATED):
        return CONFLICT
    other_tense = w in claim.past and u in other.past and claim.past[w] != other.past[u]
    return DETAIL if mine != theirs or other_tense or u in matching.narrowed else NONE


def _in_edges(matching: Matching) -> Iterator[tuple[int, Difference]]:
    claim = matching.claim
    edges = [edge for edge in claim.tree.edges if edge.word not in claim.spent]
    stated = set(filter(matching.states, edges))
    for edge in edges:
        head, role, w = edge
        if edge not in stated:
            difference = _unstated(matching, edge)
            if claim.tree.parents.get(w) == edge or difference > WORDING:
                yield w, difference
        elif head not in matching.same:
            yield w, WORDING
        if role == MODIFIER and {head, w} <= claim.tree.names and w not in matching.same:
            yield head, DETAIL  # Sudan is not *South* Sudan, whatever else mentions that
        # The other speaks of the same event only if it has a participant in common.
        participants = {e for e in edges if e.head == head and e.role in (SUBJECT, OBJECT)}
        if participants and stated.isdisjoint(participants):
            yield head, DETAIL
        # A doer goes with what it was done to, and a number with the other numbers.
        companions = [e.word for e in participants if role == SUBJECT]
        companions += [n for n in claim.words if n in claim.numbers and w in claim.numbers]
        if any(companion not in matching.links for companion in companions):
            yield w, DETAIL


def _unstated(matching: Matching, edge: Edge) -> Difference:
    """Judge an edge that the other snippet lacks."""
    links, (head, role, w) = matching.links, edge
    if head not in links or w not in links:
        light = matching.claim.tree.lemmas[head] in listed("light")
        return WORDING if light or head in links else DETAIL
    theirs, rivals = matching.roles[links[head], links[w]], matching.rivals(edge)
    if role in (SUBJECT, OBJECT) and theirs & {SUBJECT, OBJECT}:
        return CONFLICT if head in matching.same and rivals else DETAIL
    pointed = matching.claim.tree.preposition(w) in listed("pointed")
    return DETAIL if theirs or rivals or pointed or role == IS else WORDING
