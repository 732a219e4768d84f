"""The `summarize` and `summaries` commands."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from standoff.cli.commands.summary_output import Output, show_list
from standoff.cli.known import Known
from standoff.cli.options import Filters, Inputs, Running, StoreOption
from standoff.cli.output import notice
from standoff.cli.running import started
from standoff.errors import StandoffError
from standoff.tasks.summary_options import as_overrides, checked_options

if TYPE_CHECKING:
    from standoff.model.document import Document
    from standoff.runner.run import Run
    from standoff.store.summary import Summary


@dataclass(frozen=True, kw_only=True)
class LengthAndFocus:
    """The length and focus of a summary."""

    words: Annotated[int | None, Option(metavar="N", help="At most N words (default 100).")] = None
    bytes: Annotated[int | None, Option(metavar="N", help="At most N bytes of UTF-8.")] = None
    sentences: Annotated[int | None, Option(metavar="N", help="At most N sentences.")] = None
    percent: Annotated[float | None, Option(metavar="P", help="P% of the sentences.")] = None
    query: Annotated[str | None, Option(metavar="TEXT", help="A question or topic.")] = None
    person: Annotated[str | None, Option(metavar="NAME", help="Focus on a person.")] = None
    trim: Annotated[bool, Option("--trim", help="Drop weekdays, ages and connectives.")] = False


def summarize(
    inputs: Inputs,
    asked: LengthAndFocus,
    output: Output,
    running: Running,
    known: Known,
    pipeline: Annotated[
        str, Option(metavar="NAME", help="A built-in pipeline's name, or a YAML file.")
    ] = "summarize",
) -> None:
    """Summarise documents in their own sentences, with sources."""
    from standoff.tasks.running import summarized

    metadata = as_overrides(checked_options(**vars(asked)))
    sources: list[Document] = []

    def made(run: "Run") -> "Iterator[Summary]":
        for cluster, summary in summarized(run):
            sources.extend(cluster if output.html else ())
            yield summary

    with started(pipeline, inputs, running, metadata, known.inputs(running.where)) as run:
        output.show(made(run), sources)


def summaries(
    filters: Filters,
    output: Output,
    where: StoreOption,
    number: Annotated[
        int | None,
        Argument(metavar="NUMBER", min=1, max=10**9, help="Show this one with sources and scores."),
    ] = None,
    pipeline: Annotated[str | None, Option(metavar="NAME", help="Only this pipeline's.")] = None,
    words: Annotated[
        str, Option("--words", "--containing", metavar="TEXT", help="Only with all these words.")
    ] = "",
) -> None:
    """List the stored summaries, or show one."""
    from standoff.store.protocol import Selection

    if number is not None and (filters or pipeline or words):
        raise StandoffError("Give either a summary's number or filters.")
    with where.open() as store:
        if number is None:
            stored = store.summaries(filters.selection(pipeline))
            found = [summary for summary in stored if summary.contains(words)]
        else:
            found = [store.summary(number)]
        if not found:
            notice("No stored summary matches.")
        elif number is None and output.is_plain:
            show_list(found)
        else:
            cited = {each.source for summary in found for each in summary.sentences}
            sources = store.originals(Selection(sorted(cited))) if output.html and cited else ()
            output.show(found, sources, scores=True)
