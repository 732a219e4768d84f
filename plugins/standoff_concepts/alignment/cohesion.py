"""How likely two words of one snippet are to belong to the same piece of information."""

import numpy as np

from standoff_concepts.alignment.embeddings import Floats
from standoff_concepts.trees import Parse

CLAUSES = frozenset({"ROOT", "advcl", "relcl", "ccomp", "acl", "pcomp", "parataxis"})
MARKED = (CLAUSES, {"conj"}, {"appos"}, {"prep"}, {"nsubj", "nsubjpass"}, {"xcomp"})
"""The kinds of dependency that are counted on the path between two words."""

BETWEEN = (
    {","},
    {":", "-LRB-", "-RRB-"},
    {"CC"},
    {"VBD", "VBZ", "VBP", "MD"},
    {"WDT", "WP", "WRB"},
)
"""The tags that are counted in the text between two words."""


def ancestry(parse: Parse) -> Floats:
    """Return a matrix that marks, for each word, itself and all the words above it."""
    above = np.eye(len(parse.heads), dtype=np.float32)
    heads = np.array([word if head < 0 else head for word, head in enumerate(parse.heads)])
    for _ in range(len(heads).bit_length()):
        above, heads = np.maximum(above, above[heads]), heads[heads]
    return above


def cohesion_features(parse: Parse, above: Floats) -> Floats:
    """Describe every pair of words by what separates them, in the tree and in the text."""
    places = np.arange(len(above), dtype=np.float32)
    kinds = np.array([[True] * len(above), *([d in kind for d in parse.deps] for kind in MARKED)])
    climbs = (above * kinds[:, None, :]) @ (1 - above.T)
    descents = climbs.transpose(0, 2, 1)
    counts = np.cumsum([[tag in kind for tag in parse.tags] for kind in BETWEEN], 1, np.float32)
    planes = [
        climbs + descents,
        np.minimum(climbs, descents),
        abs(counts[:, :, None] - counts[:, None, :]),
        [abs(places[:, None] - places), np.minimum(places[:, None], places)],
        np.full((1, *above.shape), len(above)),
    ]
    features: Floats = np.log1p(np.concatenate(planes, dtype=np.float32)).transpose(1, 2, 0)
    return features
