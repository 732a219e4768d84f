"""Commands that show what a store holds."""

import re
from collections.abc import Iterable
from typing import Annotated, Any

from typer import Argument, Option

from standoff.cli.options import AsJson, Filters, PipelineOption, StoreOption, pipeline_named
from standoff.cli.output import notice, one_line, relative, show, show_json, show_table
from standoff.errors import StandoffError, suggest
from standoff.io.folders import printable, source_of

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
            relative(d.source),
        ]
        for d in found
    )
    _list(found, as_json, ["number", "id", "characters", "date", "title", "source"], rows)


def clusters(filters: Filters, where: StoreOption, as_json: AsJson = False) -> None:
    """List the stored clusters."""
    with where.open() as store:
        found = store.list_clusters(filters.selection())
    rows = ([each.id, each.pipeline, each.documents, relative(each.source)] for each in found)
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
            if as_json:
                show_json(failure)
            else:
                show(relative(str(failure)))


def show_document(
    document: Annotated[str, Argument(help="A document's id or file, or its number as #12.")],
    where: StoreOption,
    layer: Annotated[
        list[str] | None, Option(metavar="NAME", help="List this layer's annotations or records.")
    ] = None,
    pipeline: PipelineOption = None,
) -> None:
    """Show one stored document."""
    from standoff.model.layer import Layer
    from standoff.store.protocol import Selection

    with where.open() as store:
        path, number = source_of(document), re.fullmatch("#([0-9]{1,18})", document)
        name = path if store.count_documents(Selection(path)) else printable(document)
        chosen = pipeline and pipeline_named(pipeline)
        doc = store.document(int(number[1]) if number else name, pipeline=chosen)
    for name in layer or ():
        if name not in doc:
            raise StandoffError(f'{doc.id} has no layer "{name}".{suggest(name, doc.tables)}')
        table = doc.tables[name]
        if isinstance(table, Layer):
            headings, rows = ["start", "end", name], [[a.start, a.end, a.text] for a in table]
        else:
            headings, rows = [name], [[record.ordinal] for record in table]
        for feature in table.features:
            for row, value in zip(rows, table.column(feature), strict=True):
                row.append(value)
        show_table([*headings, *table.features], (list(map(_short, row)) for row in rows))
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
