"""Find a name by its spelling, where the entity recogniser missed or mislabelled it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from standoff_nlp.coreference.syntax import Syntax
from standoff_text import (
    ENGLISH,
    NICKNAME_QUOTES,
    POSSESSIVES,
    PROPER_NOUNS,
    english,
    fold,
    given_names,
    name_tokens,
    parse_name,
)

LONGEST = 8
"""The most tokens that stand before a surname in one name."""


def with_person(syntax: Syntax, person: str) -> Syntax:
    """Make a PERSON entity of each use of the surname, with the rest of the name around it."""
    first, last = syntax.entity_first.copy(), syntax.entity_last.copy()
    found = np.zeros(len(first), np.bool_)
    for start, end in NameSearch(syntax, person).names():
        overlapped, name = slice(first[start], last[end] + 1), slice(start, end + 1)
        first[overlapped] = last[overlapped] = syntax.index[overlapped]
        first[name], last[name], found[name] = start, end, True
    cut = (first != syntax.entity_first) | (last != syntax.entity_last)
    label = syntax.entity_label.where(cut, "").where(found, "PERSON")
    return replace(syntax, entity_first=first, entity_last=last, entity_label=label)


class NameSearch:
    """Finds one person's names. Each mask says which tokens could play one part in such a name."""

    def __init__(self, syntax: Syntax, person: str) -> None:
        words, capital, label = syntax.word.mapped(fold), syntax.capital, syntax.entity_label
        typed = list(filter(None, map(fold, name_tokens(person))))
        ending = parse_name(person).words[-1]
        self.syntax = syntax
        self.surname = words.among([word for word in typed if ending.endswith(word)][-1])
        self.in_typed_name = words.among(
            *{*typed, *english("names.particles")} - ENGLISH.classes("titles").keys()
        )
        self.title = (
            words.among(*ENGLISH.classes("titles"), *english("nouns.person")) & ~self.in_typed_name
        )
        known = (words.looked_up(given_names()) > 0) | (words.numbers(len) == 1)
        self.given = capital & known & ~self.title
        self.labelled_person = label.among("PERSON")
        self.proper = syntax.tag.among(*PROPER_NOUNS) & capital & ~label.among("DATE", "TIME")
        self.joiner = syntax.word.among(*NICKNAME_QUOTES, "-")
        self.generation = words.among(*english("names.generations"))
        self.is_also_a_word = bool((self.surname & ~capital).any())

    def names(self) -> Iterator[tuple[int, int]]:
        """Yield the first and last token of each name."""
        syntax = self.syntax
        for end in np.flatnonzero(self.surname & (syntax.capital | self.labelled_person)).tolist():
            after = end + 1 + (syntax.text[end + 1 : end + 2] in ([","], ["-"]))
            follows = after < len(syntax.text) and syntax.sentence[after] == syntax.sentence[end]
            if follows and self.generation[after]:
                yield self._start(end), after
            elif follows and self.proper[after] and syntax.text[end + 1] != ",":
                continue  # "Lee Street", "Lee-Berg"
            elif (start := self._start(end)) < end or self._stands_alone(end):
                yield start, end

    def _start(self, end: int) -> int:
        """Walk back over given names, initials and a quoted nickname."""
        start, sentence = end, self.syntax.sentence
        for at in range(end - 1, max(end - LONGEST, 0) - 1, -1):
            if sentence[at] != sentence[end]:
                break
            # "Chairwoman Ann Lee" starts at Ann, even if the recogniser took in the word before.
            complete = start < end and self.in_typed_name[start]
            likely = (
                self.labelled_person[at] and self.proper[at] and not self.title[at] and not complete
            )
            if self.in_typed_name[at] or (at == start - 1 and (self.given[at] or likely)):
                start = at
            elif not self.joiner[at]:
                break
        return start

    def _stands_alone(self, token: int) -> bool:
        """Tell an alias from "New England", "in Washington" and "Glass is fragile"."""
        syntax = self.syntax
        opens = token == 0 or syntax.sentence[token - 1] < syntax.sentence[token]
        if not opens and self.title[token - 1]:
            return True
        if syntax.entity_first[token] < token:
            return False
        possessive = "".join(syntax.text[token + 1 : token + 2]) in POSSESSIVES
        place = (
            not opens
            and not possessive
            and syntax.text[token - 1].lower() in english("names.places")
        )
        word = opens and self.is_also_a_word and not self.proper[token]
        return bool(self.labelled_person[token] or not (place or word))
