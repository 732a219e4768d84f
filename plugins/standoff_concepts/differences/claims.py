"""What a snippet commits itself to, and so what another must match for it to be dropped."""

from collections.abc import Iterator

from standoff_concepts.differences import details
from standoff_concepts.differences.settings import Setting
from standoff_concepts.differences.stances import CONDITIONAL, NEGATED, UNIVERSAL, stances
from standoff_concepts.snippets import Snippet
from standoff_concepts.trees import AND, CLAUSE, CORE, IS, Edge
from standoff_concepts.wording import listed, spelling
from standoff_text import Parse

DETERMINING = frozenset({"det", "poss", "nummod"})


class Claim:
    """One parsed snippet in its setting."""

    def __init__(self, snippet: Snippet, setting: Setting) -> None:
        assert snippet.parse is not None
        self.setting, self.tree = setting, snippet.tree
        self.parse: Parse = snippet.parse
        self.lowered = [word.lower() for word in snippet.words]
        self.referents = dict(setting.referents)
        self.numbers = dict(details.numbers(snippet.words, self.parse, setting.date))
        self.details = dict(details.names(snippet)) | self.numbers
        self.spent = {w for w, text in enumerate(self.lowered) if text in listed("idle")}
        """The words that need no match of their own."""
        self.spent.update(details.bounds(snippet.words, self.parse))
        self.words = [word for word in self.tree.nodes if word not in self.spent]
        self.stances = stances(self.parse, self.tree, self.spent)
        self.past = dict(self._tenses())
        """For each predicate with a finite verb, whether it lies in the past."""

    def spelt(self, word: int) -> str:
        """Return a word in the form in which details are compared."""
        return self.details.get(word) or spelling(self.lowered[word])

    def points(self, word: int) -> bool:
        """Tell whether a word means nothing without its referent, like `she` or `this plan`."""
        referent = self.referents.get(word)
        return referent is not None and (self.parse.pos[word] == "PRON" or not referent.named)

    def between(self, first: int, second: int) -> list[str]:
        """Return the words from one to another."""
        return self.lowered[min(first, second) : max(first, second) + 1]

    def depends_on(self, edge: Edge) -> bool:
        """Tell whether the claim may cease to be true if the dependent of an edge is left out."""
        if edge.role == AND or self.spelt(edge.word) in listed("honorifics"):
            return False
        if self.stances[edge.head].has(NEGATED, CONDITIONAL, UNIVERSAL):  # no *diesel* cars
            return True
        predicate = self.parse.pos[edge.head] in ("VERB", "AUX", "ADJ")
        return self._shapes_predicate(edge) if predicate else self._shapes_noun(edge)

    def _shapes_predicate(self, edge: Edge) -> bool:
        head, role, word = edge
        if role == CLAUSE or self.parse.deps[word] in ("dobj", "oprd", "acomp"):  # lost *his keys*
            return True
        fronted = word < head and self.tree.preposition(word) and word not in self.details
        if fronted or self.parse.tags[word] in ("RBR", "JJR"):  # *in the novel*, Bo died
            return True
        habit = self.past.get(head) is False and self.parse.tags[head] != "VBG"
        rule = self.stances[head].has(*listed("modals"))
        return role not in CORE and (habit or rule)  # it shuts *on Sundays*

    def _shapes_noun(self, edge: Edge) -> bool:
        lemmas, pos, tags, deps, heads = (
            self.parse.lemmas,
            self.parse.pos,
            self.parse.tags,
            self.parse.deps,
            self.parse.parents,
        )
        head, role, word = edge
        if pos[head] == "NUM" or (deps[word] == "compound" and word == head - 1):  # *New* York
            return True
        below = [w for w, above in enumerate(heads) if above == head]
        if role != IS and any(tags[w] == "JJS" or lemmas[w] in listed("ranks") for w in below):
            return True  # the tallest tower *in Oslo*
        subject = deps[head] in ("nsubj", "nsubjpass") and tags[head] == "NNS"
        generic = subject and DETERMINING.isdisjoint(deps[w] for w in below)
        return generic and not self.past.get(self.tree.hosts[heads[head]])  # *cheap* drugs are safe

    def _tenses(self) -> Iterator[tuple[int, bool]]:
        lemmas, tags, deps = self.parse.lemmas, self.parse.tags, self.parse.deps
        for word, tag in enumerate(tags):
            if tag in ("VBD", "VBZ", "VBP"):
                perfect = lemmas[word] == "have" and deps[word] == "aux"
                yield self.tree.hosts[word], tag == "VBD" or perfect
