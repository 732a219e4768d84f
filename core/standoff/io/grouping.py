"""Sorting documents into clusters."""

import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from standoff.errors import Failure, StandoffError
from standoff.io.digests import digest
from standoff.io.inputs import Item
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.values import spelling
from standoff.plugin import registry

log = logging.getLogger(__name__)


def clusters(
    items: Iterable[Item],
    group_by: str | None = None,
    metadata: Mapping[str, Any] | None = None,
    known: Iterable[Item] = (),
    source: str | None = None,
) -> Iterator[Cluster | Failure]:
    """Yield the clusters among `items`, and then those that the other documents make.

    Each gets `metadata`, in which None removes a key. Documents that are `known` come first in
    each, and its metadata counts them. `source` identifies the inputs, so that a later call on
    them replaces these clusters.
    """
    given = metadata or {}
    read: list[Document] = []
    loose: list[Document] = []
    for item in known:
        if isinstance(item, Failure):
            raise StandoffError(
                f"Cannot tell what is new, as a known input could not be read. {item}"
            )
        read += item if isinstance(item, Cluster) else [item]
    for item in items:
        if isinstance(item, Document):
            loose.append(item)
        else:
            yield item if isinstance(item, Failure) else _amended(item, read, given)
    if not loose:
        return
    name, source = _common_place(loose, source)
    if group_by is None:
        yield _amended(Cluster(loose, id=name, source=source), read, given)
        return
    for group, before in _groups(loose, read, group_by):
        group.source = f"{source}#{group_by}"
        yield _amended(group, before, given)


def _by_folder(docs: Sequence[Document]) -> list[Cluster]:
    """Make a cluster of each folder's documents."""
    folders = [PurePath(doc.source).parent for doc in docs]
    top = PurePath(_common_path([str(folder.parent) for folder in folders]))
    return _by_name(docs, [PurePath(*each.parts[len(top.parts) :]).as_posix() for each in folders])


def _by_document(docs: Sequence[Document]) -> list[Cluster]:
    """Make a cluster of each document, named by its id and, if others have that id, its source."""
    uses = Counter(doc.id for doc in docs)
    return _by_name(docs, [f"{d.id} ({d.source})" if uses[d.id] > 1 else d.id for d in docs])


def _groups(
    docs: list[Document], read: list[Document], key: str
) -> Iterator[tuple[Cluster, list[Document]]]:
    """Yield each group of new documents, with the known ones that bear on it."""
    keys = {name for doc in docs for name in doc.metadata}
    if key == "folder":
        yield from ((group, read) for group in _by_folder(docs))
    elif key in registry.offers("groupers"):
        yield from _found_groups(docs, read, key)
    elif key in keys:
        names = [spelling(doc.metadata.get(key)) or f"no {key}" for doc in docs]
        yield from ((group, read) for group in _by_name(docs, names))
    elif key == "document":
        yield from ((group, read) for group in _by_document(docs))
    else:
        choices = ", ".join(["document", "folder", *registry.offers("groupers"), *sorted(keys)])
        raise StandoffError(
            f'--group-by: no document has the metadata "{key}". Choose from: {choices}.'
        )


def _found_groups(
    docs: list[Document], read: list[Document], grouper: str
) -> Iterator[tuple[Cluster, list[Document]]]:
    """Let a plugin group new and known documents together, and then part them in each group."""
    seen = {(doc.source, doc.id) for doc in read}
    fresh = [doc for doc in docs if (doc.source, doc.id) not in seen]
    if not fresh:
        log.warning("Nothing is new: every input is known.")
        return
    groups = registry.find("groupers", grouper)([*read, *fresh])
    if read:  # the most news comes first, not the most that was read
        groups.sort(key=lambda group: -sum((doc.source, doc.id) not in seen for doc in group))
    for group in groups:
        if new := [doc for doc in group if (doc.source, doc.id) not in seen]:
            before = [doc for doc in group if (doc.source, doc.id) in seen]
            yield Cluster(new, id=group.id, metadata=group.metadata), before


def _by_name(docs: Sequence[Document], names: Sequence[str]) -> list[Cluster]:
    groups: dict[str, list[Document]] = {}
    for doc, name in zip(docs, names, strict=True):
        groups.setdefault(name, []).append(doc)
    return [Cluster(members, id=name) for name, members in groups.items()]


def _amended(cluster: Cluster, read: Sequence[Document], given: Mapping[str, Any]) -> Cluster:
    """Put the known documents, `read`, at a cluster's start, and give it the metadata `given`."""
    if not read and not given:
        return cluster
    kept = {key: value for key, value in cluster.metadata.items() if key not in given}
    metadata = kept | {key: value for key, value in given.items() if value is not None}
    metadata |= {"known": len(read)} if read else {}
    amended = Cluster([*read, *cluster], id=cluster.id, source=cluster.source, metadata=metadata)
    amended.notices += cluster.notices
    return amended


def _common_place(docs: Sequence[Document], source: str | None) -> tuple[str, str]:
    """Name a cluster after the file or folder that holds all its documents."""
    sources = [doc.source for doc in docs]
    path = _common_path(sources)
    return PurePath(path).name or "inputs", source or path or f"texts:{digest(sources)}"


def _common_path(sources: Sequence[str]) -> str:
    try:
        return os.path.commonpath(sources) if all(map(os.path.isabs, sources)) else ""
    except ValueError:  # they are on different drives
        return ""
