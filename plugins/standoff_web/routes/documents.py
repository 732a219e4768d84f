"""The list of documents, and one document."""

import os
from dataclasses import replace

from standoff import Document, Selection, StandoffError, Store
from standoff_web.document import document_view
from standoff_web.paging import listed_page
from standoff_web.params import Params, Values, selection_of, whole_number

MAX_CLUSTERS = 12
"""The most clusters that a document's page links to: the newest."""

OPENING = 200
"""The characters of its text that stand for a document's title, if it has none."""

ORDERS = ("id", "title", "source", "date", "length")


def listing(store: Store, params: Params) -> Values:
    """List the documents, or only those whose id, source, title or text contains a string."""
    selection = replace(selection_of(params), search=params.get("find", "").strip() or None)
    order = params["sort"] if params.get("sort") in ORDERS else "number"
    sorting: Values = {"order": order, "descending": bool(params.get("down"))}
    page = listed_page(store.document_numbers(selection, **sorting), params)
    shown = Selection(numbers=page.items)
    infos = list(store.list_documents(shown, **sorting))
    untitled = Selection(numbers=[info.number for info in infos if not info.metadata.get("title")])
    texts = {(doc.source, doc.id): doc.text[:OPENING] for doc in store.documents(untitled, [])}
    shared = os.path.commonprefix([info.source for info in infos])  # noqa: RUF071
    return {
        "page": page,
        "infos": infos,
        "openings": texts,
        "folder": shared[: shared.rfind(os.sep) + 1],
        "checked": store.document_numbers(replace(shown, checked=True)),
        "checked_count": store.count_documents(Selection(checked=True)),
    }


def document(store: Store, params: Params) -> Values:
    """Show a document with its newest layers, or with those of one pipeline or cluster."""
    source, id = params.get("source", ""), params.get("id", "")
    number = number_of(store, source, id)
    if number is None:
        raise StandoffError(f'there is no document "{id}" from "{source}"')
    clusters = store.list_clusters(Selection(numbers=[number]))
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
