"""Patterns over the parse on stored documents, beside spaCy's DependencyMatcher on a DocBin."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.gatenlp_peer import articles
from benchmarks.harness import Timing, cpu_time, timed
from spacy.matcher import DependencyMatcher
from spacy.tokens import DocBin
from spacy.vocab import Vocab

import standoff
from standoff_formats import to_spacy

TOKENS = 200_000


def _child(name: str, **attributes: Any) -> dict[str, Any]:
    return {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": name, "RIGHT_ATTRS": attributes}


def _verb(**attributes: Any) -> dict[str, Any]:
    return {"RIGHT_ID": "verb", "RIGHT_ATTRS": attributes}


ARGUMENTS = "with nsubj who:Token with dobj what:Token"
NODES = [_child("who", DEP="nsubj"), _child("what", DEP="dobj")]
QUERIES = {
    "Every verb with its subject and object": (
        f"verb:Token[pos=VERB] {ARGUMENTS}",
        [_verb(POS="VERB"), *NODES],
    ),
    "The same for three verbs": (
        f"verb:Token[lemma=buy|sell|appoint] {ARGUMENTS}",
        [_verb(LEMMA={"IN": ["buy", "sell", "appoint"]}), *NODES],
    ),
    "A name anywhere below *say*": (
        "verb:Token[lemma=say] with descendant who:Token[pos=PROPN]",
        [_verb(LEMMA="say"), _child("who", POS="PROPN") | {"REL_OP": ">>"}],
    ),
}


def _ours(path: Path, pattern: str) -> list[tuple[int, ...]]:
    with standoff.open_store(path) as store:
        return [tuple(part.start for part in hit.parts.values()) for hit in store.query(pattern)]


def _theirs(path: Path, nodes: list[dict[str, Any]]) -> list[tuple[int, ...]]:
    """Load and match with a bare vocabulary, which is quicker than loading a model for its own."""
    vocab = Vocab()
    matcher = DependencyMatcher(vocab)
    matcher.add("query", [nodes])
    return [
        tuple(doc[token].idx for token in tokens)
        for doc in DocBin().from_disk(path).get_docs(vocab)
        for _, tokens in matcher(doc)
    ]


def timings(store: Path, docbin: Path) -> Iterator[Timing]:
    """Time each query from the file on disk to the offsets of every named token, in CPU time."""
    with standoff.open_store(store) as opened:
        tokens = opened.query("Token").count()
    for job, (pattern, nodes) in QUERIES.items():
        ours, theirs = partial(_ours, store, pattern), partial(_theirs, docbin, nodes)
        hits = sorted(ours())
        agreement = "the same" if hits == sorted(theirs()) else "NOT the same"
        seconds, peer = timed(ours, 3, cpu_time), timed(theirs, 2, cpu_time)
        note = f"{len(hits):,} hits, {agreement}"
        yield Timing(f"{job}, {tokens:,} tokens", seconds, "DependencyMatcher", peer, note)


def prepare(data: Path, store: Path, docbin: Path) -> None:
    """Annotate some news, and save the same parses in a store and in a DocBin."""
    saved, vocab = DocBin(), Vocab()
    with standoff.open_store(store) as opened:
        standoff.run("annotate", articles(data, TOKENS), store=opened).raise_failures()
        for doc in opened.documents():
            converted = to_spacy(doc, vocab, lambda _: None)
            converted.spans.clear()
            saved.add(converted)
    saved.to_disk(docbin)


def measure(data: Path) -> Iterator[Timing]:
    """Time a query with many hits, one with few, and one that goes down the whole tree."""
    with TemporaryDirectory() as folder:
        paths = Path(folder, "store.db"), Path(folder, "news.spacy")
        prepare(data, *paths)
        yield from timings(*paths)
