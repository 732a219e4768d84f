"""Who does what to whom, whatever the voice: the roles `subject` and `object`, and prepositions.

In "Ann Lee, who was hired by Acme and Foo", the object of *hired* is *Lee*, and its subjects are
*Acme* and *Foo*. The labels are those of spaCy's English models and of Universal Dependencies.
"""

from collections.abc import Collection

from standoff.patterns.engine.parse import NO_HEAD, Parse

SUBJECTS = {"nsubj", "csubj", "nsubjpass", "csubjpass", "nsubj:pass", "csubj:pass"}
OBJECTS = {"dobj", "obj"}
AUXILIARIES = {"aux"}
PASSIVE_SIGNS = {
    "nsubjpass",
    "csubjpass",
    "auxpass",
    "agent",
    "nsubj:pass",
    "aux:pass",
    "obl:agent",
}
PREPOSITIONS = {"prep", "agent", "dative"}
PREPOSITION_OBJECTS = {"pobj", "pcomp"}
RELATIVE_CLAUSES = {"relcl", "acl:relcl"}
RELATIVE_PRONOUNS = {"who", "whom", "which", "that"}
PAST_PARTICIPLE, PRESENT_PARTICIPLE = "VBN", "VBG"

MAX_CLIMB = 50
"""How many verbs in a row may share a subject. It ends the walk on a parse that has a cycle."""


class Arguments:
    """Finds the arguments of one token at a time. A token is given as its row in the parse."""

    def __init__(self, parse: Parse) -> None:
        self.parse = parse
        self.heads: list[int] = parse.heads.tolist()
        self.labels, self.tags = parse.values("dep"), parse.values("tag")
        self._by_head, self._bounds = parse.child_lists

    def subjects(self, verb: int) -> list[int]:
        """Find who acts: the subject of an active verb, or what follows *by* after a passive."""
        if not self._is_passive(verb):
            return self._referents(self._surface_subjects(verb))
        agents = self._children(verb, {"obl:agent"})
        for by in self._children(verb, {"agent"}):
            agents += self._children(by, PREPOSITION_OBJECTS)
        return self._referents(agents)

    def objects(self, verb: int) -> list[int]:
        """Find what is acted on: the direct object, and the subject of a passive verb."""
        raised = self._surface_subjects(verb) if self._is_passive(verb) else []
        return self._referents(raised + self._children(verb, OBJECTS))

    def after(self, token: int, prepositions: Collection[str]) -> list[int]:
        """Find what some prepositions join to a token: *euros* in "sold it for ten euros"."""
        found = []
        for child in self._children(token):
            if self.labels[child] in PREPOSITIONS:
                if self._word(child) in prepositions:
                    found += self._children(child, PREPOSITION_OBJECTS)
            elif any(self._word(case) in prepositions for case in self._children(child, {"case"})):
                found.append(child)
        return self._referents(found)

    def _is_passive(self, verb: int) -> bool:
        for _ in range(MAX_CLIMB):
            labels = {self.labels[child] for child in self._children(verb)}
            if labels & PASSIVE_SIGNS:
                return True
            if self.tags[verb] != PAST_PARTICIPLE or labels & (SUBJECTS | AUXILIARIES | OBJECTS):
                return False
            if self.labels[verb] != "conj" or self.heads[verb] == NO_HEAD:
                return bool(self.labels[verb] == "acl")  # "a firm founded in 1990"
            verb = self.heads[verb]  # "was arrested and charged"
        return False

    def _surface_subjects(self, verb: int) -> list[int]:
        """Find the grammatical subject, which a verb without its own takes from the one above."""
        for _ in range(MAX_CLIMB):
            own, head = self._children(verb, SUBJECTS), self.heads[verb]
            if own or head == NO_HEAD:
                return own
            label, tag = self.labels[verb], self.tags[verb]
            if label == "acl" and tag in (PAST_PARTICIPLE, PRESENT_PARTICIPLE):
                return [head]  # "a firm selling boats"
            if label == "xcomp" and (controllers := self._children(head, OBJECTS)):
                return controllers  # "asked Bo to leave"
            if label not in ("conj", "xcomp") and (label, tag) != ("advcl", PRESENT_PARTICIPLE):
                break
            verb = head  # "came and left", "agreed to buy", "left, saying nothing"
        return []

    def _referents(self, tokens: list[int]) -> list[int]:
        """Replace *who* and *which* by their noun, and add conjuncts and appositions."""
        found = list(map(self._antecedent, tokens))
        seen = set(found)
        for token in found:  # it grows
            more = self._children(token, {"conj", "appos"})
            head = self.heads[token]
            if self.labels[token] == "appos" and head != NO_HEAD and not self._is_verb(head):
                more.append(head)
            found += [other for other in more if other not in seen]
            seen.update(more)
        return found

    def _antecedent(self, token: int) -> int:
        if self._word(token) not in RELATIVE_PRONOUNS:
            return token
        verb = self.heads[token]
        for _ in range(MAX_CLIMB):
            if verb == NO_HEAD or self.heads[verb] == NO_HEAD:
                break
            if self.labels[verb] in RELATIVE_CLAUSES:
                return self.heads[verb]
            if self.labels[verb] not in ("conj", "xcomp", *PREPOSITIONS):
                break
            verb = self.heads[verb]
        return token

    def _children(self, token: int, labels: Collection[str] | None = None) -> list[int]:
        children = self._by_head[self._bounds[token] : self._bounds[token + 1]]
        return children if labels is None else [c for c in children if self.labels[c] in labels]

    def _is_verb(self, token: int) -> bool:
        return str(self.tags[token]).startswith("VB")

    def _word(self, token: int) -> str:
        return self.parse.text(token).lower()
