"""The `gate-splitter` processor."""

import re
from collections.abc import Iterator, Sequence

from standoff import Document
from standoff_nlp import SentenceSplitter

STOP = re.compile(r"""[.!?…]{1,4}(?=["'”’)\]]{0,4}\Z)""")
LINE_BREAK = re.compile(r"\r\n?|[\n\u2028\u2029]")


class GateSplitter(SentenceSplitter):
    """Find sentences as `sentence-splitter` does, and mark their ends with GATE's `Split`.

    A stop that ends a sentence is a `Split` of the kind `internal`, and each line break between
    sentences is one of the kind `external`.
    """

    writes = ("Sentence", "Split.kind")  # type: ignore[assignment]

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Add the sentences and the splits."""
        super().process_batch(docs)
        for doc in docs:
            splits = list(_splits(doc))
            starts, ends, kinds = zip(*splits, strict=True) if splits else ((), (), ())
            doc.add_layer("Split", starts, ends, kind=kinds)


def _splits(doc: Document) -> Iterator[tuple[int, int, str]]:
    starts, ends = doc["Sentence"].starts.tolist(), doc["Sentence"].ends.tolist()
    for start, end, following in zip(starts, ends, [*starts[1:], len(doc.text)], strict=False):
        if stop := STOP.search(doc.text, max(start, end - 8), end):
            yield stop.start(), stop.end(), "internal"
        for line_break in LINE_BREAK.finditer(doc.text, end, following):
            yield line_break.start(), line_break.end(), "external"
