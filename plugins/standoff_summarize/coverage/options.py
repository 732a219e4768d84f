"""The ways in which a cluster's sentences could be printed: whole, or with some words cut."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from standoff import Annotation, Cluster
from standoff_summarize.coverage.candidates import NOT_PROSE
from standoff_summarize.coverage.trimmer import is_freed, shortenings, text_of
from standoff_summarize.coverage.words import Flags, Floats, Words, joined


@dataclass(frozen=True, slots=True)
class Option:
    """One wording of a candidate sentence."""

    candidate: Annotation
    sentence: int
    """The candidate's place in the cluster."""
    text: str
    fragments: list[tuple[int, int]] | None
    """The pieces of the sentence that it keeps, or None for all of it."""
    is_dependent: bool
    """Whether it makes sense only after the sentence before it."""
    position: int
    """How many sentences of prose come before it in its document. The lead has 0."""

    @property
    def facts(self) -> str:
        """The candidate's `facts`, and its death toll as one more."""
        facts: str = self.candidate.get("facts", "")
        return f"{facts} {deaths}+dead" if (deaths := self.candidate.get("deaths")) else facts


def options_of(cluster: Cluster, wanted: Flags) -> Iterator[Option]:
    """Yield the wordings of the wanted candidates, in order."""
    sentence, trim = 0, cluster.metadata.get("trim")
    for doc in cluster:
        layer = doc["Candidate"]
        prose = (fault not in NOT_PROSE for fault in layer.column("fault"))
        positions = list(accumulate(prose, initial=0))
        for row in np.flatnonzero(wanted[sentence : sentence + len(layer)]).tolist():
            candidate = layer[row]
            need = candidate.get("needs")
            for fragments in (trim and shortenings(candidate)) or [None]:
                text = text_of(candidate, fragments)
                freed = need == "connective" and is_freed(candidate, fragments)
                dependent = bool(need) and not freed
                yield Option(candidate, sentence + row, text, fragments, dependent, positions[row])
        sentence += len(layer)


def is_one_document(options: list[Option]) -> bool:
    """Tell whether some options, in the cluster's order, are all from the same document."""
    return options[0].candidate.document is options[-1].candidate.document


def feature_of(options: list[Option], feature: str, missing: float) -> Floats:
    """Read a numeric feature of each option's candidate."""
    return np.array([option.candidate.get(feature, missing) for option in options], float)


def depths_of(options: list[Option]) -> Floats:
    """Give the `depth` of each option, counted from the shallowest."""
    depths = feature_of(options, "depth", 0)
    return np.asarray(depths - depths.min())


def words_of(options: list[Option], words: Words, cluster: Cluster) -> Words:
    """Return the words that each option keeps, as if the options were the sentences."""
    bounds = np.searchsorted(words.sentence, np.arange(len(words.document_of) + 1)).tolist()
    starts = joined(cluster, lambda doc: doc["Token"].starts, int)[words.token]
    pieces = []
    for option in options:
        piece = np.arange(bounds[option.sentence], bounds[option.sentence + 1])
        if option.fragments:
            piece = piece[
                np.searchsorted(np.ravel(option.fragments), starts[piece], "right") % 2 == 1
            ]
        pieces.append(piece)
    rows = np.concatenate(pieces)
    return replace(
        words,
        form=words.form[rows],
        stem=words.stem[rows],
        token=words.token[rows],
        sentence=np.repeat(np.arange(len(options), dtype=np.int32), list(map(len, pieces))),
        document_of=words.document_of[[option.sentence for option in options]],
    )
