"""Taking what a step wrote out of its view, and giving it to the real document or cluster."""

from collections.abc import Iterator, Sequence

from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.layer import Layer
from standoff.model.owner import Owner, in_text_order
from standoff.model.part import Output, Part
from standoff.model.scope import Scope
from standoff.model.table import Records
from standoff.model.values import CLUSTER
from standoff.pipeline.step import Step
from standoff.store.corrector import Corrector, Edit


def output_of(view: Document | Cluster, scope: Scope) -> Output:
    """Return a part for each layer that a step declares, empty if it had nothing to say."""
    if isinstance(view, Document):
        for layer in filter(scope.creates, scope.writes):
            _ensure(view, layer)
        absent = [Part(layer, "features", 0, {}) for layer in scope.writes.keys() - view.tables]
        return in_text_order({None: [*_drafts(view, scope), *absent]})
    for layer in filter(scope.creates, scope.writes):
        for owner in view if any(layer in doc.tables for doc in view) else [view]:
            _ensure(owner, layer)
    return in_text_order({each.position: list(_drafts(each, scope)) for each in (view, *view)})


def attach(subject: Document | Cluster, output: Output) -> None:
    """Add finished output to a document, or to a cluster and its members."""
    for position, parts in output.items():
        if isinstance(subject, Cluster) and position is not None and position != CLUSTER:
            subject.documents[position].attach(parts)
        else:
            subject.attach(parts)


class Attacher:
    """Gives a subject its steps' output, in order, with a person's corrections applied."""

    def __init__(
        self, subject: Document | Cluster, edits: Sequence[Edit], steps: Sequence[Step]
    ) -> None:
        self._subject = subject
        self._corrector = Corrector(edits, edits, (s.scope for s in steps)) if edits else None
        if edits:
            self({None: [table.whole() for table in subject.tables.values()]})

    def __call__(self, output: Output) -> None:
        """Add one step's output."""
        if self._corrector:
            output = {None: self._corrector.corrected(output.get(None, []))}
        attach(self._subject, output)


def _ensure(owner: Owner, layer: str) -> None:
    if layer not in owner.tables:
        empty = Layer(owner, layer) if isinstance(owner, Document) else Records(owner, layer)
        owner.tables[layer] = empty


def _drafts(owner: Owner, scope: Scope) -> Iterator[Part]:
    return (owner.tables[layer].drafted() for layer in scope.writes if layer in owner.tables)
