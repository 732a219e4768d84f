"""Commands that show what a store holds."""

from collections.abc import Iterable
from typing import Annotated, Any

from typer import Argument, Option

from standoff.cli.options import (
    AsJson,
    Filters,
    PipelineOption,
    StoreOption,
    as_path,
    pipeline_named,
)
from standoff.cli.output import notice, one_line, show, show_json, show_table
from standoff.errors import StandoffError, suggest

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


def layers(where: StoreOption, pipeline: PipelineOption = None, as_json: AsJson = False) -> None:
    """List the stored layers, and the step that made each."""
    with where.open() as store:
        found = store.list_layers(pipeline and pipeline_named(pipeline))
        names = dict.fromkeys(each.name for each in store.list_pipelines())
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
    if len(names) > 1 and not (pipeline or as_json):
        notice(f"These are the newest results of {', '.join(names)}. Choose one with --pipeline.")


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
    pipeline: PipelineOption = None,
) -> None:
    """Show one stored document."""
    from standoff.store.protocol import Selection

    with where.open() as store:
        is_number = document[:1] == "#" and document[1:].isdecimal()
        path = as_path(document)
        name = path if store.count_documents(Selection(path)) else document
        chosen = pipeline and pipeline_named(pipeline)
        doc = store.document(int(document[1:]) if is_number else name, pipeline=chosen)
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
