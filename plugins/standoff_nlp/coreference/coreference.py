"""The `coreference` step, which writes the `Mention` layer."""

from collections.abc import Sequence

import numpy as np

from standoff import Coded, Document, Processor
from standoff.model import Ints
from standoff_nlp.coreference.chains import STAGES, find_chains
from standoff_nlp.coreference.mentions import Mentions, describe_mentions
from standoff_nlp.coreference.phrases import find_phrases
from standoff_nlp.coreference.ranker import fitted
from standoff_nlp.coreference.syntax import READS, Syntax
from standoff_text import given_names

KINDS = ("description", "name", "pronoun", "apposition")


class Coreference(Processor):
    """Link the names, descriptions and pronouns that refer to one thing."""

    reads = READS
    writes = ("Mention.chain", "Mention.kind", "Mention.head", "Mention.referent")
    languages = ("en",)

    def setup(self) -> None:
        """Load the names and the rankers."""
        given_names()
        for stage in STAGES:
            fitted(stage)

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add every name, and each other mention that is linked to something."""
        resolve(docs)


def resolve(docs: Sequence[Document]) -> None:
    """Add the `Mention` layer to English documents that have the layers in `READS`."""
    docs = [doc for doc in docs if len(doc["Token"])]
    if docs:
        syntax = Syntax.of(docs)
        mentions = describe_mentions(syntax, find_phrases(syntax))
        _write_mentions(docs, syntax, mentions, find_chains(syntax, mentions))


def _write_mentions(
    docs: Sequence[Document], syntax: Syntax, mentions: Mentions, chain: Ints
) -> None:
    """Give each document its `Mention` layer."""
    pronoun = ~mentions.pronoun.among("")
    kind = np.select([mentions.appositive, pronoun, mentions.named], [3, 2, 1])  # as in KINDS
    rows = np.flatnonzero(mentions.named | (np.bincount(chain, minlength=len(chain))[chain] > 1))
    rows = rows[np.lexsort((-mentions.last[rows], mentions.first[rows]))]
    name_first, name_last = _referent_tokens(mentions, chain)
    name_last -= syntax.tag.among("POS")[name_last] & (name_last > name_first)
    offsets = syntax.document.searchsorted(np.arange(len(docs) + 1))
    owned = np.split(rows, mentions.first[rows].searchsorted(offsets[1:-1]))
    for doc, offset, own in zip(docs, offsets.tolist(), owned, strict=False):
        tokens, roots = doc["Token"], chain[own].tolist()
        starts, ends = tokens.starts, tokens.ends
        numbers = {root: number for number, root in enumerate(dict.fromkeys(roots))}
        codes, chains = list(map(numbers.__getitem__, roots)), list(numbers)
        spans = starts[name_first[chains] - offset], ends[name_last[chains] - offset]
        referents = [
            None if nameless else " ".join(doc.text[start:end].split())
            for start, end, nameless in zip(*map(list, spans), pronoun[chains], strict=True)
        ]
        layer = doc.add_layer(
            "Mention",
            starts[mentions.first[own] - offset],
            ends[mentions.last[own] - offset],
            chain=Coded(codes, range(len(numbers))),
            kind=Coded(kind[own], KINDS),
            referent=[referents[code] for code in codes],
        )
        layer.set_links("head", tokens, mentions.head[own] - offset)


def _referent_tokens(mentions: Mentions, chain: Ints) -> tuple[Ints, Ints]:
    """Give the tokens that name each chain: its longest name, or else its first mention."""
    first, last = mentions.first.copy(), mentions.last.copy()
    names = np.flatnonzero(mentions.named)
    names = names[np.lexsort((names, (mentions.name_first - mentions.name_last)[names]))]
    chains, longest = np.unique(chain[names], return_index=True)
    first[chains] = mentions.name_first[names[longest]]
    last[chains] = mentions.name_last[names[longest]]
    return first, last
