"""The `correct` and `corrections` commands."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from standoff.cli.options import AsJson, DryRun, Filters, Reading, StoreOption
from standoff.cli.output import notice, one_line, show_json, show_table
from standoff.cli.running import NOTHING_RAN, SOME_FAILED
from standoff.errors import StandoffError, counted
from standoff.runner.report import FailureLines

if TYPE_CHECKING:
    from standoff.store.corrections import Correction

TEXT_WIDTH = 40


def correct(
    files: Annotated[
        list[Path],
        Argument(
            metavar="FILE",
            help="Edited exports, or folders of them; JSON Lines of decisions, or - for those.",
        ),
    ],
    *,
    layer: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Take only this layer from edited files. Repeatable."),
    ] = None,
    checked: Annotated[
        bool, Option("--checked", help="The edited files are wholly right: mark them as checked.")
    ] = False,
    prefer: Annotated[
        Literal["file", "store"] | None,
        Option(help="Which holds where an edited file and a later correction disagree."),
    ] = None,
    author: Annotated[
        str | None, Option(metavar="NAME", help="Who decided. By default, your login name.")
    ] = None,
    dry_run: DryRun = False,
    reading: Reading,
    where: StoreOption,
) -> None:
    """Correct stored annotations, from files edited in another tool or from decisions."""
    from standoff.tasks.decisions import correct_at, holds_decisions, read_decisions
    from standoff.tasks.edited_files import corrections_from

    listed = [file for file in files if holds_decisions(file, reading.encoding)]
    edited = [file for file in files if file not in listed]
    if (layer or checked or prefer) and not edited:
        raise StandoffError("--layer, --checked and --prefer are for edited files, not decisions.")
    given = [pair for file in listed for pair in read_decisions(file, reading.encoding)]
    with where.open() as store:
        items = reading.read(edited) if edited else ()
        edits = corrections_from(store, items, layers=layer or (), checked=checked, prefer=prefer)
        given += edits.decisions
        given = [(place, replace(each, author=each.author or author)) for place, each in given]
        made = correct_at(store, given, dry_run)
    if dry_run or edited:
        _show([each for each in made if each.action != "check"])
    lines = FailureLines()
    for line in (*edits.notices, *lines.first(edits.failures), *lines.repeats()):
        notice(line)
    if marked := {(each.source, each.document) for each in made if each.action == "check"}:
        verb = "Would mark" if dry_run else "Marked"
        notice(f"{verb} {counted(len(marked), 'document')} as checked.")
    known = f" {len(given) - len(made):,} were there already." * (len(given) > len(made))
    notice(
        f"{'Would record' if dry_run else 'Recorded'} {counted(len(made), 'correction')}.{known}"
    )
    _tell_of_unplaced(made)
    if edits.failures:
        raise Exit(SOME_FAILED if edits.documents or listed else NOTHING_RAN)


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
    if found:
        what = ["number", "document", "layer", "action", "span", "text", "becomes"]
        show_table([*what, "author", "time", "state"], map(_row, found))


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
