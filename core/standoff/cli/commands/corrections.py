"""The `correct` and `corrections` commands."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from standoff.cli.options import AsJson, DryRun, Filters, StoreOption
from standoff.cli.output import notice, one_line, show_json, show_table
from standoff.errors import counted

if TYPE_CHECKING:
    from standoff.store.corrections import Correction

TEXT_WIDTH = 40


def correct(
    files: Annotated[
        list[Path],
        Argument(metavar="FILE", help="JSON Lines of decisions, or - for standard input."),
    ],
    where: StoreOption,
    author: Annotated[
        str | None, Option(metavar="NAME", help="Who decided. By default, your login name.")
    ] = None,
    dry_run: DryRun = False,
) -> None:
    """Correct stored annotations. Nothing is stored unless every decision can be."""
    from standoff.tasks.decisions import correct_at, read_decisions

    given = [pair for file in files for pair in read_decisions(file)]
    given = [(place, replace(each, author=each.author or author)) for place, each in given]
    with where.open() as store:
        made = correct_at(store, given, dry_run)
    if dry_run:
        _show(made)
    known = f" {len(given) - len(made):,} were there already." * (len(given) > len(made))
    notice(
        f"{'Would record' if dry_run else 'Recorded'} {counted(len(made), 'correction')}.{known}"
    )
    _tell_of_unplaced(made)


def corrections(
    filters: Filters,
    where: StoreOption,
    undo: Annotated[
        list[int] | None,
        Option(metavar="NUMBER", min=1, max=10**15, help="Take this one back. Repeatable."),
    ] = None,
    unplaced: Annotated[
        bool, Option("--unplaced", help="Only those that an edit has left with no place.")
    ] = False,
    undone: Annotated[bool, Option("--undone", help="Also those that were undone.")] = False,
    as_json: AsJson = False,
    dry_run: DryRun = False,
) -> None:
    """List the corrections, or undo some. `standoff correct` reads what --json prints."""
    with where.open() as store:
        found = (
            store.undo(undo, dry_run) if undo else store.corrections(filters.selection(), undone)
        )
    found = [each for each in found if not (unplaced and each.placed)]
    if as_json:
        for each in found:
            show_json(each.to_json())
    else:
        _show(found)
    if undo:
        notice(f"{'Would undo' if dry_run else 'Undid'} {counted(len(found), 'correction')}.")
    elif not found:
        notice("There are none.")
    elif not unplaced:
        _tell_of_unplaced(found)


def _show(found: "list[Correction]") -> None:
    headings = [
        "number",
        "document",
        "layer",
        "action",
        "span",
        "text",
        "becomes",
        "author",
        "time",
    ]
    if found:
        show_table([*headings, "state"], map(_row, found))


def _row(each: "Correction") -> list[object]:
    span = "" if each.start is None else f"{each.start}-{each.end}"
    becomes = [f"{each.to[0]}-{each.to[1]}"] if each.to else []
    becomes += [f"{name}={value}" for name, value in each.features.items()]
    texts = (one_line(text, TEXT_WIDTH) for text in (each.text or "", " ".join(becomes)))
    state = "undone" if each.undone else "applied" if each.placed else "unplaced"
    what = each.number, each.document, each.layer, each.action, span
    return [*what, *texts, each.author, each.created, state]


def _tell_of_unplaced(found: "list[Correction]") -> None:
    if count := sum(not (each.placed or each.undone) for each in found):
        notice(f"{counted(count, 'correction')} cannot be placed in the text as it is now.")
