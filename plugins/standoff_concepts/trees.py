"""Dependency trees reduced to content words and shallow semantic roles.

`Cheney shot Whittington, a lawyer` and `Whittington, who is a lawyer, was shot by Cheney` give the
same edges: voice, apposition, copulas and relative pronouns leave no trace.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from standoff_text import RELATIVE_PRONOUNS, Parse

SUBJECT, OBJECT, IS, MODIFIER, CLAUSE, AND = "subject", "object", "is", "modifier", "clause", "and"
CORE = frozenset({SUBJECT, OBJECT, IS})
ROLES = {
    **dict.fromkeys(("nsubj", "csubj", "agent"), SUBJECT),
    **dict.fromkeys(("dobj", "nsubjpass", "csubjpass"), OBJECT),
    **dict.fromkeys(("appos", "attr", "acomp"), IS),
    **dict.fromkeys(("ccomp", "xcomp"), CLAUSE),
    "dative": "to",
    "poss": "of",
    "conj": AND,
}
"""Any other dependent is a modifier, or takes its preposition or conjunction as its role."""

CONTENT = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "PRON", "X", "SYM", "INTJ"})
GRAMMAR = frozenset({"aux", "auxpass", "expl", "neg", "det", "mark", "cc", "prep", "agent", "case"})
PREPOSITIONS = frozenset({"prep", "agent", "dative"})


class Edge(NamedTuple):
    """One basic fact: `word` plays `role` for `head`."""

    head: int
    role: str
    word: int


@dataclass(frozen=True)
class Tree:
    """The content words of a snippet, each under one parent, and all edges between them."""

    lemmas: Sequence[str]
    nodes: list[int]
    """Children come before their parents."""
    parents: dict[int, Edge]
    edges: list[Edge]
    """The parents, and the arguments that a verb shares with another or has through `who`."""
    hosts: list[int]
    """For each word, the content word that it serves: itself, if it is one; -1 if none."""
    names: frozenset[int] = frozenset()

    @cached_property
    def arguments(self) -> frozenset[int]:
        """The words that are a subject or an object, or of which something is said to be so."""
        heads = {e.head if e.role == IS else e.word for e in self.edges if e.role in CORE}
        parts = {e.word for e in self.edges if e.head in heads and {e.head, e.word} <= self.names}
        return frozenset(heads | parts)

    def preposition(self, word: int) -> str | None:
        """Return the preposition or conjunction by which a word hangs, if there is one."""
        edge = self.parents.get(word)
        return None if edge is None or edge.role in {*CORE, MODIFIER, CLAUSE, AND} else edge.role


def flat_tree(words: Sequence[str]) -> Tree:
    """Return the tree of words that no parser has seen."""
    hosts = [i if any(map(str.isalnum, word)) else -1 for i, word in enumerate(words)]
    return Tree([word.lower() for word in words], [i for i in hosts if i >= 0], {}, [], hosts)


def tree_of(parse: Parse) -> Tree:
    """Reduce a parse in the labels of spaCy's English models."""
    return _Reduction(parse).tree()


class _Reduction:
    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.children, self.order = parse.children, list(parse.roots)
        for word in self.order:  # grows as it is read, so heads come before their dependents
            self.order += self.children[word]
        self.content = {word for word in self.order if self._is_content(word)}
        self.stand_ins: dict[int, int] = {}
        """The node that takes the dependents of a copula or of a relative pronoun."""
        self.parents: dict[int, Edge] = {}
        self.shared: list[Edge] = []

    def tree(self) -> Tree:
        for word in self.order:
            self._see_through(word)
        for word in self.order:
            if word in self.content and word not in self.parents and (edge := self._edge(word)):
                self.parents[word] = edge
        edges = [*self.parents.values(), *self.shared]
        for word in self.order:
            if word in self.content:
                edges += list(self._implied(word, edges))
        nodes = sorted(self.content, key=lambda word: (-self._depth(word), word))
        hosts = [self._host(word) for word in range(len(self.children))]
        names = frozenset(word for word in nodes if self.parse.pos[word] == "PROPN")
        return Tree(self.parse.lemmas, nodes, self.parents, edges, hosts, names)

    def _is_content(self, word: int) -> bool:
        lemmas, pos, deps = self.parse.lemmas, self.parse.pos, self.parse.deps
        copula = lemmas[word] == "be" and deps[word] not in GRAMMAR
        return copula or (pos[word] in CONTENT and deps[word] not in GRAMMAR)

    def _stays(self, word: int) -> bool:
        """Tell whether a word is a node that no later step will take out of the tree."""
        lemmas, tags = self.parse.lemmas, self.parse.tags
        return word in self.content and lemmas[word] != "be" and tags[word] not in RELATIVE_PRONOUNS

    def _child(self, word: int, *deps: str) -> int | None:
        return next(iter(self.parse.under(word, *deps)), None)

    def _see_through(self, word: int) -> None:
        """Take a relative pronoun or a copula out of the tree."""
        parse = self.parse
        lemmas, tags, deps, heads = parse.lemmas, parse.tags, parse.deps, parse.parents
        if deps[word] == "relcl" and self._stays(heads[word]):
            for child in self.children[word]:
                if tags[child] in RELATIVE_PRONOUNS and child in self.content:
                    self.content.remove(child)
                    self.stand_ins[child] = heads[word]
                    if self._stays(word):
                        self.shared.append(Edge(word, self._role(child), heads[word]))
        if lemmas[word] != "be" or word not in self.content:
            return
        subject, said = self._child(word, "nsubj"), self._child(word, "attr", "acomp")
        if subject is None or said is None or not self._stays(said):
            return
        described = self.stand_ins.get(subject, subject)
        if self._stays(described) and described != said:
            if described == subject and (edge := self._edge(word)):
                self.parents[subject] = edge._replace(word=subject)
            self.content.remove(word)
            self.stand_ins[word] = said
            self.parents[said] = Edge(described, IS, said)

    def _role(self, word: int) -> str:
        lemmas, deps, heads = self.parse.lemmas, self.parse.deps, self.parse.parents
        head = heads[word]
        if head >= 0 and head not in self.content and deps[head] in PREPOSITIONS:
            return SUBJECT if deps[head] == "agent" else lemmas[head]
        mark = self._child(word, "mark")
        if deps[word] == "advcl" and mark is not None:
            return lemmas[mark]
        return ROLES.get(deps[word], MODIFIER)

    def _edge(self, word: int) -> Edge | None:
        head = self.parse.parents[word]
        while head >= 0 and head not in self.content and head not in self.stand_ins:
            head = self.parse.parents[head]
        head = above = self.stand_ins.get(head, head)
        while above != word and above in self.parents:
            above = self.parents[above].head
        return None if head < 0 or above == word else Edge(head, self._role(word), word)

    def _implied(self, word: int, edges: list[Edge]) -> Iterator[Edge]:
        """Yield the roles that a conjunct, a participle or a verb with no subject leaves unsaid."""
        pos, tags, deps = self.parse.pos, self.parse.tags, self.parse.deps
        if (parent := self.parents.get(word)) is None:
            return
        if parent.role == AND:
            yield from (e._replace(word=word) for e in edges if e.word == parent.head)
        if pos[word] != "VERB" or self._child(word, "nsubj", "nsubjpass") is not None:
            return
        perfect = deps[word] == "conj" and self._child(parent.head, "auxpass") is None
        passive = self._child(word, "auxpass") is not None or (tags[word] == "VBN" and not perfect)
        role = OBJECT if passive else SUBJECT
        if deps[word] == "acl":
            yield Edge(word, role, parent.head)
        elif deps[word] in ("conj", "xcomp", "advcl"):
            doer = self._child(parent.head, "nsubj", "nsubjpass")
            if doer is not None and self.stand_ins.get(doer, doer) in self.content:
                yield Edge(word, role, self.stand_ins.get(doer, doer))

    def _depth(self, word: int) -> int:
        depth = 0
        while word in self.parents:
            word, depth = self.parents[word].head, depth + 1
        return depth

    def _host(self, word: int) -> int:
        if word not in self.content and self.parse.deps[word] in PREPOSITIONS:
            inner = self._child(word, "pobj", "pcomp")
            word = word if inner is None else inner
        while word >= 0 and word not in self.content and word not in self.stand_ins:
            word = self.parse.parents[word]
        return self.stand_ins.get(word, word)
