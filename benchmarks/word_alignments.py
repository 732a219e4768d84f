"""Sentence pairs with word alignments (Edinburgh and MTRef), parsed with their own tokens."""

import json
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path

from standoff import Cluster, Document
from standoff_concepts.alignment.word_links import EncodedSnippet, encode
from standoff_concepts.snippets import read_snippets
from standoff_nlp.parser import Parser


def aligned_pairs(
    data: Path, name: str
) -> Iterator[tuple[EncodedSnippet, EncodedSnippet, set, set]]:
    """Yield the two sentences of each pair, its sure links and its possible ones."""
    with (data / "alignment" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    docs = [_document(row[side]) for row in rows for side in "ab"]
    parser = Parser(keep_sentences=True)
    parser.setup()
    parser.process_batch(docs)
    snippets, _ = read_snippets(Cluster(docs))
    encoded = encode(snippets)
    for row in rows:
        sure, possible = (set(map(tuple, row[kind])) for kind in ("sure", "possible"))
        yield next(encoded), next(encoded), sure, possible


def _document(words: Sequence[str]) -> Document:
    doc = Document(" ".join(words))
    edges = list(accumulate((len(word) + 1 for word in words), initial=0))
    doc.add_layer("Token", edges[:-1], [edge - 1 for edge in edges[1:]], norm=[None] * len(words))
    doc.add_layer("Sentence", [0], [len(doc.text)])
    return doc
