"""Death tolls, and which of them a later report has overtaken.

Reports of a disaster give one toll after another, and the first is often repeated most. A summary
that chose by frequency alone would state it as fact.
"""

import re
from typing import NamedTuple

import numpy as np

from standoff import Cluster
from standoff_summarize.coverage.cues import CUES, cues
from standoff_summarize.coverage.words import Flags, Words, column_of, positions
from standoff_summarize.dates import date_of
from standoff_text import SUBJECTS, Parse, stems

OPENING = 4
"""A toll in a report's first four sentences is taken to be that of the report's own event."""

SAME_EVENT = 3
"""The terms, one of them a name, that two tolls and their leads share if they are of one event."""

PARTIAL = 0.5
"""A later toll below this share of the highest counts only some of the dead: "two more died"."""

MOST_REPORTS = 200
"""Only this many of the latest reports are compared with, to keep time linear."""

YEAR = re.compile(r"1[5-9]\d\d|20\d\d")


class Toll(NamedTuple):
    """A sentence that counts the dead. Tolls sort by date, and then by size."""

    date: str
    deaths: int
    sentence: int
    terms: frozenset[int]
    """The stems of the sentence and of its document's lead."""


def death_toll(tree: Parse) -> int | None:
    """Give the largest count of the dead in a sentence. One that names a year tells of the past."""
    if cues("dying").isdisjoint(tree.lemmas) or any(map(YEAR.fullmatch, tree.words)):
        return None
    counts = (_value(tree.words[word]) for word in range(len(tree)) if _counts_dead(tree, word))
    return max(counts, default=0) or None


def overtaken(cluster: Cluster, words: Words, running: Flags) -> Flags:
    """Tell which candidates give a toll other than the latest one for the same event."""
    deaths = column_of(cluster, "deaths", 0)
    outdated = np.zeros(len(deaths), bool)
    if len(np.unique(deaths[deaths > 0])) < 2:
        return outdated
    position = positions(words.document_of, running)
    bounds = np.searchsorted(words.sentence, np.arange(len(deaths) + 1))
    leads = {words.document_of[row]: row for row in np.flatnonzero(running & (position == 0))}
    ignored = words.stop | words.among(stems(cues("toll_wording"), "en"))
    names = set(words.stem[words.capitalised()].tolist())

    def toll(row: int) -> Toll:
        document = words.document_of[row]
        held = [words.stem[bounds[each] : bounds[each + 1]] for each in (row, leads[document])]
        terms = frozenset(stem for stem in np.concatenate(held).tolist() if not ignored[stem])
        return Toll(date_of(cluster.documents[document]), int(deaths[row]), row, terms)

    tolls = [toll(row) for row in np.flatnonzero(running & (deaths > 0)).tolist()]
    reports = sorted(each for each in tolls if position[each.sentence] < OPENING)[-MOST_REPORTS:]
    for each in tolls:
        shares = ((report, report.terms & each.terms) for report in reports)
        same = [report for report, terms in shares if len(terms) >= SAME_EVENT and terms & names]
        if same:
            highest = max(report.deaths for report in same)
            latest = max(report for report in same if report.deaths >= PARTIAL * highest)
            outdated[each.sentence] = each.deaths != latest.deaths and each[:2] < latest[:2]
    return outdated


def _counts_dead(tree: Parse, word: int) -> bool:
    """Find the number in "killed 12 people", "12 deaths", "12 dead" and "the toll rose to 12"."""
    if not _value(tree.words[word]) or tree.entities[word] not in ("", "CARDINAL"):
        return False
    if tree.words[word - 1 : word + 1] == ["no", "one"]:
        return False
    if "-" in tree.words[max(word - 1, 0) : word + 2] or _counts_survivors(tree, word):
        return False
    noun = tree.heads[word] if tree.deps[word] == "nummod" else word
    governor = tree.heads[noun]
    related = [noun, governor, *tree.children[noun]]
    if tree.deps[noun] == "pobj":
        governor = tree.heads[governor]
        parties = [governor, *tree.under(governor, *SUBJECTS, "dobj")]
        if any(tree.lemmas[each] in ("toll", "death") for each in parties):
            return True
    related += tree.under(governor, "acomp", "oprd", "xcomp")
    return any(tree.lemmas[each] in cues("dying") for each in related)


def _counts_survivors(tree: Parse, word: int) -> bool:
    """Find "100 injured", which a parse often joins to the "killed" before it."""
    after = (lemma for lemma in tree.lemmas[word + 1 : word + 5] if lemma in cues("casualties"))
    return next(after, None) in cues("surviving")


def _value(word: str) -> int:
    """Read "1,200", "twelve" or "hundreds". Anything else gives 0."""
    digits = word.replace(",", "")
    if digits.isdecimal() and len(digits) < 10:
        return int(digits)
    if word in cues("numerals"):
        return CUES.in_order("numerals").index(word)
    return int(CUES.data["round_numbers"].get(word, 0))
