"""Commands that show what a store holds, and remove documents from it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option

from standoff.cli.options import AsJson, Filters, StoreOption
from standoff.cli.output import notice, one_line, show, show_json, show_table
from standoff.errors import StandoffError, counted, suggest

TEXT_WIDTH = 60


def documents(filters: Filters, where: StoreOption, as_json: AsJson = False) -> None:
    """List the stored documents."""
    with where.open() as store:
        found = list(store.list_documents(filters.selection()))
    rows = (
        [
            d.number,
            d.id,
            d.length,
            d.metadata.get("date"),
            _short(d.metadata.get("title")),
            d.source,
        ]
        for d in found
    )
    _list(found, as_json, ["number", "id", "characters", "date", "title", "source"], rows)


def clusters(filters: Filters, where: StoreOption, as_json: AsJson = False) -> None:
    """List the stored clusters."""
    with where.open() as store:
        found = store.list_clusters(filters.selection())
    rows = ([each.id, each.pipeline, each.documents, each.source] for each in found)
    _list(found, as_json, ["id", "pipeline", "documents", "source"], rows)


def layers(where: StoreOption, as_json: AsJson = False) -> None:
    """List the stored layers, and the step that made each."""
    with where.open() as store:
        found = store.list_layers()
    rows = (
        [
            each.layer if each.kind != "features" else f"{each.layer} (features)",
            each.rows,
            each.documents,
            "cluster" if each.in_clusters else "document",
            f"{each.made_by.pipeline}: {each.made_by.step}" if each.made_by else "the input",
            _short(", ".join(each.features)),
        ]
        for each in found
    )
    _list(found, as_json, ["layer", "rows", "documents", "owner", "made by", "features"], rows)


def failures(where: StoreOption, as_json: AsJson = False) -> None:
    """List the failures that no later run has mended."""
    with where.open() as store:
        for failure in store.failures():
            (show_json if as_json else show)(failure)


def show_document(
    document: Annotated[str, Argument(help="A document's id or file, or its number as #12.")],
    where: StoreOption,
    layer: Annotated[
        list[str] | None, Option(metavar="NAME", help="List this layer's annotations.")
    ] = None,
) -> None:
    """Show one stored document."""
    with where.open() as store:
        is_number = document[:1] == "#" and document[1:].isdecimal()
        name = Filters(document=[document]).selection().documents[-1]
        doc = store.document(int(document[1:]) if is_number else name)
    for name in layer or ():
        if name not in doc.layers:
            raise StandoffError(f'{doc.id} has no layer "{name}".{suggest(name, doc.layers)}')
        features = doc[name].features
        rows = (
            [each.start, each.end, _short(each.text), *(_short(each[key]) for key in features)]
            for each in doc[name]
        )
        show_table(["start", "end", name, *features], rows)
    if not layer:
        sizes = ", ".join(f"{name} ({len(table):,})" for name, table in doc.tables.items())
        for key, value in [("id", doc.id), ("source", doc.source), *doc.metadata.items()]:
            show(one_line(f"{key}: {value}"))
        show(f"layers: {sizes}\n\n{doc.text.rstrip()}")


def remove(
    filters: Filters,
    where: StoreOption,
    names: Annotated[
        list[str] | None, Argument(metavar="DOCUMENT", help="Ids, files or folders.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="Allow an id that documents of several sources share.")
    ] = False,
) -> None:
    """Erase documents, with their clusters and summaries."""
    filters = replace(filters, document=[*(filters.document or ()), *(names or ())])
    if not filters:
        raise StandoffError("Name the documents to remove, or give a filter.")
    with where.open() as store:
        selection = filters.selection()
        for name in () if every else filters.document or ():
            sharing = [each.source for each in store.list_documents(selection) if each.id == name]
            if len(sharing) > 1:
                raise StandoffError(
                    f'"{name}" is the id of documents from {", ".join(sharing)}. Name the file,'
                    " add a filter, or give --all."
                )
        gone, summaries = store.remove(selection)
    if not (gone or summaries):
        raise StandoffError("No stored document matches.")
    notice(f"Removed {counted(gone, 'document')} and {counted(summaries, 'summary')}.")


def _list(things: list[Any], as_json: bool, headings: list[str], rows: Iterable[list[Any]]) -> None:
    if as_json:
        for thing in things:
            show_json(thing)
    elif things:
        show_table(headings, rows)
    else:
        notice("There are none.")


def _short(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    return one_line(str(getattr(value, "text", value)), TEXT_WIDTH)
