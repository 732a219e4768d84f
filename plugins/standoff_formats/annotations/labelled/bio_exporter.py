"""Writing a token and its tag on each line."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from standoff import Document, Exporter, ExportFolder
from standoff_formats.annotations.labelled.bio import DOCUMENT_START
from standoff_formats.annotations.labelled.flat import SEGMENTS, FlatLabels, Span
from standoff_formats.annotations.listing import offsets
from standoff_formats.annotations.sets import layer_of_type

Words = Sequence[tuple[int, int]]


class BioExporter(Exporter):
    """One file with a token, a tab and a tag on each line, and `-DOCSTART-` before a document."""

    def __init__(self, scheme: str = "BIIB") -> None:
        """`scheme` has the letters for a span's first, inner and last token, and for a lone one."""
        self.scheme = scheme

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.conll`."""
        with out.path("documents.conll").open("w", encoding="utf-8", newline="") as stream:
            for doc in documents:
                labels = FlatLabels(doc, out, "BIO")
                labels.report_unchosen(held=lambda name: name.rpartition("/")[2] in SEGMENTS)
                out.report_loss("ids, metadata and spacing are left out, since BIO has only tokens")
                if not labels.has_spans:
                    out.report_loss("no layer of labels is exported, so every token is tagged O")
                if labels.relations or labels.categories:
                    out.report_loss("relations and document labels are left out of BIO")
                words = _unspaced(doc.text, labels.words())
                start, lines, tags = self.lines(labels, words, out)
                stream.write(start + "\n\n")
                for first, last in pairwise(_sentence_edges(doc, words, tags)):
                    stream.write("\n".join(lines[first:last]) + "\n\n")

    def lines(
        self, labels: FlatLabels, words: Words, out: ExportFolder
    ) -> tuple[str, list[str], list[str]]:
        """Return the line that starts a document, a line for each word, and its tag."""
        spans = labels.spans
        if labels.main:
            spans = [span for span in spans if span.row.layer == labels.main]
            for name in {span.row.layer for span in labels.spans} - {labels.main}:
                out.report_loss(f'"{name}" is left out, since BIO has one tag for a token')
        tags, text = self.tags(spans, words, out), labels.doc.text
        lines = [f"{text[a:b]}\t{tag}" for (a, b), tag in zip(words, tags, strict=True)]
        return f"{DOCUMENT_START}\tO", lines, tags

    def tags(self, spans: Iterable[Span], words: Words, out: ExportFolder) -> list[str]:
        """Tag each word. Of spans that overlap, the first and then the longest stays."""
        starts, ends = [start for start, _ in words], [end for _, end in words]
        tags, free = ["O"] * len(words), 0
        begin, inside, end, single = list(self.scheme)
        for span in spans:
            first, last = bisect_right(ends, span.start), bisect_left(starts, span.end)
            if first < free or first >= last:
                out.report_loss("spans that overlap another, or hold no token, are left out")
                continue
            if (label := "_".join(span.label.split()) or "_") != span.label:
                out.report_loss('white space in labels became "_"')
            letters = begin + inside * (last - first - 2) + end if last - first > 1 else single
            tags[first:last], free = [f"{letter}-{label}" for letter in letters], last
        return tags


class Conll2003Exporter(BioExporter):
    """The four columns of CoNLL-2003: token, part of speech, chunk and entity, in BIO tags."""

    def lines(
        self, labels: FlatLabels, words: Words, out: ExportFolder
    ) -> tuple[str, list[str], list[str]]:
        """Take the part of speech from `Token.tag`, and chunks from a layer `Chunk`."""
        doc, chunk_layer = labels.doc, layer_of_type(labels.doc, "Chunk")
        chunks = [
            span._replace(label=span.label.rpartition(":")[2])
            for span in labels.spans
            if span.row.layer == chunk_layer != labels.main
        ]
        labels.spans = [
            span for span in labels.spans if not chunks or span.row.layer != chunk_layer
        ]
        tags = super().lines(labels, words, out)[2]
        tokens = doc[name] if (name := layer_of_type(doc, "Token")) else ()
        parts = {token.start: "_".join(str(token.get("tag", "")).split()) for token in tokens}
        lines = [
            f"{doc.text[start:end]} {parts.get(start) or '-X-'} {chunk} {tag}"
            for (start, end), chunk, tag in zip(
                words, self.tags(chunks, words, out), tags, strict=True
            )
        ]
        return f"{DOCUMENT_START} -X- -X- O", lines, tags


def _unspaced(text: str, words: Words) -> Words:
    """Split tokens that hold white space, which would pass for the end of a column."""
    piece = re.compile(r"\S+")
    return [found.span() for word in words for found in piece.finditer(text, *word)]


def _sentence_edges(doc: Document, words: Words, tags: list[str]) -> Iterator[int]:
    """Yield the words at which sentences, or else lines, start. None starts inside a span."""
    if name := layer_of_type(doc, "Sentence"):
        cuts = offsets(doc[name].whole())[0]
    else:
        cuts = [found.end() for found in re.finditer("\n", doc.text)]
    starts = [start for start, _ in words]
    for edge in sorted({0, *(bisect_left(starts, cut) for cut in cuts), len(words)}):
        if edge == len(words) or tags[edge][0] not in "IE":
            yield edge
