"""The list of documents, and one document."""

import os
from collections.abc import Iterable
from dataclasses import replace

from standoff import Document, Selection, StandoffError, Store
from standoff_web.asked import Asked, Values, selection_of, whole_number
from standoff_web.document import document_view
from standoff_web.paging import counted_page

MAX_CLUSTERS = 12
ORDERS = ("id", "title", "source", "date", "length")


def listing(store: Store, asked: Asked) -> Values:
    """List the documents, or those in whose id, source, title or text some words stand."""
    selection = replace(selection_of(asked), search=asked.get("find", "").strip() or None)
    order = asked["sort"] if asked.get("sort") in ORDERS else "number"

    def fetch(offset: int, limit: int) -> Iterable[object]:
        return store.list_documents(selection, offset, limit, order, bool(asked.get("down")))

    total = store.count_documents(selection)
    page = counted_page(total, fetch, asked)
    checked = Selection([info.id for info in page.items], checked=True)
    shared = os.path.commonprefix([info.source for info in page.items])  # noqa: RUF071
    return {
        "page": page,
        "total": total,
        "folder": shared[: shared.rfind(os.sep) + 1],
        "checked": {info.number for info in store.list_documents(checked)},
        "checked_count": store.count_documents(Selection(checked=True)),
    }


def document(store: Store, asked: Asked) -> Values:
    """Show a document with its newest layers, or with those of one pipeline or cluster."""
    source, id = asked.get("source", ""), asked.get("id", "")
    number = number_of(store, source, id)
    if number is None:
        raise StandoffError(f'there is no document "{id}" from "{source}"')
    with_source = {cluster.number for cluster in store.list_clusters(Selection([source]))}
    clusters = [one for one in store.list_clusters(Selection([id])) if one.number in with_source]
    wanted = whole_number(asked, "cluster", least=0)
    members = store.cluster(wanted) if any(one.number == wanted for one in clusters) else ()
    member = next((doc for doc in members if (doc.source, doc.id) == (source, id)), None)
    pipeline = selection_of(asked).pipeline
    return document_view(member or store.document(number, pipeline=pipeline)) | {
        "number": number,
        "clusters": [
            one for one in clusters if one in clusters[-MAX_CLUSTERS:] or one.number == wanted
        ],
        "cluster_has_gone": bool(wanted) and member is None,
        "is_newest": member is None and pipeline is None,
    }


def number_of(store: Store, source: str, id: str) -> int | None:
    """Find a document's number in the store, if it is there."""
    infos = store.list_documents(Selection(documents=[id]))
    return next((info.number for info in infos if (info.source, info.id) == (source, id)), None)


def bare_document(store: Store, source: str, id: str) -> Document | None:
    """Load a document without its layers, if it is there."""
    number = number_of(store, source, id)
    return None if number is None else store.document(number, [])
