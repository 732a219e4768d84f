"""The list of documents, and one document."""

import os
from dataclasses import replace
from functools import partial

from standoff import Document, Selection, StandoffError, Store
from standoff_web.document import document_view
from standoff_web.paging import counted_page, listed_page
from standoff_web.params import Params, Values, selection_of, whole_number
from standoff_web.spelling import spelt

MAX_CLUSTERS = 12
"""The most clusters that a document's page links to: the newest."""

OPENING = 200
ORDERS = ("id", "title", "source", "date", "length")


def listing(store: Store, params: Params) -> Values:
    """List the documents, or only those whose id, source, title or text contains a string."""
    selection = replace(selection_of(params), search=params.get("find", "").strip() or None)
    order = params["sort"] if params.get("sort") in ORDERS else "number"
    is_down = bool(params.get("down"))
    fetch = partial(store.list_documents, selection, order=order, descending=is_down)
    if selection.search:  # it reads every text, so it is not done once more for the count
        page = listed_page(list(fetch()), params)
    else:
        page = counted_page(store.count_documents(selection), fetch, params)
    checked = Selection([info.id for info in page.items], checked=True)
    shared = os.path.commonprefix([info.source for info in page.items])  # noqa: RUF071
    return {
        "page": page,
        "titles": [_title(store, info.number, info.metadata.get("title")) for info in page.items],
        "folder": shared[: shared.rfind(os.sep) + 1],
        "checked": {info.number for info in store.list_documents(checked)},
        "checked_count": store.count_documents(Selection(checked=True)),
    }


def _title(store: Store, number: int, title: object) -> str:
    """Give a document's title or, if it has none, its first words."""
    return spelt(title) if title else " ".join(store.document(number, []).text[:OPENING].split())


def document(store: Store, params: Params) -> Values:
    """Show a document with its newest layers, or with those of one pipeline or cluster."""
    source, id = params.get("source", ""), params.get("id", "")
    number = number_of(store, source, id)
    if number is None:
        raise StandoffError(f'there is no document "{id}" from "{source}"')
    with_source = {cluster.number for cluster in store.list_clusters(Selection([source]))}
    clusters = [one for one in store.list_clusters(Selection([id])) if one.number in with_source]
    wanted = whole_number(params, "cluster", least=0)
    members = store.cluster(wanted) if any(one.number == wanted for one in clusters) else ()
    member = next((doc for doc in members if (doc.source, doc.id) == (source, id)), None)
    pipeline = selection_of(params).pipeline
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
