"""Find a name by its spelling, where the entity recogniser missed or mislabelled it."""

import re
from dataclasses import replace

import numpy as np

from standoff_nlp.coreference.lexicon import classes, given_names, lists
from standoff_nlp.coreference.names import POSSESSIVES, QUOTES, Name, parse_name, plain
from standoff_nlp.coreference.syntax import Syntax

TOKEN = re.compile(r"""``|''|["“”]|-|(?:[^\s,"“”`'\-]|'(?!'))+""")
LONGEST = 8
"""The most tokens that stand before a surname in one name."""


def name_of(person: str) -> Name:
    """Read a name as a user typed it."""
    return parse_name(tuple(TOKEN.findall(person)))


def with_person(syntax: Syntax, person: str) -> Syntax:
    """Make a PERSON entity of each use of the surname, with the rest of the name before it."""
    words, text, sentence = syntax.word.mapped(plain), syntax.text, syntax.sentence
    typed = [word for word in map(plain, TOKEN.findall(person)) if word]
    surname = [word for word in typed if name_of(person).words[-1].endswith(word)][-1]
    own = words.among(*typed) & ~words.among(*classes("titles")) | words.among(surname)
    own |= words.among(*lists("names")["particles"])
    capital = syntax.capital
    marked, dated = syntax.entity_label.among("PERSON"), syntax.entity_label.among("DATE", "TIME")
    proper = syntax.tag.among("NNP", "NNPS") & capital & ~dated
    title = words.among(*classes("titles"), *lists("nouns")["person"]) & ~own
    initial = words.numbers(len) == 1
    given = capital & ~title & (initial | (words.looked_up(given_names()) > 0))
    part = own | given | marked & proper & ~title
    quote, generation = syntax.word.among(*QUOTES, "-"), words.among(*lists("names")["generations"])
    comma, locative = syntax.word.among(","), syntax.word.among(*lists("names")["places"])

    first, last = syntax.entity_first.copy(), syntax.entity_last.copy()
    found = np.zeros(len(text), np.bool_)
    ends = np.flatnonzero(words.among(surname) & (capital | marked))
    common = (words.among(surname) & ~capital).any()
    for end, after in zip(ends.tolist(), syntax.beside(ends, 1).tolist(), strict=True):
        if after > end and proper[after] and not generation[after]:
            continue  # "Lee Street"
        start = at = end
        while at > max(end - LONGEST, 0) and sentence[at - 1] == sentence[end]:
            at -= 1
            if own[start] and start < end and not (own[at] or given[at] or quote[at]):
                break
            if part[at] and not (quote[start - 1] and not own[at]):
                start = at
            elif not quote[at]:
                break
        before = max(start - 1, 0)
        if not marked[end] and start == end and not title[before]:
            opens = before == start or sentence[before] < sentence[start]
            place = locative[before] and text[after] not in POSSESSIVES
            if place or first[end] < end or (opens and common and not proper[end]):
                continue  # "in Washington", "New England", "Glass is fragile"
        beyond = min(after + int(comma[after]), len(text) - 1)
        stop = beyond if generation[beyond] else end
        remains = slice(first[start], last[stop] + 1)
        first[remains] = last[remains] = syntax.index[remains]
        first[start : stop + 1], last[start : stop + 1], found[start : stop + 1] = start, stop, True
    cut = (first != syntax.entity_first) | (last != syntax.entity_last)
    label = syntax.entity_label.where(cut, "").where(found, "PERSON")
    return replace(syntax, entity_first=first, entity_last=last, entity_label=label)
