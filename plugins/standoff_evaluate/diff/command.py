"""The `diff` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from standoff import StandoffError
from standoff.cli import AsJson, Filters, StoreOption, notice, one_line, show, show_json, show_table

if TYPE_CHECKING:
    from standoff_evaluate.diff.comparison import Diff, Disagreement
    from standoff_evaluate.diff.scores import Counts

COUNTS = ("correct", "partial", "missing", "spurious")
SCORES = ("strict P", "R", "F1", "lenient P", "R", "F1")


def diff(
    key: Annotated[str, Argument(help="The right answers: a layer, a set, or several: A,B.")],
    response: Annotated[
        str | None, Argument(help="What is scored against them. By default, the same layer.")
    ] = None,
    *,
    pipeline: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The response's pipeline. Of two, the first is the key's."),
    ] = None,
    feature: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="The feature that is the label, if not `label`. Repeatable."),
    ] = None,
    renames: Annotated[
        list[str] | None, Option("--map", metavar="OLD=NEW", help="Rename a label. Repeatable.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Compare only this label. Repeatable.")
    ] = None,
    spans_only: Annotated[bool, Option("--spans-only", help="Ignore labels.")] = False,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, help="Show at most N disagreements.")
    ] = None,
    as_json: AsJson = False,
    filters: Filters,
    where: StoreOption,
) -> None:
    """Compare two layers, sets or pipelines, or score one on the --checked documents."""
    from standoff_evaluate.diff import Labelling, compare_stored, parse_renames

    *first, last = [filters.selection(name) for name in pipeline or [None]]  # type: ignore[list-item]
    if len(first) > 1:
        raise StandoffError("Give --pipeline once or twice.")
    key_pipeline = first[0].pipeline if first else None
    labelling = Labelling(feature or (), parse_renames(renames or ()), only or (), spans_only)
    with where.open() as store:
        found = compare_stored(store, key, response or key, labelling, last, key_pipeline)
    shown = found.disagreements[:limit]
    if as_json:
        show_json(found.scores() | {"disagreements": shown})
    else:
        for disagreement in shown:
            _show_disagreement(disagreement)
        _show_scores(found)
    for text in found.notices:
        notice(text)


def _show_disagreement(one: "Disagreement") -> None:
    lines = [one_line(f"{one.document}:{one.start} {one.outcome}")]
    for side, marked in [("key", one.key), ("response", one.response)]:
        if marked:
            label, cut = marked.label, one.cut(marked)
            text = "".join(f"[{label}: {piece}]" if inside else piece for piece, inside in cut)
            lines.append(f"  {side:9}" + one_line(f"{one.left}{text}{one.right}"))
    show("\n".join([*lines, ""]))


def _show_scores(found: "Diff") -> None:
    from standoff import counted

    rows = [*found.labels.items(), ("all", found.total)]
    show_table(["label", *COUNTS, *SCORES], ([label, *_figures(counts)] for label, counts in rows))
    show(f"\n{counted(found.documents, 'document')}. {found.agreement or ''}".rstrip())


def _figures(counts: "Counts") -> list[object]:
    shares = (f"{share:.3f}" for share in (*counts.strict, *counts.lenient))
    return [*(getattr(counts, name) for name in COUNTS), *shares]
