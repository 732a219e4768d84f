"""What a snippet commits itself to: its exact details, and the stance that it takes to each word."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from standoff_concepts.settings import Setting
from standoff_concepts.snippets import Snippet
from standoff_concepts.trees import AND, CLAUSE, CORE, IS, Edge, Parse
from standoff_concepts.wording import bound, listed, spelling, stem

PUNCTUATION = re.compile(r"[-–—.,;:!'\"`‘’“”()\[\]…•*_]+")
DETERMINING = frozenset({"det", "poss", "nummod"})
NEGATED, CONDITIONAL, UNIVERSAL = "not", "if", "all"
SCOPES = {"negations": NEGATED, "conditions": CONDITIONAL, "universals": UNIVERSAL}


class Stance(NamedTuple):
    """The negation, modality, conditions and speakers on a word itself, and on those above it."""

    own: tuple[str, ...] = ()
    above: tuple[str, ...] = ()


class Claim:
    """The words of one parsed snippet that another must match for it to be dropped."""

    def __init__(self, snippet: Snippet, setting: Setting) -> None:
        assert snippet.parse is not None
        self.snippet, self.setting, self.tree = snippet, setting, snippet.tree
        self.parse: Parse = snippet.parse
        self.lowered = [word.lower() for word in snippet.words]
        self.referents = dict(setting.referents)
        self.marks: dict[int, list[str]] = defaultdict(list)
        self.spent: set[int] = set()
        """Words that are accounted for as marks on others, or that carry nothing."""
        self.numbers = dict(self._numbers())
        self.details = dict(self._names()) | self.numbers
        """The names, numbers, units and dates, each in a standard spelling."""
        self.tenses = dict(self._tenses())
        for word in range(len(snippet.words)):
            self._mark_word(word)
        for edge in self.tree.parents.values():
            self._mark_embedding(edge)
        self.stances = self._stances()
        self.words = [word for word in self.tree.nodes if word not in self.spent]

    def spelt(self, word: int) -> str:
        """Return a word in the form in which details are compared."""
        return self.details.get(word) or spelling(self.snippet.words[word])

    def points(self, word: int) -> bool:
        """Tell whether a word means nothing without its referent, like `she` or `this plan`."""
        referent = self.referents.get(word)
        return referent is not None and (self.parse.pos[word] == "PRON" or not referent.named)

    def narrowed_by(self, edge: Edge) -> bool:
        """Tell whether an edge makes the claim say less, so that it does not hold without it.

        `No diesel cars came`, `Cheap drugs are safe` and `The shop shuts on Sundays` are such.
        """
        (_, pos, tags, deps, heads), (head, role, _) = self.parse, edge
        marks = {*self.stances[head].own, *self.stances[head].above}
        if role == AND or not marks.isdisjoint(SCOPES.values()):
            return role != AND
        if pos[head] in ("VERB", "ADJ") and role not in CORE:
            habit = self.tenses.get(head) is False and tags[head] != "VBG"
            return habit or not marks.isdisjoint(listed("modals"))
        bare = not any(h == head and d in DETERMINING for h, d in zip(heads, deps, strict=True))
        subject = deps[head] in ("nsubj", "nsubjpass") and tags[head] == "NNS"
        return subject and bare and not self.tenses.get(self.tree.hosts[heads[head]])

    def between(self, first: int, second: int) -> list[str]:
        """Return the words from one to another."""
        return self.lowered[min(first, second) : max(first, second) + 1]

    def _numbers(self) -> Iterator[tuple[int, str]]:
        words, (lemmas, pos, _, deps, heads) = self.snippet.words, self.parse
        for word, text in enumerate(words):
            lemma = lemmas[word]
            if any(map(str.isdigit, text)) or pos[word] == "NUM" or lemma in listed("quantities"):
                if found := bound(words, word):
                    self.spent.update(found[1])
                value = spelling(text if pos[word] == "NUM" else lemma)
                yield word, f"{found[0]} {value}" if found else value
                if deps[word] == "nummod" and word < heads[word] and len(words[heads[word]]) < 4:
                    yield heads[word], spelling(lemmas[heads[word]])  # a unit, such as mg
            elif lemma in listed("deictic") or (
                lemma in listed("periods") and word and lemmas[word - 1] == "this"
            ):
                yield word, f"{lemma} {self.setting.date}"
            elif lemma in listed("calendar") or pos[word] == "SYM":
                yield word, spelling(lemma)

    def _names(self) -> Iterator[tuple[int, str]]:
        for word in self.tree.nodes:
            text = self.snippet.words[word]
            inside = word > 0 and self.snippet.words[word - 1][-1].isalnum()
            if word in self.tree.names or (text != "I" and text[0].isupper() and inside):
                yield word, spelling(text)

    def _tenses(self) -> Iterator[tuple[int, bool]]:
        """Tell, for each predicate with a finite verb, whether it lies in the past."""
        lemmas, _, tags, deps, _ = self.parse
        for word, tag in enumerate(tags):
            if tag in ("VBD", "VBZ", "VBP"):
                perfect = lemmas[word] == "have" and deps[word] == "aux"
                yield self.tree.hosts[word], tag == "VBD" or perfect

    def _mark_word(self, word: int) -> None:
        lemma, host = spelling(self.parse.lemmas[word]), self.tree.hosts[word]
        if word in self.spent or PUNCTUATION.fullmatch(lemma):
            return
        parent = self.tree.parents.get(host)
        role = parent.role if parent and lemma == parent.role and host != word else None
        above = parent.head if parent and (role or host == word) else host
        scope = next((mark for name, mark in SCOPES.items() if lemma in listed(name)), None)
        if scope == NEGATED and not role:
            self.marks[host if host == word and parent and parent.role == IS else above] += [scope]
            if (
                parent
                and parent.role not in (AND, IS)
                and self.parse.pos[host] != "VERB"
                and host != word
            ):
                self.marks[parent.head].append(scope)
        elif scope:
            self.marks[host if scope == NEGATED else above] += [scope, lemma]
        elif lemma in listed("hedges") and word not in self.details:
            self.marks[above].append(lemma)
        elif lemma in listed("connectives"):
            self.spent.add(word)
        elif host != word and not (role or self._governs(word) or lemma in listed("glue")):
            # A modal, a particle, `or`, `?`, or any small word that nothing else accounts for.
            self.marks[host].append(lemma)

    def _mark_embedding(self, edge: Edge) -> None:
        """Mark what is only said, planned or denied, and so not stated as a fact."""
        (lemmas, _, tags, deps, _), (head, role, word) = self.parse, edge
        if lemmas[word] == "accord" or (deps[word] == "parataxis" and self._reports(word)):
            self.marks[head].append("said")
        elif role == "to" and word > 1 and "according" in self.lowered:
            self.marks[head].append("said")
        elif role == CLAUSE and self._reports(head):
            self.marks[word].append("said")
        elif role == CLAUSE or (deps[word] == "pcomp" and role not in listed("factual")):
            self.marks[word].append(f"under {stem(lemmas[head])}")
        elif deps[word] == "acl" and tags[word] not in ("VBG", "VBN") or self._complements(word):
            self.marks[word].append(f"under {stem(lemmas[head])}")
        elif deps[word] == "advcl" and (tags[word] == "VB" or role in listed("unreal")):
            self.marks[word].append("unasserted")

    def _complements(self, word: int) -> bool:
        """Tell whether a clause gives the content of a noun, as in `the rumour that Bo left`."""
        lemmas, _, _, deps, heads = self.parse
        marked = any(h == word and d == "mark" for h, d in zip(heads, deps, strict=True))
        marked |= lemmas[heads[word]] in listed("notions")  # the parser mistakes these `that`s
        return marked and deps[word] in ("acl", "relcl", "appos")

    def _governs(self, word: int) -> bool:
        """Tell whether a word is a plain preposition with an object, which an edge accounts for."""
        plain = self.parse.deps[word] == "prep" and self.lowered[word] not in listed("pointed")
        return plain and self.tree.hosts[word] > word

    def _reports(self, word: int) -> bool:
        return self.parse.lemmas[word] in listed("reporting")

    def _stances(self) -> dict[int, Stance]:
        stances: dict[int, Stance] = {}
        everywhere = (*self.marks[-1], *["?"] * ("?" in self.snippet.words))
        for word in reversed(self.tree.nodes):
            above = everywhere
            if parent := self.tree.parents.get(word):
                above = stances[parent.head].own + stances[parent.head].above
            stances[word] = Stance(tuple(sorted(self.marks[word])), tuple(sorted(above)))
        return stances
