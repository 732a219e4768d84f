"""The `remove` and `prune` commands."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from standoff.cli.options import DryRun, Filters, StoreOption, pipeline_named
from standoff.cli.output import notice, relative, show, show_table
from standoff.errors import StandoffError, counted
from standoff.io.folders import printable, source_of

if TYPE_CHECKING:
    from standoff.store.protocol import DocumentInfo


def remove(
    filters: Filters,
    where: StoreOption,
    names: Annotated[
        list[str] | None, Argument(metavar="DOCUMENT", help="Ids, files or folders.")
    ] = None,
    ids: Annotated[
        list[str] | None, Option("--id", metavar="ID", help="An id, never a file. Repeatable.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="Allow an id that documents of several sources share.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Erase documents, with their clusters, summaries and corrections."""
    names = [printable(name) for name in (*(filters.document or ()), *(names or ()))]
    ids, filters = [printable(id) for id in ids or ()], replace(filters, document=names)
    if not (filters or ids):
        raise StandoffError("Name the documents to remove, or give a filter.")
    selection = filters.selection()
    selection = replace(selection, documents=[*selection.documents, *ids])
    with where.open() as store:
        found, by_id = list(store.list_documents(selection)), defaultdict(list)
        for each in found:
            by_id[each.id].append(each)
        paths = [source_of(name) for name in names if name in by_id]
        by_path = list(store.list_documents(replace(selection, documents=paths))) if paths else []
        for name in names:
            _refuse_two_meanings(name, by_id[name], by_path)
        for name in () if every else (*names, *ids):
            if len(by_id[name]) > 1:
                sources = ", ".join(each.source for each in by_id[name])
                raise StandoffError(
                    f'"{name}" is the id of documents from {sources}.'
                    " Name the file, add a filter, or give --all."
                )
        corrections = len(store.corrections(selection))
        gone, summaries = store.remove(selection, dry_run)
    if not (gone or summaries):
        raise StandoffError("No stored document matches.")
    if dry_run:
        _list(found)
    places = sorted(each.source for each in found)
    for name in (*(name for name in names if not _is_among(name, places)), *ids):
        if not by_id[name]:
            notice(f'"{name}" matches no stored document.')
    more = f", with {counted(corrections, 'correction')}" * bool(corrections)
    verb = "Would remove" if dry_run else "Removed"
    notice(f"{verb} {counted(gone, 'document')} and {counted(summaries, 'summary')}{more}.")


def prune(
    where: StoreOption,
    pipeline: Annotated[
        list[str] | None, Option(metavar="NAME", help="Erase this pipeline's results too.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Erase what no pipeline uses, and documents whose source is gone."""
    with where.open() as store:
        erased = store.prune(map(pipeline_named, pipeline or ()), dry_run)
    _list(erased.documents)
    things = [
        *(f'the results of "{name}"' for name in pipeline or ()),
        counted(len(erased.documents), "document") + " whose source is gone",
        counted(erased.paid_results, "unused expensive result"),
        counted(erased.answers, "unused answer"),
    ]
    verbs = ("Would erase", "free") if dry_run else ("Erased", "freed")
    size = f"{erased.bytes / 1e6:,.1f} MB" if erased.bytes >= 1e6 else f"{erased.bytes // 1000} kB"
    show(f"{verbs[0]} {', '.join(things[:-1])} and {things[-1]}, and {verbs[1]} about {size}.")


def _is_among(name: str, sources: list[str]) -> bool:
    """Tell whether a file or folder is, or holds, one of some sorted sources."""
    path = source_of(name)
    first = bisect_left(sources, path)
    return any(source.startswith(path) for source in sources[first : first + 1])


def _refuse_two_meanings(
    name: str, by_id: "list[DocumentInfo]", by_path: "list[DocumentInfo]"
) -> None:
    """Refuse a name that is the id of some documents, and the file or folder of others."""
    if not by_id:
        return
    path = source_of(name)
    inside = {each.number for each in by_path if each.source.startswith(path)}
    if inside - {each.number for each in by_id}:
        raise StandoffError(
            f'"{name}" is ambiguous: it is an id, and also the file or folder {path}. Give'
            f" `--id {name}` for the id, or ./{name} for the other."
        )


def _list(documents: "list[DocumentInfo]") -> None:
    if documents:
        show_table(
            ["number", "id", "source"], ([d.number, d.id, relative(d.source)] for d in documents)
        )
