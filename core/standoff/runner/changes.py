"""How a document that is read again differs from the stored one."""

from standoff.errors import Failure
from standoff.model.document import Document
from standoff.store.contents import document_digest, effective_metadata
from standoff.store.ledger import DocumentUpdate
from standoff.store.provenance import annotation_set


def compare(update: DocumentUpdate, stored: Document) -> Failure | None:
    """Note in an update what has changed, or refuse it if imported annotations would be lost.

    A file is the authority on the sets of annotations that it brings. The others stay.
    """
    doc = update.document
    brought = set(map(annotation_set, doc.tables)) | {None}
    kept = [part for part in stored.parts() if annotation_set(part.layer) not in brought]
    if kept and doc.text != stored.text:
        sets = ", ".join(sorted({str(annotation_set(part.layer)) for part in kept}))
        cause = (
            f"the stored document has imported annotations ({sets}), and this text differs and"
            " comes without them. To replace it, `standoff remove` it first."
        )
        return Failure(doc.source, cause, doc.id)
    if kept:
        doc.attach(kept)
        doc.metadata = {**stored.metadata, **doc.metadata}
        update.digest = document_digest(doc)
    update.is_edited = doc.text != stored.text or (
        doc.metadata != stored.metadata and effective_metadata(doc) != effective_metadata(stored)
    )
    if not update.is_edited:
        old, new = (
            {part.layer: part.contents() for part in each.parts()} for each in (stored, doc)
        )
        update.changed_layers = {name for name in {*old, *new} if old.get(name) != new.get(name)}
    return None
