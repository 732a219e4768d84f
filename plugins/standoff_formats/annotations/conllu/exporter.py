"""Writing CoNLL-U. A treebank goes back as it came; other tokens get their spacing in MISC."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from standoff import Annotation, Document, Exporter, StandoffError
from standoff.export_folder import ExportFolder
from standoff_formats.annotations.conllu import fields as column
from standoff_formats.annotations.listing import exported_parts, offsets
from standoff_formats.annotations.sets import layer_of_type
from standoff_formats.documents.blocks import one_line

BREAK = re.compile(r"[^\S ]")
HELD = {
    column.TOKEN: {*column.FEATURES.values(), "head", "form"},
    column.SENTENCE: {"sent_id", "comments"},
    column.MULTIWORD: {*column.FEATURES.values(), "words"},
    column.EMPTY: {*column.FEATURES.values(), "id", "form", "sentence"},
}


class ConlluExporter(Exporter):
    """A CoNLL-U file for each document, from its tokens and sentences."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.conllu`."""

        def files(doc: Document) -> dict[str, bytes]:
            lines = _Treebank(doc, out.report_loss).lines() if doc.text.strip() else []
            return {".conllu": "".join(f"{line}\n" for line in lines).encode()}

        out.write_each(documents, files)


class _Treebank:
    """The lines of one document."""

    def __init__(self, doc: Document, report_loss: Callable[[str], None]) -> None:
        name = layer_of_type(doc, column.TOKEN)
        if name is None:
            raise StandoffError("CoNLL-U needs a Token layer. Run `annotate` on it first.")
        prefix = name.removesuffix(column.TOKEN)
        self.doc, self.report_loss, self.tokens = doc, report_loss, doc[name]
        self.sentences = doc.layers.get(layer_of_type(doc, column.SENTENCE, prefix) or "")
        self.starts, self.ends = offsets(self.tokens.whole())
        self.multiwords = {
            each["words"][0].ordinal: each
            for each in self._linked(prefix + column.MULTIWORD, "words")
        }
        self.empty_nodes = defaultdict[tuple[int, int], list[Annotation]](list)
        for node in self._linked(prefix + column.EMPTY, "sentence"):
            self.empty_nodes[node["sentence"].ordinal, int(float(node["id"]))].append(node)
        self._report(prefix)

    def lines(self) -> Iterator[str]:
        size, sentences = len(self.tokens), self.sentences
        opening = (
            {}
            if not sentences
            else {
                rows.start: each
                for rows, each in zip(self.tokens.slices(sentences), sentences, strict=True)
            }
        )
        verbatim = (
            bool(sentences)
            and not sentences.lacks("comments")
            and sentences.name.removesuffix(column.SENTENCE) + column.TOKEN == self.tokens.name
        )
        cells = self._cells(verbatim)
        heads = self._heads()
        for number, (first, last) in enumerate(pairwise(sorted({0, *opening, size})), 1):
            sentence = opening.get(first)
            yield from (
                sentence["comments"]
                if verbatim and sentence
                else self._comments(number, first, last)
            )
            ordinal = sentence.ordinal if sentence else -1
            yield from map(self._row, self.empty_nodes.get((ordinal, 0), ()))
            for id, row in enumerate(range(first, last), 1):
                if multiword := self.multiwords.get(row):
                    yield self._row(multiword, f"{id}-{id + len(multiword['words']) - 1}")
                before, after = cells[row]
                yield f"{id}\t{before}\t{self._head(heads[row], row, first, last)}\t{after}"
                if self.empty_nodes:
                    yield from map(self._row, self.empty_nodes.get((ordinal, id), ()))
            yield ""

    def _linked(self, name: str, feature: str) -> list[Annotation]:
        """Return the annotations of a layer, if they still refer to their tokens or sentence."""
        found = self.doc.layers.get(name) or ()
        targets = [each.get(feature) for each in found]
        firsts = [each[0] if isinstance(each, list) and each else each for each in targets]
        return list(found) if all(isinstance(each, Annotation) for each in firsts) else []

    def _report(self, prefix: str) -> None:
        written = {self.tokens.name: column.TOKEN}
        written |= {self.sentences.name: column.SENTENCE} if self.sentences else {}
        written |= {prefix + column.MULTIWORD: column.MULTIWORD} if self.multiwords else {}
        written |= {prefix + column.EMPTY: column.EMPTY} if self.empty_nodes else {}
        lost = ["metadata"] if self.doc.metadata else []
        for name, part in exported_parts(self.doc).items():
            extra = [
                f'"{name}.{key}"'
                for key in part.columns
                if key not in HELD.get(written.get(name, ""), ())
            ]
            lost += extra if name in written else [f'"{name}"']
        for what in lost:
            self.report_loss(f"{what} is left out, since CoNLL-U has no place for it")

    def _cells(self, verbatim: bool) -> list[tuple[str, str]]:
        """Return, for each token, its columns from FORM to FEATS and those after HEAD."""
        values = {name: self._values(name) for name in ("form", *column.FEATURES.values())}
        texts = [
            self.doc.text[start:end] for start, end in zip(self.starts, self.ends, strict=True)
        ]
        values["form"] = [form or text for form, text in zip(values["form"], texts, strict=True)]
        if not verbatim:
            values["misc"] = list(map(_with_spacing, values["misc"], self._spacing()))
            values["dep"] = ["root" if dep == "ROOT" else dep for dep in values["dep"]]
        columns = [self._column(cells) for cells in values.values()]
        before, after = (
            map("\t".join, zip(*side, strict=True)) for side in (columns[:5], columns[5:])
        )
        return list(zip(before, after, strict=True))

    def _values(self, name: str) -> Sequence[Any]:
        return [None] * len(self.tokens) if self.tokens.lacks(name) else self.tokens.column(name)

    def _column(self, values: Sequence[Any]) -> list[str]:
        cells = ["_" if value is None or value == "" else str(value) for value in values]
        if not BREAK.search("".join(cells).replace("\xa0", "")):
            return cells
        self.report_loss("tabs and line ends inside tokens and their features became spaces")
        return [BREAK.sub(" ", cell) for cell in cells]

    def _spacing(self) -> Iterator[list[str]]:
        text, last = self.doc.text, len(self.starts) - 1
        for row, (end, following) in enumerate(
            zip(self.ends, [*self.starts[1:], len(text)], strict=True)
        ):
            if following < end:
                self.report_loss("tokens overlap, so the text cannot be rebuilt from them")
            gap, before = text[end:following], "" if row else text[: self.starts[0]]
            stated = [f"SpacesBefore={column.escape_gap(before)}"] if before else []
            if gap != " " * (row < last):
                stated.append(f"SpacesAfter={column.escape_gap(gap)}" if gap else "SpaceAfter=No")
            yield stated

    def _heads(self) -> list[int]:
        column = self.tokens.columns.get("head")
        heads = column.values if column else [None] * len(self.tokens)
        return [
            -1
            if head is None
            else head.ordinal
            if getattr(head, "layer", None) == self.tokens.name
            else -2
            for head in heads
        ]

    def _head(self, head: int, row: int, first: int, last: int) -> int | str:
        if first <= head < last:
            return 0 if head == row else head - first + 1
        if head != -1:
            self.report_loss("heads that are no token of the same sentence are left out")
        return "_"

    def _comments(self, number: int, first: int, last: int) -> Iterator[str]:
        text, start, id = self.doc.text, self.starts[first], one_line(self.doc.id) or "document"
        if first == 0:
            yield f"# newdoc id = {id}"
        if first == 0 or text.count("\n", self.ends[first - 1], start) > 1:
            yield "# newpar"
        yield f"# sent_id = {id.replace(' ', '_')}-{number}"
        yield f"# text = {one_line(text[start : self.ends[last - 1]])}"

    def _row(self, annotation: Annotation, id: str | None = None) -> str:
        cells = [annotation.get(column.FEATURES.get(place, "head")) for place in range(2, 10)]
        return "\t".join(
            self._column([id or annotation["id"], annotation.get("form", annotation.text), *cells])
        )


def _with_spacing(misc: Any, spacing: list[str]) -> str:
    others = [item for item in str(misc).split("|") if not item.startswith("Space")] if misc else []
    return "|".join(others + spacing)
