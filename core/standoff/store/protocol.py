"""What the rest of Standoff asks of a store."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias

from standoff.errors import Failure, StandoffError

if TYPE_CHECKING:
    from standoff.model.cluster import Cluster
    from standoff.model.document import Document
    from standoff.model.part import Output
    from standoff.patterns import Hits, Pattern
    from standoff.store.provenance import Provenance
    from standoff.store.summary import Summary

DATE = re.compile(r"\d{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12]\d|3[01])(T.+)?)?)?")


@dataclass(frozen=True)
class Selection:
    """Filters on stored documents. A document must pass all that are given."""

    documents: Sequence[str] = ()
    """Their ids, or their sources."""
    clusters: Sequence[str] = ()
    """The ids of clusters that they are in."""
    since: str | None = None
    """The earliest date, as `2024`, `2024-03` or `2024-03-31`."""
    until: str | None = None
    """The latest date, in the same form, inclusive."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    pipeline: str | None = None
    """The pipeline whose clusters and summaries are meant."""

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
    """A cluster as one pipeline saw it."""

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
    """`annotations`, `records`, or `features` for rows that another step made."""
    features: list[str]
    in_clusters: bool
    documents: int
    rows: int
    made_by: "Provenance | None"


@dataclass(frozen=True, slots=True)
class Held:
    """What a store has for one document, or for one cluster under one pipeline."""

    number: int
    digest: str
    results: "tuple[Provenance, ...]"
    notices: Mapping[str, list[str]] = field(default_factory=dict)
    """Those of each result, by its key."""
    has_failed: bool = False
    is_cluster: bool = False
    is_member: bool = False
    """Whether it is a document that some stored cluster holds."""


Withdrawn: TypeAlias = "list[tuple[Held, Sequence[Provenance]]]"
"""Results that go: a subject's own, and those of clusters that were derived from them."""


@dataclass(slots=True)
class Update:
    """All that changes for one document or cluster. A store applies it whole or not at all."""

    subject: "Document | Cluster"
    digest: str
    held: Held | None
    withdrawn: Withdrawn = field(default_factory=list)
    results: "list[tuple[Provenance, Any, list[str]]]" = field(default_factory=list)
    """What made each new result, its encoded output, and its notices."""
    failure: "Failure | None" = None


class Store(Protocol):
    """Documents, their layers, clusters and summaries. Use it in a `with` block."""

    def __enter__(self) -> Self: ...
    def __exit__(self, *error: object) -> None: ...

    def documents(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> "Iterator[Document]":
        """Yield documents with their own layers, or only those named, as in `Token.pos`."""

    def document(self, which: int | str, layers: Iterable[str] | None = None) -> "Document":
        """Return the one document that has this number, id or source."""

    def originals(self, selection: Selection = EVERYTHING) -> "Iterator[Document]":
        """Yield documents as they arrived, without what steps added."""

    def clusters(
        self, selection: Selection = EVERYTHING, layers: Iterable[str] | None = None
    ) -> "Iterator[Cluster]":
        """Yield each cluster that holds a selected document, once for each pipeline."""

    def cluster(self, number: int, layers: Iterable[str] | None = None) -> "Cluster":
        """Return one cluster, with all that its pipeline wrote."""

    def query(self, pattern: "str | Pattern", selection: Selection = EVERYTHING) -> "Hits":
        """Find a pattern. The hits stream."""

    def summaries(self, selection: Selection = EVERYTHING) -> "Iterator[Summary]":
        """Yield summaries, oldest first."""

    def summary(self, number: int) -> "Summary":
        """Return the summary that has this `summary_id`."""

    def list_documents(
        self, selection: Selection = EVERYTHING, offset: int = 0, limit: int | None = None
    ) -> Iterator[DocumentInfo]:
        """Describe documents, in the order in which they arrived."""

    def count_documents(self, selection: Selection = EVERYTHING) -> int:
        """Count documents."""

    def list_clusters(self, selection: Selection = EVERYTHING) -> list[ClusterInfo]:
        """Describe clusters."""

    def list_layers(self) -> list[LayerInfo]:
        """Describe every layer, and the steps that made it."""

    def failures(self) -> "list[Failure]":
        """Return the failures that no later run has mended."""

    def remove(self, selection: Selection) -> tuple[int, int]:
        """Erase documents and the summaries made from them, and count both. It needs a filter."""

    @property
    def ledger(self) -> "Ledger":
        """The side of the store that a run works with."""


class Ledger(Protocol):
    """Finding, reusing and replacing results."""

    @property
    def encoder(self) -> "Callable[[Document | Cluster, Output], Any]":
        """A function that workers can import, which prepares output for `save`."""

    def locked(self) -> AbstractContextManager[object]:
        """Wait until no other run is writing, and keep others waiting."""

    def held_documents(self, documents: "Sequence[Document]", home: str) -> list[Held | None]:
        """Look up documents for a run of the pipeline at `home`."""

    def held_cluster(self, cluster: "Cluster", home: str) -> Held | None:
        """Look up a cluster of the pipeline at `home`."""

    def clusters_around(self, document: Held) -> list[Held]:
        """Look up each cluster that a document is in."""

    def annotated_clusters(self, home: str) -> "list[Cluster]":
        """List, without their members, the clusters that hold results of the pipeline at `home`."""

    def outputs(self, wanted: "Sequence[tuple[Held, Provenance]]") -> "list[Output]":
        """Load stored results."""

    def save(self, updates: Sequence[Update], pipeline: str, home: str) -> None:
        """Apply updates in one transaction."""

    def save_summary(self, summary: "Summary", cluster: "Cluster") -> "Summary":
        """Keep a summary, unless the same one is there, and return it with its number."""

    def documents_from(self, files: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Yield each file with the source and id of every document whose source starts so."""

    def drop(self, held: Sequence[Held]) -> None:
        """Delete documents, with their results and clusters. Summaries stay."""

    def tidy(self) -> None:
        """Free what withdrawn results have left behind, if that is much."""

    def unread_sources(self) -> set[str]:
        """Name the files that earlier runs could not read, in whole or in part."""

    def save_unread(self, failures: "Sequence[Failure]", read_again: Iterable[str]) -> None:
        """Replace what is recorded against some files."""
