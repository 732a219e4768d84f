"""Digests of what documents hold. Stores keep them, so a change here needs a migration."""

import hashlib
from collections.abc import Mapping
from typing import Any

from standoff.io.digests import digest
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.owner import Owner
from standoff.model.part import FRAGMENTS, Part
from standoff.model.scope import Features, allows


def document_digest(doc: Document) -> str:
    """Digest all that a document arrives with: text, metadata and layers."""
    layers = {name: table.whole().contents() for name, table in doc.tables.items()}
    return digest([doc.text, doc.metadata, layers])


def fingerprint(text: str) -> int:
    """Digest a text into a 64-bit integer, which makes a small index."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], signed=True)


def effective_metadata(subject: Document | Cluster) -> Mapping[str, Any]:
    """Return the metadata, without `language` if that only states what would be detected.

    So `--language en` on English text outdates no result.
    """
    stated = subject.metadata.get("language")
    if stated is None:
        return subject.metadata
    if isinstance(subject, Document):
        adds_nothing = subject.language == Document(subject.text).language
    else:
        adds_nothing = all(doc.metadata.get("language") == stated for doc in subject)
    return {k: v for k, v in subject.metadata.items() if not (adds_nothing and k == "language")}


def subject_fingerprint(subject: Document | Cluster) -> int:
    """Digest the texts and metadata of a document or cluster, whatever its id and source."""
    docs = subject.documents if isinstance(subject, Cluster) else [subject]
    own = effective_metadata(subject) if isinstance(subject, Cluster) else None
    return fingerprint(digest([own, [(doc.text, effective_metadata(doc)) for doc in docs]]))


def input_digest(subject: Document | Cluster, reads: Features) -> str:
    """Digest all that a step can read: texts, metadata, and the layers that it declares."""
    owners = [subject, *subject] if isinstance(subject, Cluster) else [subject]
    return digest([subject_fingerprint(subject), [_declared(owner, reads) for owner in owners]])


def _declared(owner: Owner, reads: Features) -> dict[str, Any]:
    found = {}
    for layer in reads.keys() & owner.tables.keys():
        part, features = owner.tables[layer].whole(), reads[layer] | {FRAGMENTS}
        columns = {name: each for name, each in part.columns.items() if allows(features, name)}
        found[layer] = Part(layer, part.kind, part.size, columns, part.spans).contents()
    return found
