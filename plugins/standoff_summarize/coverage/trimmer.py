"""Words that a sentence can lose and still say the same."""

import re
from collections.abc import Iterable
from itertools import combinations, groupby
from operator import attrgetter
from pathlib import Path

from standoff import Annotation, Document, Processor
from standoff_summarize.coverage.cues import CUES
from standoff_summarize.coverage.cuts import cuts
from standoff_text import PARSE_READS, parses

Fragments = list[tuple[int, int]]

ASIDES = 3
"""The most asides of a sentence that may each be kept or dropped."""


class Trimmer(Processor):
    """Mark the words of each candidate that a summary may drop.

    A cut's `kind` is `time`, `connective`, `filler`, `bracket` or `aside`. None holds a negation,
    condition, hedge or the source of a claim, and none lies in a quotation.
    """

    reads = ("Candidate.fault", "Quotation", "Token", *PARSE_READS)
    writes = ("Cut.kind",)
    languages = ("en",)

    def files(self) -> Iterable[Path]:
        """Name the word lists."""
        return CUES.files

    def process(self, doc: Document) -> None:
        """Add the cuts."""
        candidates, layer = doc["Candidate"], doc.layer("Cut")
        for candidate, tree in zip(candidates, parses(candidates), strict=True):
            for kind, words in () if candidate["fault"] else cuts(tree):
                span = tree.starts[words[0]], tree.ends[words[-1]]
                if not doc["Quotation"].overlapping(span):
                    layer.add(*span, kind=kind)


def shortenings(candidate: Annotation) -> list[Fragments | None]:
    """Give what is left of a sentence with each choice of its asides. None is all of it."""
    doc = candidate.document
    found = doc["Cut"].within(candidate) if "Cut" in doc else []
    light = [cut for cut in found if cut["kind"] != "aside"]
    asides = [cut for cut in found if cut["kind"] == "aside"][:ASIDES]
    choices = (chosen for size in range(len(asides) + 1) for chosen in combinations(asides, size))
    left = (
        _left(candidate, sorted([*light, *chosen], key=attrgetter("start"))) for chosen in choices
    )
    return [fragments for fragments, _ in groupby(left)]


def is_freed(candidate: Annotation, fragments: Fragments | None) -> bool:
    """Tell whether a shortening has lost the sentence's connective."""
    cuts_made = candidate.document["Cut"].within(candidate) if fragments else []
    return any(cut["kind"] == "connective" for cut in cuts_made)


def text_of(candidate: Annotation, fragments: Fragments | None) -> str:
    """Return a sentence, or what is left of it, on one line."""
    if not fragments:
        return " ".join(candidate.text.split())
    text = candidate.document.text
    first, *rest = (" ".join(text[start:end].split()) for start, end in fragments)
    if fragments[0][0] > candidate.start and first.split()[0].islower():
        first = first[0].upper() + first[1:]
    return first + "".join(
        piece if re.match(r"[,.;:!?)]", piece) else f" {piece}" for piece in rest
    )


def _left(candidate: Annotation, made: list[Annotation]) -> Fragments | None:
    """Give the pieces of a sentence that lie between some cuts, or None if there is no cut."""
    text, fragments, start = candidate.document.text, [], candidate.start
    for stop, resume in [*((cut.start, cut.end) for cut in made), (candidate.end, candidate.end)]:
        if piece := text[start:stop].strip():
            begin = text.index(piece, start)
            fragments.append((begin, begin + len(piece)))
        start = max(start, resume)
    return fragments if made else None
