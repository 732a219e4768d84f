"""What the rest of Standoff asks of a store."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self

from standoff.errors import Failure, StandoffError

if TYPE_CHECKING:
    from standoff.io.listing import ListedDocument
    from standoff.model.cluster import Cluster
    from standoff.model.document import Document
    from standoff.patterns import Hits, Pattern
    from standoff.store.corrections import Correction
    from standoff.store.ledger import Ledger
    from standoff.store.provenance import Provenance
    from standoff.store.summary import Summary

DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T.+)?)?)?")


@dataclass(frozen=True)
class Selection:
    """Filters on stored documents. A document must pass all that are given."""

    documents: Sequence[str] = ()
    """Their ids, or the absolute paths of their files or folders."""
    clusters: Sequence[str] = ()
    """The ids of clusters that they are in."""
    since: str | None = None
    """The earliest date, as `2024`, `2024-03` or `2024-03-31`."""
    until: str | None = None
    """The latest date, in the same form, inclusive."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Values that their metadata must have. They are compared as text, so `2020` finds "2020"."""
    pipeline: str | None = None
    """The name or file of the pipeline whose results are meant. By default, the newest of any."""
    checked: bool | None = None
    """True for only the documents that a person has marked as checked, False for the others."""
    corrected: bool = True
    """False for each step's own output, without the corrections."""
    search: str | None = None
    """A string to find in their id, source, title or text. Case is ignored."""
    numbers: Sequence[int] | None = None
    """Their numbers in the store, as `DocumentInfo` and `Store.document_numbers` give them."""

    def __post_init__(self) -> None:
        for name in ("documents", "clusters"):
            if isinstance(one := getattr(self, name), str):
                object.__setattr__(self, name, [one])
        for date in filter(None, (self.since, self.until)):
            if not DATE.fullmatch(date):
                raise StandoffError(f'"{date}" is no date such as 2024, 2024-03 or 2024-03-31')


EVERYTHING = Selection()


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    """A stored document, without its text and layers."""

    number: int
    """Its row in the store, which an edit does not change."""
    id: str
    source: str
    metadata: dict[str, Any]
    length: int


@dataclass(frozen=True, slots=True)
class ClusterInfo:
    """A stored cluster. Each pipeline that ran on a cluster has a copy, with its own number."""

    number: int
    id: str
    source: str
    pipeline: str
    metadata: dict[str, Any]
    documents: int


@dataclass(frozen=True, slots=True)
class LayerInfo:
    """What one step, or the input, gave one layer throughout a store."""

    layer: str
    kind: str
    """`annotations`, `records`, or `features` if it only added to rows that another step made."""
    features: list[str]
    in_clusters: bool
    documents: int
    rows: int
    made_by: "Provenance | None"
    """None if the layer came with the input."""


@dataclass(frozen=True, slots=True)
class PipelineInfo:
    """A pipeline that has results in a store."""

    name: str
    home: str
    """The path of its file, or its name if it is installed. Two files may give the same name."""
    documents: int
    clusters: int


@dataclass(frozen=True, slots=True)
class Erased:
    """What `Store.prune` erased, or would erase."""

    documents: "list[DocumentInfo]"
    paid_results: int
    answers: int
    bytes: int
    """About how much room that frees."""


class Store(Protocol):
    """Documents, their layers, clusters and summaries. Use it in a `with` block."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *error: object) -> None: ...

    def documents(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> "Iterator[Document]":
        """Yield documents with their own layers, or only those named, as in `Token.pos`."""

    def document(
        self,
        which: int | str,
        layers: Iterable[str] | None = None,
        *,
        pipeline: str | None = None,
        corrected: bool = True,
    ) -> "Document":
        """Return the one document that has this number, id or source. See `Selection`."""

    def listed(
        self, readings: Sequence[tuple[Selection, Collection[str]]], features: Sequence[str]
    ) -> "Iterator[ListedDocument]":
        """Yield documents with their annotations as tuples, several times as fast as `documents`.

        Each of `readings` is a selection and the names of the layers to read under it, so that one
        pass can compare two pipelines. The first selection chooses the documents. Of the others,
        only `pipeline` and `corrected` count. Each tuple carries the values of `features`.
        """

    def originals(self, selection: Selection = EVERYTHING) -> "Iterator[Document]":
        """Yield documents as they arrived, without what steps added."""

    def clusters(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> "Iterator[Cluster]":
        """Yield each cluster that holds a selected document, once for each pipeline that ran."""

    def cluster(self, number: int, layers: Iterable[str] | None = None) -> "Cluster":
        """Return one cluster, with all that its pipeline wrote."""

    def query(self, pattern: "str | Pattern", selection: Selection = EVERYTHING) -> "Hits":
        """Find a pattern. The hits are fetched as they are iterated over."""

    def annotated(self, selection: Selection = EVERYTHING) -> "Iterator[Document | Cluster]":
        """Yield what an export writes: a chosen pipeline's clusters, then all other documents.

        If only some members of a cluster pass the filters, they are yielded as lone documents.
        """

    def summaries(self, selection: Selection = EVERYTHING) -> "Iterator[Summary]":
        """Yield summaries, oldest first."""

    def summary(self, number: int) -> "Summary":
        """Return the summary that has this `summary_id`."""

    def list_documents(
        self,
        selection: Selection = EVERYTHING,
        offset: int = 0,
        limit: int | None = None,
        order: str = "number",
        descending: bool = False,
    ) -> Iterator[DocumentInfo]:
        """Describe documents, in order of `number`, `id`, `source`, `title`, `date` or `length`."""

    def document_numbers(
        self, selection: Selection = EVERYTHING, order: str = "number", descending: bool = False
    ) -> list[int]:
        """List just the numbers of documents, which is quicker than `list_documents`."""

    def count_documents(self, selection: Selection = EVERYTHING) -> int:
        """Count documents."""

    def list_clusters(self, selection: Selection = EVERYTHING) -> list[ClusterInfo]:
        """Describe clusters."""

    def list_layers(
        self, pipeline: str | None = None, in_clusters: bool = False
    ) -> list[LayerInfo]:
        """Describe the newest layers, or one pipeline's, and the steps that made them.

        It counts their rows, so it is slower than `layer_features`. `in_clusters` keeps it to what
        cluster steps wrote.
        """

    def layer_features(self, pipeline: str | None = None) -> dict[str, list[str]]:
        """Name the layers of annotations, with their features, except what cluster steps wrote."""

    def list_pipelines(self) -> list[PipelineInfo]:
        """Describe the pipelines that have run into this store."""

    def failures(self) -> "list[Failure]":
        """Return the failures that no later run has mended."""

    def remove(self, selection: Selection, dry_run: bool = False) -> tuple[int, int]:
        """Erase documents and all that was made from them, and leave no trace in the file.

        It refuses a selection with no filter. It returns how many documents and summaries went.
        """

    def prune(self, pipelines: Iterable[str] = (), dry_run: bool = False) -> Erased:
        """Erase the results that no pipeline uses, and the documents whose source is gone.

        A document with corrections stays. `pipelines` names some whose results are to go too.
        """

    def correct(
        self, corrections: "Correction | Iterable[Correction]", dry_run: bool = False
    ) -> "list[Correction]":
        """Record and apply corrections, all or none. Return the new ones, with their numbers."""

    def corrections(
        self, selection: Selection = EVERYTHING, undone: bool = False
    ) -> "list[Correction]":
        """List the corrections in force, oldest first; with `undone`, the whole log."""

    def undo(self, numbers: int | Iterable[int], dry_run: bool = False) -> "list[Correction]":
        """Take back corrections, and return them. The log keeps them, marked as undone."""

    @property
    def ledger(self) -> "Ledger":
        """The side of the store that a run works with."""
