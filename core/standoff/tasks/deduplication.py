"""What remains of some documents when their repeats are dropped."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from standoff.api import load, read
from standoff.errors import StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.layer import Layer
from standoff.model.passage import Passage

if TYPE_CHECKING:
    from standoff.io.inputs import Input
    from standoff.pipeline.definition import PipelineDefinition
    from standoff.runner.pipeline import Pipeline

COVERED_BY = "covered_by"
"""The feature that marks an annotation as dropped: a list of the annotations that cover it."""

CAUTION = "redundancy-remover.caution"
"""The name of the setting that `dedupe --caution` changes."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Removal(Passage):
    """A dropped snippet, and the passages that say the same."""

    covered_by: list[Passage]


@dataclass(frozen=True, slots=True)
class NearRepeat(Passage):
    """A snippet that is much like another and stayed, with the reason."""

    resembles: Passage
    reason: str


@dataclass(frozen=True, slots=True)
class Remainder:
    """One document, before and after."""

    document: str
    source: str
    original: str
    text: str
    removed: list[Removal]

    @classmethod
    def of(cls, doc: Document) -> "Remainder":
        """Cut from a document the annotations that a pipeline marked as covered."""
        removed = [
            Removal(*_fields(Passage.of(snippet)), list(map(Passage.of, cover)))
            for layer in doc.layers.values()
            if COVERED_BY in layer.features
            for snippet in layer
            if (cover := snippet[COVERED_BY])
        ]
        return cls(doc.id, doc.source, doc.text, _without(doc.text, removed), removed)


@dataclass(frozen=True)
class Deduplication(Sequence[str]):
    """The remaining text of each document of a cluster, in order, and what was dropped."""

    id: str
    documents: list[Remainder]
    known: list[Remainder]
    """The documents that were read before. They cover others, and are not output."""
    snippets: list[Passage]
    concepts: list[list[Passage]]
    """For each concept, every piece of every nugget."""
    notices: list[str]
    near_repeats: Sequence[NearRepeat] = ()
    caution: float | None = None
    """The `caution` of the `redundancy-remover`, or None if another step chose what to drop."""

    def __len__(self) -> int:
        return len(self.documents)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        found = self.documents[index]
        return found.text if isinstance(found, Remainder) else [each.text for each in found]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"Deduplication({list(self)!r})"

    def _repr_html_(self) -> str:
        from standoff.pages import notebook_html

        return notebook_html("dedupe", [self])

    @classmethod
    def of(cls, cluster: Cluster) -> "Deduplication":
        """Copy what a pipeline such as `dedupe` left in a cluster.

        A document that is both known and an input counts as known.
        """
        known = cluster.documents[: cluster.known]
        seen = {(doc.source, doc.id, doc.text) for doc in known}
        unread = [doc for doc in cluster.unread if (doc.source, doc.id, doc.text) not in seen]
        docs = [*known, *unread]
        layers = [layer for doc in docs for layer in doc.layers.values()]
        snippets = [Passage.of(s) for each in layers if COVERED_BY in each.features for s in each]
        concepts = defaultdict(list)
        for concept, piece in (found for doc in docs for found in _nuggets(doc)):
            concepts[concept].append(piece)
        ordered = [concepts[concept] for concept in sorted(concepts)]
        new, read = (list(map(Remainder.of, each)) for each in (unread, known))
        near = [found for layer in layers for found in _near_repeats(layer)]
        records = cluster.records("Removal") if "Removal" in cluster.tables else ()
        caution = next((record.get("caution") for record in records), None)
        return cls(cluster.id, new, read, snippets, ordered, cluster.notices, near, caution)

    @property
    def removed(self) -> list[Removal]:
        """Every dropped snippet, in order."""
        return [removal for document in self.documents for removal in document.removed]

    @property
    def text(self) -> str:
        """All that remains, with a blank line between documents."""
        return "\n\n".join(filter(None, (text.strip() for text in self)))

    def as_json(self, explain: bool = False) -> dict[str, Any]:
        """Return the object that `standoff dedupe --json` prints, with or without `--explain`."""

        def place(passage: Passage) -> dict[str, Any]:
            return {key: getattr(passage, key) for key in ("document", "source", "start", "end")}

        near = [
            place(n) | {"text": n.text, "resembles": place(n.resembles), "reason": n.reason}
            for n in self.near_repeats
        ]
        return {
            "id": self.id,
            "text": self.text,
            "documents": [
                {"document": d.document, "source": d.source, "text": d.text} for d in self.documents
            ],
            "removed": [
                place(r) | {"text": r.text, "covered_by": list(map(place, r.covered_by))}
                for r in self.removed
            ],
            "concepts": [list(map(place, concept)) for concept in self.concepts],
        } | ({"near_repeats": near} if explain else {})


def _fields(passage: Passage) -> tuple[str, str, str, int, int]:
    return passage.text, passage.document, passage.source, passage.start, passage.end


def _near_repeats(layer: Layer) -> Iterator[NearRepeat]:
    for snippet in layer if "kept_because" in layer.features else ():
        if reason := snippet["kept_because"]:
            other = Passage.of(snippet["resembles"])
            yield NearRepeat(*_fields(Passage.of(snippet)), other, reason)


def _nuggets(doc: Document) -> Iterator[tuple[int, Passage]]:
    for nugget in doc.layers.get("Nugget", ()):
        for start, end in nugget.fragments:
            text = " ".join(doc.text[start:end].split())
            yield nugget["concept"], Passage(text, doc.id, doc.source, start, end)


def _without(text: str, removed: Sequence[Passage]) -> str:
    """Cut passages out. Of the gaps around a cut the widest stays, so paragraphs stay apart."""
    edges = [0, *(edge for passage in removed for edge in (passage.start, passage.end)), len(text)]
    pieces: list[str] = []
    gaps: list[str] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        piece = text[start:end]
        gaps.append(piece[: len(piece) - len(piece.lstrip())])
        if piece.strip():
            gap = max(gaps, key=lambda gap: gap.count("\n")) if pieces else "" if start else gaps[0]
            pieces += [gap, piece.strip()]
            gaps = [piece[len(piece.rstrip()) :]]
    return "".join([*pieces, text[len(text.rstrip()) :]]) if pieces or not removed else ""


def dedupe(
    passages: "Input | Iterable[Input]",
    *,
    known: "Input | Iterable[Input]" = (),
    caution: float | None = None,
    pipeline: "str | Path | Pipeline" = "dedupe",
) -> Deduplication:
    """Drop each sentence that other sentences already say, keeping earlier ones by preference.

    The result is a sequence with the remaining text of each passage, which may be empty. What
    the `known` passages say is dropped too. A lower `caution`, from 0 to 1, drops more.
    """
    before = list(read(known))
    for doc in before:
        doc.id = f"known {doc.id}"  # texts are numbered from 1 on both sides
    cluster = Cluster([*before, *read(passages)], id="passages", metadata={"known": len(before)})
    loaded = load(pipeline, {} if caution is None else {CAUTION: caution})
    require_remover(loaded)
    result = Deduplication.of(loaded(cluster))
    for line in result.notices:
        log.warning("%s", line)
    return result


def require_remover(pipeline: "PipelineDefinition") -> None:
    """Refuse a pipeline that could drop nothing, whatever its input."""
    written = (features for step in pipeline.steps for features in step.scope.writes.values())
    if not any(COVERED_BY in features for features in written):
        raise StandoffError(
            f'the pipeline "{pipeline.name}" drops nothing: no step writes `{COVERED_BY}`. '
            'Add `redundancy-remover`, or use "dedupe".'
        )
