"""Writing a spaCy `Doc`, and `DocBin` files of them."""

import logging
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from standoff import Annotation, Document, Exporter, ExportFolder, Layer
from standoff.model import FRAGMENTS, trimmed
from standoff_formats.annotations.listing import exported_parts, heads_of, offsets
from standoff_formats.annotations.sets import SIDE_SET, UNNAMED, layer_of_type
from standoff_formats.annotations.spacy_doc.reader import ATTRIBUTES, SPAN_GROUPS, USER_DATA

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span
    from spacy.vocab import Vocab

ARGUMENTS = {"lemma": "lemmas", "pos": "pos", "tag": "tags", "morph": "morphs", "dep": "deps"}
"""For each feature of a token, the argument of `Doc` that takes it."""

MORPHOLOGY = re.compile(r"_?|[^=|]+=[^=|]+(\|[^=|]+=[^=|]+)*")
log = logging.getLogger("standoff.formats")


class DocBinExporter(Exporter):
    """One spaCy DocBin with every document, ready for `spacy train`."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents.spacy`."""
        from spacy.tokens import DocBin

        docs = (to_spacy(doc, report_loss=out.report_loss) for doc in documents)
        DocBin(docs=docs, store_user_data=True).to_disk(out.path("documents.spacy"))


def to_spacy(
    doc: Document, vocab: "Vocab | None" = None, report_loss: Callable[[str], None] = log.warning
) -> "Doc":
    """Make a spaCy `Doc` with the same text. Layers that it has no place for become span groups."""
    from spacy.tokens import Doc

    parts, token_name = exported_parts(doc), layer_of_type(doc, "Token")
    edges = {edge for part in parts.values() for side in offsets(part) for edge in side}
    words = _Words(doc, doc[token_name] if token_name else None, edges)
    prefix = (token_name or "").removesuffix("Token")
    sentence_name, entity_name = layer_of_type(doc, "Sentence", prefix), _entity_layer(doc)
    arguments = words.arguments(report_loss)
    if sentence_name and "heads" not in arguments:  # spaCy takes sentences from a parse
        firsts = {0, *(bisect_left(words.starts, start) for start in doc[sentence_name].starts)}
        arguments["sent_starts"] = [row in firsts for row in range(len(words.starts))]
    made = Doc(vocab or _blank(doc.language).vocab, **arguments)
    for name, part in parts.items():
        held = {"label", "kb_id", "id"}
        if part.spans is None:
            report_loss(f'"{name}" is left out, since spaCy holds nothing that has no span')
            continue
        if name in (token_name, sentence_name):
            held = {*ATTRIBUTES, "head"} if name == token_name else set()
        else:
            spans = [words.span(made, each, report_loss) for each in doc[name]]
            if (
                name == entity_name
                and all(a.end <= b.start for a, b in pairwise(spans))
                and all(map(len, spans))
            ):
                made.ents = spans
            else:
                made.spans[name.removeprefix(SPAN_GROUPS)] = spans
                if name == entity_name:
                    report_loss(
                        f'"{name}" spans overlap or are empty, so they are a span group, '
                        "and an entity recogniser learns nothing from the document"
                    )
        for key in part.columns.keys() - held:
            what = f'the gaps in "{name}" spans are' if key == FRAGMENTS else f'"{name}.{key}" is'
            report_loss(f"{what} left out, since spaCy has no place for that")
    if entity_name and not len(doc[entity_name]):
        made.set_ents([])  # which says that there are none, where unset would mean unknown
    made.user_data[USER_DATA] = {"id": doc.id, "metadata": dict(doc.metadata)}
    made.cats = cats if isinstance(cats := doc.metadata.get("cats"), dict) else {}
    return made


def _entity_layer(doc: Document) -> str | None:
    """Choose the layer for `ents`. A model would learn from it, so rejected labels never count."""
    names = [name for name in doc.layers if name.rpartition("/")[2] == "Entity"]
    return min(
        (name for name in names if not SIDE_SET.match(name)),
        key=lambda name: (not len(doc[name]), name != "Entity", name != f"{UNNAMED}/Entity"),
        default=None,
    )


class _Words:
    """A text cut as spaCy needs it: every character is in a word, or is the space after one."""

    def __init__(self, doc: Document, tokens: Layer | None, edges: set[int]) -> None:
        self.text, self.tokens = doc.text, tokens
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.rows: dict[int, int] = {}  # the word that each token became
        if tokens is None:  # cut at every annotation too, so that each one falls on words
            found = _blank(doc.language).tokenizer(doc.text)
            cuts = sorted({*edges, *(edge for t in found for edge in (t.idx, t.idx + len(t)))})
            spans = [trimmed(doc.text, start, end) for start, end in pairwise(cuts)]
        else:
            spans = list(zip(*offsets(tokens.whole()), strict=True))
        for ordinal, (start, end) in enumerate(spans):
            if start < end and start >= (self.ends[-1] if self.ends else 0):
                self._fill(start)
                self.rows[ordinal] = len(self.starts)
                self.starts.append(start)
                self.ends.append(end)
        self._fill(len(doc.text))

    def arguments(self, report_loss: Callable[[str], None]) -> dict[str, Any]:
        """Return what `Doc` is made from."""
        from spacy.parts_of_speech import IDS

        text, tokens, size = self.text, self.tokens, len(self.starts)
        following = [*self.starts[1:], len(text)]
        arguments: dict[str, Any] = {
            "words": [text[start:end] for start, end in zip(self.starts, self.ends, strict=True)],
            "spaces": [end < start for end, start in zip(self.ends, following, strict=False)],
        }
        if tokens is None:
            return arguments
        if len(self.rows) < len(tokens):
            report_loss(f'"{tokens.name}" annotations that overlap or are empty are left out')
        for feature in ARGUMENTS.keys() & tokens.features:
            column, cells = tokens.column(feature), [""] * size
            for ordinal, row in self.rows.items():
                cells[row] = str(column[ordinal] or "")
            if feature == "pos" and not IDS.keys() >= set(cells):
                report_loss(f'"{tokens.name}.pos" is left out, since it is not Universal POS tags')
            elif feature == "morph" and not all(map(MORPHOLOGY.fullmatch, set(cells))):
                report_loss(f'"{tokens.name}.morph" is left out, since it is not Name=Value pairs')
            else:
                arguments[ARGUMENTS[feature]] = cells
        if "head" in tokens.features and ("deps" not in arguments or (heads_of(tokens) < -1).any()):
            report_loss(f'"{tokens.name}.head" is left out, since it is no dependency parse')
        elif "head" in tokens.features:
            heads = arguments["heads"] = [max(row - 1, 0) for row in range(size)]
            deps = arguments["deps"] = [dep or "dep" for dep in arguments["deps"]]
            links = heads_of(tokens).tolist()
            for ordinal, row in self.rows.items():
                heads[row] = self.rows.get(links[ordinal], row)
                deps[row] = "ROOT" if heads[row] == row else deps[row]
            heads[0] = heads[0] if 0 in self.rows.values() else min(1, size - 1)
        return arguments

    def span(
        self, made: "Doc", annotation: Annotation, report_loss: Callable[[str], None]
    ) -> "Span":
        """Return the words that an annotation touches."""
        from spacy.tokens import Span

        first = bisect_right(self.ends, annotation.start)
        last = max(first, bisect_left(self.starts, annotation.end))
        name = annotation.table.name
        label = annotation.get("label", "" if name.startswith(SPAN_GROUPS) else name.split("/")[-1])
        kb_id, id = (str(annotation.get(key, "")) for key in ("kb_id", "id"))
        span = Span(made, first, last, str(label), kb_id=kb_id, span_id=id)
        if (span.start_char, span.end_char) != (annotation.start, annotation.end):
            report_loss(f'"{name}" spans that do not fall on tokens are moved to the nearest')
        return span

    def _fill(self, until: int) -> None:
        """Make a word of what lies between the last word, with its space, and `until`."""
        start = self.ends[-1] if self.ends else 0
        start += bool(self.ends) and self.text.startswith(" ", start, until)
        if start < until:
            self.starts.append(start)
            self.ends.append(until)


@cache
def _blank(language: str) -> Any:
    import spacy

    try:
        return spacy.blank(language)
    except ImportError:
        return spacy.blank("xx")
