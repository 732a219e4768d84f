"""The stretches of text that no sentence crosses."""

import re
from itertools import pairwise
from typing import Any

import numpy as np

from standoff import Document

BREAK = re.compile(r"\n[^\S\n]*\n|\n[^\S\n]*(?=(?:[-*•]|\d{1,2}[.)]) )")


def blocks(doc: Document) -> list[tuple[int, int]]:
    """Return the rows of tokens in each block."""
    cuts = [0, len(doc.text), *(match.end() for match in BREAK.finditer(doc.text))]
    for name in ("Paragraph", "Heading"):
        if name in doc:
            cuts += [*doc[name].starts, *doc[name].ends]
    return list(pairwise(np.unique(np.searchsorted(doc["Token"].starts, cuts)).tolist()))


def pieces(doc: Document, vocab: Any) -> list[Any]:
    """Return a spaCy document for each block."""
    from spacy.tokens import Doc

    tokens = doc["Token"]
    words, norms = tokens.texts(), tokens.column("norm")
    spaces = (tokens.starts[1:] > tokens.ends[:-1]).tolist()
    made = []
    for first, last in blocks(doc):
        made.append(Doc(vocab, words[first:last], [*spaces[first : last - 1], False]))
        for row, norm in enumerate(norms[first:last]):
            if norm:
                made[-1][row].norm_ = norm
    return made
