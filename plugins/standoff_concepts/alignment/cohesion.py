"""How likely two words of one snippet are to belong to the same piece of information."""

import numpy as np

from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.alignment.network import named
from standoff_text import FINITE, SUBJECTS, Features, Parse

CLAUSES = frozenset({"ROOT", "advcl", "relcl", "ccomp", "acl", "pcomp", "parataxis"})
ARCS = {
    "clause": CLAUSES,
    "conjunct": {"conj"},
    "apposition": {"appos"},
    "preposition": {"prep"},
    "subject": SUBJECTS,
    "open clause": {"xcomp"},
}
"""The kinds of dependency that are counted on the path between two words."""

BETWEEN = {
    "commas": {","},
    "colons and brackets": {":", "-LRB-", "-RRB-"},
    "conjunctions": {"CC"},
    "finite verbs": FINITE,
    "wh-words": {"WDT", "WP", "WRB"},
}
"""The tags that are counted in the text between two words."""


def ancestry(parse: Parse) -> Floats:
    """Return a matrix that marks, for each word, itself and all the words above it."""
    above = np.eye(len(parse.heads), dtype=np.float32)
    heads = np.array(parse.heads)
    for _ in range(len(heads).bit_length()):
        above, heads = np.maximum(above, above[heads]), heads[heads]
    return above


def cohesion_features(parse: Parse, above: Floats) -> Features:
    """Describe every pair of words by what separates them, in the tree and in the text.

    The path between two words has two legs, which meet at their lowest common ancestor.
    """
    places, arcs = np.arange(len(above), dtype=np.float32), ["all", *ARCS]
    kinds = [[True] * len(above), *([dep in kind for dep in parse.deps] for kind in ARCS.values())]
    up = (above * np.array(kinds)[:, None, :]) @ (1 - above.T)
    down = up.transpose(0, 2, 1)
    tagged = [[tag in kind for tag in parse.tags] for kind in BETWEEN.values()]
    counts = np.cumsum(tagged, 1, np.float32)
    between = abs(counts[:, :, None] - counts[:, None, :])
    counted = {
        **named("{} arcs on the path", arcs, up + down),
        **named("{} arcs on the shorter leg", arcs, np.minimum(up, down)),
        **named("{} between", BETWEEN, between),
        "words apart": abs(places[:, None] - places),
        "place of the first": np.minimum(places[:, None], places),
        "sentence length": len(above),
    }
    return {name: np.log1p(count) for name, count in counted.items()}
