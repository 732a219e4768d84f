"""The side of a store that a run works with: finding, reusing and replacing results."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from standoff.errors import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.part import Output
from standoff.store.corrector import Edit
from standoff.store.places import REPEAT, Place
from standoff.store.provenance import Provenance, Results
from standoff.store.summary import Summary


@dataclass(slots=True)
class StoredDocument:
    """What a store has for one document, as one pipeline finds it."""

    number: int
    digest: str
    """Its `document_digest`, as it was last read."""
    has_failed: bool
    """Whether this pipeline failed on it last time."""
    has_left: bool
    """Whether it was missing from its file when the file was last read."""
    results: list[Results] = field(default_factory=list)
    """Each pipeline's results, newest first, and then those that its clusters were made from."""
    edits: Sequence[Edit] = ()
    """Its corrections, placed in the text that is being run."""


@dataclass(slots=True)
class StoredCluster:
    """What a store has for one cluster under one pipeline."""

    number: int
    place: Place
    metadata: Mapping[str, Any]
    members: list[tuple[int, Results | None]]
    """Each member's number, and the results of it that the cluster's steps read."""
    notices: dict[Provenance, list[str]]
    """The steps whose results it holds, each with its notices."""
    has_failed: bool


class Located(NamedTuple):
    """A stored document's place, and the digests by which it can be recognised if it moves."""

    number: int
    place: Place
    file: str
    """The file that it was read from, or "" if a program gave it."""
    digest: str
    fingerprint: int
    """That of its text alone."""
    has_left: bool

    @property
    def follows_its_file(self) -> bool:
        """Whether it has no unique id of its own, so that it is deleted when it leaves its file."""
        is_repeat = bool(self.file and REPEAT.match(self.place.source, len(self.file)))
        return is_repeat or self.place.is_numbered or self.place.is_whole_file


class Payment(NamedTuple):
    """The key of an expensive result. A step whose payment is stored need not run."""

    identity: str
    """A digest of the step's code, parameters and files."""
    subject: int
    """`subject_fingerprint` of the document or cluster."""
    input: str
    """`input_digest` of what the step read."""


class PaidResult(NamedTuple):
    """A stored expensive result. If it dates from format 1, `payment.identity` is empty."""

    number: int
    payment: Payment
    made_by: Provenance
    notices: list[str]


class NewResult(NamedTuple):
    """One step's output, ready to be saved. `encoded` is what `Ledger.encoder` made of it."""

    encoded: Any
    notices: list[str]
    payment: Payment | None


@dataclass(slots=True)
class DocumentUpdate:
    """All that changes for one document. A store applies it whole or not at all."""

    document: Document
    digest: str
    stored: StoredDocument | None
    is_edited: bool = False
    """Whether its text or metadata has changed, which outdates every pipeline's results."""
    changed_layers: Collection[str] = ()
    """The imported layers that have changed, which outdates the results made from them."""
    results: dict[Provenance, Sequence[int] | NewResult] = field(default_factory=dict)
    """The pipeline's results from now on. Saving turns each into the numbers of its parts."""
    failure: Failure | None = None
    is_repeat: bool = False
    """Whether this run has already processed it, as a member of an earlier cluster.

    That cluster may not be saved yet, so the parts that it read are kept until the run ends.
    """
    number: int = 0
    """The document's number, once it is stored."""

    @property
    def edits(self) -> Sequence[Edit]:
        """The corrections that its steps see."""
        return self.stored.edits if self.stored else ()


@dataclass(slots=True)
class ClusterUpdate:
    """All that changes for one cluster."""

    cluster: Cluster
    stored: StoredCluster | None
    members: list[tuple[int, Results]]
    """Each member's number, and the results of it that the cluster's steps read."""
    kept: list[Provenance] = field(default_factory=list)
    """The steps whose stored results are still current."""
    results: dict[Provenance, NewResult] = field(default_factory=dict)
    failure: Failure | None = None


class Answers(Protocol):
    """A paid service's answers, kept by a digest of the request. It can be sent to a local worker.

    Each is tied to the document that it was asked about, so `remove` erases it.
    """

    def get(self, doc: Document, identity: str, keys: Iterable[str]) -> dict[str, Any]:
        """Return the answers that are kept for some requests, whichever document first asked."""

    def put(self, doc: Document, identity: str, key: str, answer: Any) -> None:
        """Keep one answer, a JSON value, at once. `identity` is that of the step that asked."""


class Ledger(Protocol):
    """What a run asks of a store. `name` and `home` are those of the pipeline that is running."""

    @property
    def encoder(self) -> Callable[[Document | Cluster, Output], Any]:
        """The function that prepares a step's output for saving. Workers can import and run it."""

    @property
    def answers(self) -> Answers:
        """The answers of paid services."""

    def session(self, name: str, home: str, dry_run: bool) -> AbstractContextManager[object]:
        """Hold the store for one run. Other runs wait. A dry run's changes are all taken back."""

    def documents(self, docs: Sequence[Document], home: str) -> list[StoredDocument | None]:
        """Look up documents by source and id."""

    def originals(self, numbers: Sequence[int]) -> dict[int, Document]:
        """Load documents as they arrived."""

    def cluster(self, cluster: Cluster, home: str) -> StoredCluster | None:
        """Look up a cluster by source and id."""

    def clusters_holding(self, numbers: Sequence[int], home: str) -> dict[int, Place]:
        """Find a pipeline's clusters that hold any of these documents: their places, by number."""

    def cluster_numbered(self, number: int) -> StoredCluster:
        """Look up a cluster by its number."""

    def cluster_steps(self, numbers: Sequence[int]) -> dict[int, list[Provenance]]:
        """For each cluster that holds any of these documents, list the steps that have results."""

    def parts(self, groups: Sequence[Sequence[int]]) -> list[Output]:
        """Load results of documents, each given as the numbers of its parts."""

    def cluster_output(self, cluster: int, step: Provenance) -> Output:
        """Load one result of a cluster."""

    def paid_results(self, subjects: Iterable[int]) -> list[PaidResult]:
        """List the expensive results that were made of subjects with these fingerprints."""

    def paid_output(self, number: int) -> Output:
        """Load an expensive result."""

    def paid_steps(self, stored: StoredDocument | StoredCluster) -> list[Provenance]:
        """List the expensive steps that have run on a document or cluster, before any edit too."""

    def save_documents(self, updates: Sequence[DocumentUpdate], name: str, home: str) -> None:
        """Apply a pipeline's updates in one transaction."""

    def save_cluster(self, change: ClusterUpdate, /, name: str, home: str) -> None:
        """Apply a pipeline's update in one transaction."""

    def keep_paid(
        self, results: Sequence[tuple[Document | Cluster, Provenance, NewResult]]
    ) -> None:
        """Keep expensive results at once, so that no failure of a later step can lose them."""

    def clear_clusters(self, home: str) -> list[Provenance]:
        """Delete the results of a pipeline's former cluster steps, and list those steps."""

    def save_summary(self, summary: Summary, cluster: Cluster) -> Summary:
        """Keep a summary, unless the same one is there, and return it with its number."""

    def last_number(self) -> int:
        """Return the highest number of a stored document, or 0."""

    def with_fingerprints(self, fingerprints: Iterable[int], last: int) -> list[Located]:
        """Find the documents, numbered up to `last`, whose texts have these fingerprints."""

    def located(self, numbers: Iterable[int]) -> list[Located]:
        """Find documents by number."""

    def places_from(self, files: Iterable[str]) -> list[tuple[str, int, str, str]]:
        """List the file, number, source and id of each document that came from these files."""

    def files_below(self, folder: str) -> dict[str, int]:
        """Count the stored documents of each file that lies, or once lay, below a folder."""

    def move(self, moves: Mapping[int, Place]) -> None:
        """Give documents new places, all at once, so that two may swap."""

    def leave(self, numbers: Sequence[int], may_drop: Collection[int]) -> int:
        """Note that documents are missing from their files, and return how many were deleted.

        Those in `may_drop` are deleted unless they have corrections or imported annotations.
        """

    def unread_sources(self) -> set[str]:
        """Name the files that earlier runs could not read, in whole or in part."""

    def save_unread(self, unread: Sequence[Failure], /, read_again: Iterable[str]) -> None:
        """Record what could not be read, and forget the earlier failures of files read again."""
