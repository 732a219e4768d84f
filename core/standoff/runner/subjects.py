"""Documents and clusters as a run takes them in."""

from dataclasses import replace

from standoff.errors import Failure
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.scope import UNNAMED_SET, Scope, is_imported

NO_LAYERS = Scope({}, {}, {})


def admitted(given: Document) -> Document:
    """Copy a document. The layers that it brings get a set, so that no step writes to them."""
    doc, parts = given.view(NO_LAYERS), given.parts()
    if not all(is_imported(part.layer) for part in parts):
        parts = [
            replace(part, layer=_in_a_set(part.layer)).redirected(
                lambda ref: ref._replace(layer=_in_a_set(ref.layer))
            )
            for part in parts
        ]
    doc.scope = None
    doc.attach(parts)
    return doc


def failure_of(subject: Document | Cluster, step: str, cause: str) -> Failure:
    """Record that a step could not process a document or cluster."""
    if isinstance(subject, Cluster):
        return Failure(f'cluster "{subject.id}"', cause, step=step)
    return Failure(subject.source, cause, subject.id, step)


def _in_a_set(layer: str) -> str:
    return layer if is_imported(layer) else f"{UNNAMED_SET}/{layer}"
