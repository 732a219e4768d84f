"""The `evaluate summaries` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from standoff import counted
from standoff.cli import SOME_FAILED, AsJson, StoreOption, notice, show_json, show_table

if TYPE_CHECKING:
    from standoff_evaluate.summaries.scores import Estimate

SHOWN = ("1", "2", "L", "W", "SU4")


def evaluate_summaries(
    clusters: Annotated[list[Path], Argument(help="JSON Lines of clusters with `references`.")],
    where: StoreOption,
    pipeline: Annotated[
        list[str] | None, Option(metavar="NAME", help="A pipeline to score. Repeatable.")
    ] = None,
    predictions: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="JSON Lines of `id` and `summary` to score. Repeatable."),
    ] = None,
    words: Annotated[int | None, Option(metavar="N", help="The length (default 100).")] = None,
    bytes: Annotated[int | None, Option(metavar="N", help="The length in bytes.")] = None,
    trim: Annotated[bool, Option("--trim", help="Let the pipelines trim sentences.")] = False,
    measure: Annotated[
        list[str] | None, Option(metavar="M", help="1, 2, 3, 4, L, W or SU4. Repeatable.")
    ] = None,
    score: Annotated[
        Literal["recall", "precision", "f1"], Option(help="What the table shows.")
    ] = "recall",
    as_json: AsJson = False,
) -> None:
    """Compare pipelines and a lead baseline by ROUGE, with 95% confidence intervals."""
    from standoff_evaluate.summaries.comparison import compare

    measures = [each.upper().removeprefix("ROUGE-") for each in measure or SHOWN]
    with where.open(create=True) as store:
        rows = compare(
            clusters,
            pipeline or ([] if predictions else ["summarize"]),
            predictions or [],
            words=words,
            bytes=bytes,
            trim=trim,
            measures=measures,
            store=store,
        )
    if as_json:
        for row in rows:
            show_json(row)
    else:
        cells = ([row.system, *(_cell(row.rouge[m][score]) for m in measures)] for row in rows)
        show_table([score, *(f"ROUGE-{each}" for each in measures)], cells)
    notice(f"{counted(rows[0].clusters, 'cluster')}. In brackets: 95% confidence intervals.")
    for row in rows:
        if row.missing:
            notice(f"{row.system} gave no summary of {counted(row.missing, 'cluster')}, scored 0.")
    if any(row.missing for row in rows):
        raise Exit(SOME_FAILED)


def _cell(estimate: "Estimate") -> str:
    return f"{estimate.mean:.2f} ({estimate.low:.1f}-{estimate.high:.1f})"
