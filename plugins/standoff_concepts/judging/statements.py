"""A parsed sentence, with each word in the form in which it is compared."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from standoff_concepts.judging.punctuation import DASH, plain_punctuation, touches_previous
from standoff_concepts.judging.referents import Referent
from standoff_concepts.snippets import Snippet
from standoff_concepts.trees import Tree
from standoff_concepts.wording import bound, listed, spelling
from standoff_text import FINITE, Parse, is_word, stem

SCENE_WORDS = 14
"""The most content words in a description that the entailment model is trusted with."""

UNIT_LETTERS = 3
"""A word this short after a number is a unit, whose case counts: `5 MB` is not `5 Mb`."""


@dataclass(frozen=True)
class Statement:
    """A sentence, or a part of one. A word is known by its position."""

    snippet: Snippet
    parse: Parse
    referents: Mapping[int, Referent]
    quoted: frozenset[int] = frozenset()
    """The words that stand inside quotation marks."""

    @property
    def words(self) -> Sequence[str]:
        """The tokens as they are written."""
        return self.snippet.words

    @property
    def tree(self) -> Tree:
        """The content words and their roles."""
        return self.snippet.tree

    @property
    def is_quotation(self) -> bool:
        """Whether all of it is quoted, so that its speaker is named elsewhere, if at all."""
        return all(w in self.quoted for w, text in enumerate(self.words) if is_word(text))

    @cached_property
    def marks(self) -> frozenset[int]:
        """The punctuation that says nothing. Any other, such as `<` or `?`, counts as a word."""
        return plain_punctuation(self.parse)

    @cached_property
    def glue(self) -> frozenset[int]:
        """The words that one wording may have and another lack: `the`, `which`, auxiliaries."""
        bounds = (bound(self.words, w) for w in self.numbers)  # compared with their numbers
        glue = {w for w in range(len(self.words)) if self._is_glue(w)}
        return self.marks.union(glue, *(found[1] for found in bounds if found))

    @cached_property
    def numbers(self) -> dict[int, str]:
        """Each number with its signs and bound, as `<5` or `at least 40`, and each short unit."""
        return dict(self._numbers())

    @cached_property
    def names(self) -> frozenset[int]:
        """The words that are tagged as names, or capitalised inside the sentence."""
        words = self.words
        inside = (w for w in self.tree.nodes if not self.opens_clause(w))
        return self.tree.names | {w for w in inside if words[w][0].isupper() and words[w] != "I"}

    @cached_property
    def forms(self) -> list[str]:
        """What each word is matched by. Two words with one form may differ in inflection."""
        return [self.numbers.get(w) or self._form(w) for w in range(len(self.words))]

    @cached_property
    def tenses(self) -> dict[int, str]:
        """For each predicate with a finite verb, its tense and then any aspect: `past ongoing`."""
        finite = (w for w, tag in enumerate(self.parse.tags) if tag in FINITE)
        return {self.tree.hosts[w]: self._tense(w) for w in finite}

    @cached_property
    def is_scene(self) -> bool:
        """Whether it briefly describes an action under way, with no name and no figure."""
        figures = any(text[-1].isdigit() for text in self.words)
        ongoing = any(map(self.is_ongoing, range(len(self.words))))
        return ongoing and not (self.names or figures) and len(self.tree.nodes) <= SCENE_WORDS

    def is_content(self, word: int) -> bool:
        """Tell whether a word is neither a function word nor glue."""
        return self.tree.hosts[word] == word and word not in self.glue

    def is_ongoing(self, verb: int) -> bool:
        """Tell whether a verb is progressive: `is running`, `was being chased`."""
        parse = self.parse
        helpers = [w for w in parse.under(verb, "aux", "auxpass") if parse.lemmas[w] == "be"]
        return bool(helpers) and any(parse.tags[w] == "VBG" for w in (verb, *helpers))

    def opens_clause(self, word: int) -> bool:
        """Tell whether a word may owe its capital to the start of a sentence or a quotation."""
        return word == 0 or not self.words[word - 1][-1].isalnum()

    def is_infinitive(self, verb: int) -> bool:
        """Tell whether a verb follows `to`, as in `stopped to smoke` and `has to pay`."""
        return any(self.parse.lemmas[w] == "to" for w in self.parse.under(verb, "aux"))

    def is_exact(self, word: int) -> bool:
        """Tell whether only the same word can stand for this one, as for a name or a unit."""
        parse = self.parse
        dated = parse.lemmas[word] in listed("calendar")
        open_class = (
            parse.pos[word] in ("NOUN", "VERB", "ADJ", "ADV") and parse.words[word].isalpha()
        )
        counted = bool(parse.under(word, "nummod"))
        unit = counted and parse.lemmas[word] not in listed("people")
        return unit or dated or not open_class or word in self.names or word in self.numbers

    def text(self, words: Collection[int] | None = None) -> str:
        """Join some words, by default all, with a space where the document has one."""
        chosen = range(len(self.words)) if words is None else sorted(words)
        joined = {w for w in chosen if w - 1 in chosen and touches_previous(self.parse, w)}
        return "".join(
            self.words[w] if w in joined else f" {self.words[w]}" for w in chosen
        ).strip()

    def subtree(self, word: int) -> list[int]:
        """List a word and all that depend on it."""
        found = [word]
        for parent in found:
            found += self.parse.children[parent]
        return found

    def is_aside(self, word: int) -> bool:
        """Tell whether a comma, dash or bracket sets a phrase off from the noun before it."""
        if self.parse.deps[word] not in ("appos", "relcl", "acl") or word < self.parse.heads[word]:
            return False
        first = min(w for w in self.subtree(word) if is_word(self.words[w]) or w == word)
        before = self.words[first - 1]
        return first - 1 in self.marks and (before in ",(" or bool(DASH.fullmatch(before)))

    def part(self, words: Collection[int]) -> "Statement":
        """Return the statement that some of the words make."""
        kept = sorted(words)
        places, parse = {w: place for place, w in enumerate(kept)}, self.parse

        def pick(column: Sequence[Any]) -> list[Any]:
            return [column[w] for w in kept] if column else []

        def head(w: int) -> int:
            above = parse.parents[w]
            while above >= 0 and above not in places:
                above = parse.parents[above]
            return places.get(above, places[w])

        columns = (parse.words, parse.lemmas, parse.pos, parse.tags, parse.deps)
        lower, lemmas, pos, tags, deps = map(pick, columns)
        heads = list(map(head, kept))
        deps = ["ROOT" if heads[place] == place else dep for place, dep in enumerate(deps)]
        extras = map(pick, (parse.entities, parse.starts, parse.ends))
        sliced = Parse(lower, lemmas, pos, tags, deps, heads, *extras)
        referents = {places[w]: meant for w, meant in self.referents.items() if w in places}
        quoted = frozenset(places[w] for w in self.quoted if w in places)
        return Statement(Snippet(tuple(pick(self.words)), sliced), sliced, referents, quoted)

    def _form(self, word: int) -> str:
        if word in self.names or self.parse.pos[word] == "PRON":
            return stem(spelling(self.words[word]))
        return stem(spelling(self.parse.lemmas[word]))

    def _is_glue(self, word: int) -> bool:
        parse, lemma = self.parse, self.parse.lemmas[word]
        if self.tree.hosts[word] == word:
            return lemma == "be" or (lemma in listed("idle") and parse.deps[word] == "advmod")
        if lemma in ("to", "by"):
            return parse.deps[word] in ("aux", "agent")
        if lemma == "but":  # `everyone but Bo` means "except"
            return parse.pos[parse.heads[word]] in ("VERB", "AUX", "ADJ")
        if parse.words[word + 1 : word + 2] in (["few"], ["little"]) and lemma == "a":
            return parse.deps[word + 1] == "amod" and self.is_scene  # `a few` is not `few`
        return lemma in listed("glue") and (lemma != "that" or parse.deps[word] != "det")

    def _tense(self, finite: int) -> str:
        """Give the tense that a finite verb sets. Most perfects count as a simple past.

        Those that do not are `has been ill`, `has lived here for years` and `had left when...`.
        """
        parse = self.parse
        verb = parse.heads[finite] if parse.deps[finite] in ("aux", "auxpass") else finite
        perfect = any(parse.lemmas[w] == "have" for w in parse.under(verb, "aux"))
        tense = "past" if perfect or parse.tags[finite] == "VBD" else "present"
        if parse.tags[finite] == "MD":
            tense = f"modal-{tense}"
        if self.is_ongoing(self.tree.hosts[finite]):
            return f"{tense} ongoing"
        lasts = any(parse.lemmas[w] in ("for", "since") for w in parse.under(verb, "prep"))
        relative = lasts or parse.lemmas[verb] == "be" or parse.under(verb, "advcl")
        return f"{tense} perfect" if perfect and relative else tense

    def _numbers(self) -> Iterator[tuple[int, str]]:
        words, parse = self.words, self.parse

        def sign(w: int) -> str:
            inside = 0 <= w < len(words) and w not in self.marks
            return words[w] if inside and not is_word(spelling(words[w])) else ""

        for w, text in enumerate(words):
            counts = parse.pos[w] == "NUM" or parse.lemmas[w] in listed("quantities")
            if not (counts or any(map(str.isdigit, text))):
                continue
            limit = f"{found[0]} " if (found := bound(words, w)) else ""
            signs = sign(w - 1) or (sign(w - 2) if w and words[w - 1] in "$€£" else "")
            yield w, f"{limit}{signs}{spelling(text)}{sign(w + 1)}"
            unit = parse.heads[w]
            if parse.deps[w] == "nummod" and w < unit and len(words[unit]) <= UNIT_LETTERS:
                cased = any(map(str.isupper, words[unit]))
                yield unit, words[unit] if cased else self._form(unit)
