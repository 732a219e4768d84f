"""The `dedupe` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from standoff import counted
from standoff.cli import AsJson, Inputs, Known, Running, notice, one_line, show, show_json, started

if TYPE_CHECKING:
    from standoff import Deduplication, Passage

WIDTH = 110


def dedupe(
    inputs: Inputs,
    running: Running,
    known: Known,
    caution: Annotated[
        float | None,
        Option(min=0.01, max=1, metavar="C", help="Below 0.5, more is dropped, details included."),
    ] = None,
    pipeline: Annotated[str, Option(metavar="NAME", help="A pipeline's name or file.")] = "dedupe",
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write each cleaned document here, as text.")
    ] = None,
    html: Annotated[
        Path | None, Option(metavar="FILE", help="Write a page that shows what was dropped.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Say why each near repeat stayed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Drop each sentence that repeats what another already says."""
    from standoff import Deduplication
    from standoff.pages import write_page
    from standoff.tasks import CAUTION, require_remover
    from standoff_concepts.cleaned import refuse_inputs, write_cleaned

    refuse_inputs([out, html], [*(inputs.paths or ()), *(known.known or ())])
    if caution is not None:
        running = replace(running, settings=[f"{CAUTION}={caution}", *(running.settings or ())])
    results = []
    with started(pipeline, inputs, running, known=known.inputs(running.where)) as run:
        require_remover(run.pipeline)
        for result in map(Deduplication.of, run.clusters()):
            if out or html:
                results.append(result)
            if as_json:
                show_json(result.as_json(explain))
            elif result.text and not out:
                show(result.text + "\n" * (run.report.clusters > 1 or bool(inputs.group_by)))
            if not as_json:
                _list_removals(result)
            if explain and not as_json:
                _list_near_repeats(result)
            for line in (*result.notices, f"dropped {counted(len(result.removed), 'sentence')}."):
                notice(f"{result.id}: {line}")
        if out and results:
            files = write_cleaned(results, out, force="" in (running.force or ()))
            notice(f"Wrote {counted(len(files), 'document')} to {out}.")
        if html and results:
            write_page(html, "dedupe", results)


def _list_removals(result: "Deduplication") -> None:
    for removal in result.removed:
        _list("-", removal)
        for cover in removal.covered_by:
            _list("  =", cover)


def _list_near_repeats(result: "Deduplication") -> None:
    for kept in result.near_repeats:
        _list("+", kept)
        _list("  ~", kept.resembles)
        notice(f"  kept: {one_line(kept.reason, WIDTH)}")


def _list(label: str, passage: "Passage") -> None:
    notice(f"{label} {one_line(passage.document)}:{passage.start}  {one_line(passage.text, WIDTH)}")
