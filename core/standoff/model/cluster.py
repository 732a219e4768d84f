"""An ordered set of documents that are treated together."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from standoff.errors import StandoffError
from standoff.model.document import Document
from standoff.model.language import language_code
from standoff.model.owner import Owner
from standoff.model.scope import Scope
from standoff.model.values import CLUSTER


class Cluster(Owner):
    """A list of documents that are treated together, such as the reports behind one summary.

    It has metadata of its own, such as a query, and the records that cluster steps add.

        cluster = Cluster([Document("Ann left."), Document("Bo came.")], metadata={"words": 50})
        [doc.text for doc in cluster]
    """

    position = CLUSTER

    def __init__(
        self,
        documents: Iterable[Document],
        *,
        id: str = "",
        source: str = "",
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(id, source, metadata)
        self.documents = self._adopt(documents)
        self.notices: list[str] = []
        """What its steps want the user to know. They are stored, and shown again on reuse."""

    def __len__(self) -> int:
        return len(self.documents)

    def __iter__(self) -> Iterator[Document]:
        return iter(self.documents)

    def __repr__(self) -> str:
        return f"<Cluster {self.id!r}: {len(self)} documents>"

    def __getstate__(self) -> tuple[Any, ...]:
        parts = [table.whole() for table in self.tables.values()]
        return self.documents, self.id, self.source, self.metadata, self.notices, parts

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        documents, self.id, self.source, self.metadata, self.notices, parts = state
        self.documents, self.tables, self.scope = self._adopt(documents), {}, None
        self.attach(parts)

    @property
    def language(self) -> str:
        """The language that the metadata gives, or else that of most of the text."""
        if stated := language_code(self.metadata.get("language")):
            return stated
        lengths = Counter[str]()
        for doc in self:
            lengths[doc.language] += len(doc.text)
        return max(lengths, key=lengths.__getitem__, default="en")

    @property
    def known(self) -> int:
        """How many documents, at the start, are only background: the metadata's `known`."""
        count = self.metadata.get("known") or 0
        if type(count) is not int or not 0 <= count <= len(self):
            raise StandoffError(
                f'the metadata "known" counts the documents that come first and were read before,'
                f" so it must be a whole number from 0 to {len(self)}, not {count!r}"
            )
        return count

    @property
    def unread(self) -> tuple[Document, ...]:
        """The documents after the `known` ones."""
        return self.documents[self.known :]

    def with_members(self, members: Sequence[Document]) -> "Cluster":
        """Return a cluster with this one's id and metadata, and only some of its documents."""
        metadata = dict(self.metadata)
        if len(members) < len(self) and self.known:
            kept = {(doc.source, doc.id) for doc in members}
            background = self.documents[: self.known]
            metadata["known"] = sum((doc.source, doc.id) in kept for doc in background)
        cluster = Cluster(members, id=self.id, source=self.source, metadata=metadata)
        cluster.notices += self.notices
        return cluster

    def view(self, scope: Scope | None = None) -> "Cluster":
        """Return a cheap copy. With a scope, it has only what a step declares."""
        view = Cluster(doc.view(scope) for doc in self)
        view._become_view_of(self, scope)
        return view

    def _adopt(self, documents: Iterable[Document]) -> tuple[Document, ...]:
        """Make documents members. One that belongs to another cluster is copied first."""
        members: list[Document] = []
        for doc in documents:
            member = doc if doc.cluster is None else doc.view()
            member.cluster, member.position = self, len(members)
            members.append(member)
        return tuple(members)

    def _neighbour(self, position: int) -> Owner:
        return self if position == CLUSTER else self.documents[position]
