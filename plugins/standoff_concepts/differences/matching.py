"""The words and edges of one claim that another has too."""

from collections import defaultdict
from itertools import pairwise

from standoff_concepts.alignment.records import SYNONYMS, Alignment
from standoff_concepts.differences.claims import Claim
from standoff_concepts.trees import AND, CORE, IS, MODIFIER, OBJECT, Edge
from standoff_concepts.wording import contrast, grouped, listed

NOMINAL = frozenset({OBJECT, MODIFIER, "of"})
"""One role, when a verb is written as a noun: `hunting quail`, `a quail hunt`."""

DATING = frozenset({"on", MODIFIER})
"""One role, for a day: `closed on Monday`, `closed Monday`."""


class Matching:
    """An alignment between content words. `w` is a word of `claim`, and `u` one of `other`."""

    def __init__(self, claim: Claim, other: Claim, alignment: Alignment) -> None:
        self.claim, self.other = claim, other
        links = [k for k in alignment.links if k[0] in claim.stances and k[1] in other.stances]
        links.sort(key=lambda link: link[2])
        self.sameness = {w: sameness for w, _, sameness in links}
        self.same = {w: u for w, u, sameness in links if self._same(w, u, sameness)}
        # Aligners favour word order, and so may miss a word that has only moved.
        free = {other.spelt(u): u for u in other.words if u not in self.same.values()}
        for w in claim.words:
            if (
                w not in self.same
                and (u := free.pop(claim.spelt(w), -1)) >= 0
                and self._same(w, u, 0)
            ):
                self.same[w] = u
        self.links = {w: u for w, u, _ in links} | self.same
        self.roles: dict[tuple[int, int], set[str]] = defaultdict(set)
        self.fillers: dict[tuple[int, str], set[int]] = defaultdict(set)
        for head, role, u in other.tree.edges:
            self.roles[head, u].add(role)
            self.fillers[head, role].add(u)
        self.spare = set(other.words).difference(self.same.values())
        """The other's words that stand for none of the claim's."""
        self.narrowed = {
            e.head for e in other.tree.edges if e.word in self.spare and other.depends_on(e)
        }
        """The other's words that may not hold without a spare word."""

    @property
    def copied(self) -> float:
        """The share of the claim's pairs of neighbouring words that the other has too."""
        mine, theirs = (set(pairwise(side.lowered)) for side in (self.claim, self.other))
        return len(mine & theirs) / max(len(mine), 1)

    def states(self, edge: Edge) -> bool:
        """Tell whether the other relates the counterparts of an edge's words in the same way."""
        head, role, w = edge
        if head not in self.links or w not in self.links:
            return False
        h, u = self.links[head], self.links[w]
        verbatim = self.claim.between(head, w) == self.other.between(h, u) and (head < w) == (h < u)
        if verbatim and role not in CORE and not self.rivals(edge):
            return True  # the same wording, wherever the parser attached it
        if role in (IS, AND) and role in self.roles[u, h]:
            return True
        if role == AND:  # what counts is the role that the conjuncts share
            shared = [e for e in self.claim.tree.edges if e.word == w and e.role != AND]
            together = any({h, u} <= fillers for fillers in self.fillers.values())
            return AND in self.roles[h, u] or together or any(map(self.states, shared))
        titled = role == IS and head in self.claim.tree.names and MODIFIER in self.roles[h, u]
        if titled or (role == MODIFIER and IS in self.roles[h, u]):
            return True
        dated = role in DATING and self.claim.tree.lemmas[w] in listed("calendar")
        if dated and self.roles[h, u] & DATING and self.claim.parse.pos[head] == "VERB":
            return True
        nominal = {self.claim.parse.pos[head], self.other.parse.pos[h]} != {"VERB"}
        return any(
            role == theirs
            or (role, theirs) in grouped("roles")
            or (nominal and {role, theirs} <= NOMINAL)
            for theirs in self.roles[h, u]
        )

    def rivals(self, edge: Edge) -> set[int]:
        """Return the other's words that fill an edge's place, and stand for none of its fillers."""
        fellows = (e.word for e in self.claim.tree.edges if e[:2] == edge[:2])
        theirs = self.fillers[self.links[edge.head], edge.role]
        return theirs.difference(map(self.links.get, fellows), self.other.spent)

    def _same(self, w: int, u: int, sameness: int) -> bool:
        claim, other = self.claim, self.other
        mine, theirs = claim.referents.get(w), other.referents.get(u)
        if mine and theirs and not mine.agrees(theirs):
            return False
        if claim.points(w) and (theirs is None or claim.parse.pos[w] == "PRON"):
            return theirs is not None
        if w in claim.details or u in other.details:
            return claim.spelt(w) == other.spelt(u)
        if claim.lowered[w] == other.lowered[u]:
            return True
        first, second = claim.tree.lemmas[w], other.tree.lemmas[u]
        tags = claim.parse.tags[w], other.parse.tags[u]  # number and degree count, voice does not
        inflected = tags[0] == tags[1] or all(tag.startswith("VB") for tag in tags)
        return sameness >= SYNONYMS and inflected and not contrast(first, second)
