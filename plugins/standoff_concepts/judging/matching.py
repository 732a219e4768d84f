"""Which word of a premise stands for each word of a sentence."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property

from standoff_concepts.judging.statements import Statement
from standoff_concepts.judging.verdict import Rewording, Verdict
from standoff_concepts.trees import AND, CORE, IS, MODIFIER, OBJECT, Edge
from standoff_concepts.wording import grouped, listed

NOMINAL = frozenset({OBJECT, MODIFIER, "of"})
"""One role, when a verb is written as a noun: `hunting quail`, `a quail hunt`."""

DATING = frozenset({"on", MODIFIER})
"""One role, for a day: `closed on Monday`, `closed Monday`."""


class Matching:
    """Links between words. Throughout, `w` is a word of `sentence` and `u` one of `premise`.

    Runs of the same words are linked first, then words that have moved, and last the words that
    stand in one another's place, which are `replaced`.
    """

    def __init__(self, premise: Statement, sentence: Statement, retold: bool = False) -> None:
        self.premise, self.sentence = premise, sentence
        self.is_scene = premise.is_scene and sentence.is_scene
        """Whether both briefly describe an action under way, as the caption of a picture does."""
        self.free = retold or self.is_scene
        """Whether the two tell of one event, so that the model may judge a freer rewording."""
        self.links: dict[int, int] = {}
        self.runs: dict[int, int] = {}
        """For each word in a run that both have, the number of the run."""
        self._link_runs()
        self._link_moved(content=True)
        self.replaced = dict(self._link_replaced())
        self._link_moved(content=False)

    @cached_property
    def back(self) -> dict[int, int]:
        """The links, from the premise's side."""
        return {u: w for w, u in self.links.items()}

    @cached_property
    def in_order(self) -> bool:
        """Whether the linked content words come in the same order in both."""
        places = [self.links[w] for w in sorted(self.sentence.tree.nodes) if w in self.links]
        return places == sorted(places)

    @property
    def is_copy(self) -> bool:
        """Whether the two have the same words in the same order, but for spelling and glue."""
        whole = self.premise.glue.union(self.back) >= set(range(len(self.premise.words)))
        return whole and self.in_order

    @cached_property
    def roles(self) -> dict[tuple[int, int], set[str]]:
        """The roles in the premise, by head and dependant."""
        roles = defaultdict(set)
        for head, role, u in self.premise.tree.edges:
            roles[head, u].add(role)
        return roles

    def doubt(self, reason: str) -> Verdict | Rewording:
        """Leave a change of wording to the model if both tell of one event, and else refuse it."""
        return Rewording(reason) if self.free else Verdict(reason)

    def omission(self, reason: str, head: int | None = None) -> Verdict | Rewording:
        """Judge a phrase that only the premise has, and that may limit what it claims.

        The model is seldom asked, as it takes `it is safe` to follow from `it is safe for cars`.
        It is asked in a scene, and if the phrase's `head` is one thing that two reports of a story
        both speak of: `the (stricken) area`.
        """
        is_one_thing = head is not None and self.premise.parse.tags[head] in ("NN", "NNP")
        is_safe = self.is_scene or (self.free and is_one_thing)
        return Rewording(reason) if is_safe else Verdict(reason)

    def states(self, edge: Edge) -> bool:
        """Tell whether the premise relates the counterparts of an edge's words in the same way."""
        head, role, w = edge
        if head not in self.links or w not in self.links:
            return False
        h, u, mine = self.links[head], self.links[w], self.sentence
        # `Bo is the mayor` can be turned round, and `cats are animals` cannot.
        symmetric = role == AND or (role == IS and not mine.names.isdisjoint((head, w)))
        if symmetric and role in self.roles[u, h]:
            return True
        if role == AND:  # what counts is the role that the conjuncts share
            shared = [e for e in mine.tree.edges if e.word == w and e.role != AND]
            return AND in self.roles[h, u] or any(map(self.states, shared))
        titled = role == IS and head in mine.tree.names and MODIFIER in self.roles[h, u]
        if titled or (role == MODIFIER and IS in self.roles[h, u]):
            return True
        if role in DATING and mine.parse.lemmas[w] in listed("calendar"):
            return bool(self.roles[h, u] & DATING)
        nominal = {mine.parse.pos[head], self.premise.parse.pos[h]} != {"VERB"}
        return any(
            role == theirs
            or (role, theirs) in grouped("roles")
            or (nominal and {role, theirs} <= NOMINAL)
            for theirs in self.roles[h, u]
        )

    def rivals(self, edge: Edge) -> set[int]:
        """Return the premise's words that fill an edge's place and stand for none of its own."""
        place = self.links[edge.head], edge.role
        theirs = {e.word for e in self.premise.tree.edges if e[:2] == place}
        fellows = (e.word for e in self.sentence.tree.edges if e[:2] == edge[:2])
        return theirs.difference(map(self.links.get, fellows), self.premise.glue)

    def _link_runs(self) -> None:
        """Link the longest runs of equal words, wherever they stand."""
        mine, theirs = (
            [w for w in range(len(side.words)) if w not in side.marks]
            for side in (self.sentence, self.premise)
        )
        left: list[object] = [self.sentence.forms[w] for w in mine]
        right: list[object] = [self.premise.forms[u] for u in theirs]
        while True:
            i, j, size = SequenceMatcher(None, left, right, autojunk=False).find_longest_match()
            if size < 2:
                return
            pairs = list(zip(mine[i : i + size], theirs[j : j + size], strict=True))
            if any(self.sentence.is_content(w) for w, _ in pairs):
                self.links.update(pairs)
                self.runs.update((w, i) for w, _ in pairs)
                right[j : j + size] = [None] * size
            left[i : i + size] = [0] * size

    def _link_moved(self, content: bool) -> None:
        """Link equal words. A function word must serve the counterpart of the word it served."""
        mine, theirs = self.sentence, self.premise
        free = defaultdict(list)
        for u in self._free_in_premise():
            free[theirs.forms[u]].append(u)
        for w in reversed(range(len(mine.words))):
            if w in self.links or w in mine.marks or mine.is_content(w) != content:
                continue
            found = free[mine.forms[w]]
            if not content:
                host = self.links.get(mine.tree.hosts[w])
                found = [u for u in found if host in (theirs.tree.hosts[u], theirs.parse.heads[u])]
            if found:
                self.links[w] = max(found, key=lambda u: (self._shared_edges(w, u), u))
                free[mine.forms[w]].remove(self.links[w])

    def _link_replaced(self) -> Iterator[tuple[int, int]]:
        """Link each remaining content word to the one with most neighbours and roles in common."""
        mine, theirs = self.sentence, self.premise
        for w in reversed(mine.tree.nodes):
            if w in self.links or w in mine.glue:
                continue
            scores = {
                u: 2 * self._shared_edges(w, u) + self._shared_neighbours(w, u)
                for u in self._free_in_premise()
                if theirs.is_content(u)
            }
            if any(scores.values()):
                self.links[w] = max(scores, key=scores.__getitem__)
                yield w, self.links[w]

    def _shared_edges(self, w: int, u: int) -> int:
        count = 0
        for head, role, word in self.sentence.tree.edges:
            if w in (head, word):
                pair = (u, self.links.get(word)) if head == w else (self.links.get(head), u)
                theirs = self.roles.get(pair, ())  # type: ignore[arg-type]
                count += (role in theirs) * (1 + (role in CORE))
        return count

    def _shared_neighbours(self, w: int, u: int) -> int:
        return sum(self.links.get(w + step) == u + step for step in (-1, 1))

    def _free_in_premise(self) -> list[int]:
        taken = self.premise.marks.union(self.links.values())
        return [u for u in range(len(self.premise.words)) if u not in taken]
