"""What qualifies each word of a snippet: negation, modality, conditions and speakers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from standoff_concepts.trees import AND, CLAUSE, IS, Edge, Tree
from standoff_concepts.wording import listed, spelling
from standoff_text import Parse, stem

PUNCTUATION = re.compile(r"[-–—.,;:!'\"`‘’“”()\[\]…•]+")
NEGATED, CONDITIONAL, UNIVERSAL, SAID = "not", "if", "all", "said"
EVERY_WORD = -1

Marks = Iterator[tuple[int, str]]


class Stance(NamedTuple):
    """The marks on a word itself, and those on the words above it."""

    own: tuple[str, ...] = ()
    above: tuple[str, ...] = ()

    def has(self, *marks: str) -> bool:
        """Tell whether the word lies in the scope of any of some marks."""
        return any(mark in self.own or mark in self.above for mark in marks)


def stances(parse: Parse, tree: Tree, spent: Collection[int]) -> dict[int, Stance]:
    """Give each content word its stance. The words in `spent` are accounted for elsewhere."""
    found = [m for w in range(len(tree.hosts)) if w not in spent for m in _of_word(parse, tree, w)]
    found += [mark for edge in tree.parents.values() for mark in _of_embedding(parse, edge)]
    marks = defaultdict(list)
    for word, mark in sorted(found):
        marks[word].append(mark)
    result: dict[int, Stance] = {}
    for word in reversed(tree.nodes):
        above = marks[EVERY_WORD]
        if parent := tree.parents.get(word):
            above = sorted(result[parent.head].own + result[parent.head].above)
        result[word] = Stance(tuple(marks[word]), tuple(above))
    return result


def _of_word(parse: Parse, tree: Tree, word: int) -> Marks:
    lemma, host = spelling(parse.lemmas[word]), tree.hosts[word]
    parent = tree.parents.get(host)
    is_role = parent is not None and lemma == parent.role and host != word
    qualified = parent.head if parent and (is_role or host == word) else host
    if lemma in listed("negations"):
        yield host if is_role else qualified, NEGATED
        # `No one came` and `at no time did Bo lie` deny their verbs.
        inner = host != word and not is_role and parse.pos[host] != "VERB"
        if inner and parent and parent.role not in (AND, IS):
            yield parent.head, NEGATED
    elif lemma in listed("conditions"):
        yield from ((qualified, CONDITIONAL), (qualified, lemma))
    elif lemma in listed("universals"):
        yield from ((qualified, UNIVERSAL), (qualified, lemma))
    elif lemma in listed("qualifiers"):
        yield qualified, lemma
    elif lemma == "?":
        yield EVERY_WORD, lemma
    elif lemma == "be" and host not in (word, EVERY_WORD):
        if parse.tags[word] == "VBG" or (parse.deps[word], parse.tags[host]) == ("aux", "VBG"):
            yield host, "ongoing"
    elif host != word and not is_role and not _is_glue(parse, tree, word):
        yield host, lemma  # a modal, a particle, `or`, or any other small word


def _is_glue(parse: Parse, tree: Tree, word: int) -> bool:
    """Tell whether a word is punctuation, plain grammar, or a preposition that an edge records."""
    lemma = parse.lemmas[word]
    governs = parse.deps[word] == "prep" and tree.hosts[word] > word
    plain = governs and lemma not in listed("pointed")
    return plain or lemma in listed("glue") or bool(PUNCTUATION.fullmatch(lemma))


def _of_embedding(parse: Parse, edge: Edge) -> Marks:
    """Mark what is only said, planned or denied, and so not stated as a fact."""
    lemmas, tags, deps, heads = parse.lemmas, parse.tags, parse.deps, parse.parents
    head, role, word = edge
    aside = deps[word] == "parataxis" and lemmas[word] in listed("saying")
    governor = heads[heads[word]] if heads[word] >= 0 else word
    if aside or "accord" in (lemmas[word], lemmas[governor]):
        yield head, SAID
    elif role == CLAUSE and lemmas[head] in listed("saying"):
        yield word, SAID
    elif role == CLAUSE or _is_content_of(parse, edge):
        yield word, f"under {stem(lemmas[head])}"
    elif deps[word] == "advcl" and (tags[word] == "VB" or role in listed("unreal")):
        yield word, "unasserted"


def _is_content_of(parse: Parse, edge: Edge) -> bool:
    """Tell clauses like `accused of stealing`, `a plan to go` and `the claim that Bo left`."""
    lemmas, tags, deps, heads = parse.lemmas, parse.tags, parse.deps, parse.parents
    head, role, word = edge
    if deps[word] == "pcomp":
        return role not in listed("factual")
    if deps[word] == "acl" and tags[word] not in ("VBG", "VBN"):
        return True
    marked = any(h == word and dep == "mark" for h, dep in zip(heads, deps, strict=True))
    return deps[word] in ("acl", "relcl") and (marked or lemmas[head] in listed("notions"))
