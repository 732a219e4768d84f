"""The `query` command."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from standoff.cli.options import AsJson, Filters, StoreOption
from standoff.cli.output import notice, one_line, safe, show, show_json, show_table
from standoff.errors import StandoffError

if TYPE_CHECKING:
    from standoff.patterns import Hit

ALIGNED_TOGETHER = 200
"""The hits that are held back to size a concordance's columns."""


def query(
    pattern: Annotated[str, Argument(help="Such as 'Token[pos=ADJ]+ Entity[label=PERSON]'.")],
    *,
    count: Annotated[bool, Option("--count", help="Print the number of hits.")] = False,
    count_by: Annotated[
        str | None, Option(metavar="KEY", help="Count by text, a feature, a part or metadata.")
    ] = None,
    limit: Annotated[
        int | None, Option(metavar="N", min=0, max=sys.maxsize, help="Print at most N lines.")
    ] = None,
    context: Annotated[
        int, Option(metavar="N", min=0, max=10_000, help="Characters on each side of a hit.")
    ] = 40,
    scope: Annotated[
        str, Option(metavar="LAYER", help='What a sequence stays within: a layer, or "document".')
    ] = "Sentence",
    as_json: AsJson = False,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV.")] = False,
    filters: Filters,
    pipeline: Annotated[
        str | None, Option(metavar="NAME", help="Search the clusters of this pipeline.")
    ] = None,
    where: StoreOption,
) -> None:
    """Find a pattern in the stored annotations."""
    from standoff.patterns import Pattern

    if as_json and as_csv:
        raise StandoffError("Give --json or --csv, not both.")
    if count and count_by is not None:
        raise StandoffError("Give --count or --count-by, not both.")
    parsed, selection = Pattern(pattern, scope=scope), filters.selection(pipeline)
    with where.open() as store:
        hits = store.query(parsed, selection)
        if filters and not store.count_documents(selection):
            notice("No stored document passes these filters.")
        if count and not (as_json or as_csv):
            show(hits.count())
        elif count:
            _show_counts(["count"], [[hits.count()]], as_json, as_csv)
        elif count_by is not None:
            counts = hits.count_by(count_by).most_common(limit)
            _show_counts(["value" if as_json else count_by, "count"], counts, as_json, as_csv)
        elif as_json:
            for hit in islice(hits, limit):
                show_json(hit.to_json())
        elif as_csv:
            columns = hits.columns()
            _show_csv(columns.header(), (columns.row(hit, context) for hit in islice(hits, limit)))
        else:
            _show_concordance(islice(hits, limit), context)


def _show_counts(
    headings: list[str], rows: Sequence[Sequence[Any]], as_json: bool, as_csv: bool
) -> None:
    if as_json:
        for row in rows:
            show_json(dict(zip(headings, row, strict=True)))
    elif as_csv:
        _show_csv(headings, rows)
    else:
        show_table(headings, (["(none)" if value is None else value, n] for value, n in rows))


def _show_csv(header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    from standoff.io.spreadsheet import write_rows

    lines: Iterable[Sequence[Any]] = chain([header], rows)
    if sys.stdout.isatty():  # a file gets the text exactly as it is
        lines = ([safe(cell) if type(cell) is str else cell for cell in row] for row in lines)
    write_rows(sys.stdout, lines)


def _show_concordance(hits: Iterator["Hit"], context: int) -> None:
    first = list(islice(hits, ALIGNED_TOGETHER))
    width = max((len(_place(hit)) for hit in first), default=0)
    for hit in chain(first, hits):
        before, after = hit.context(context)
        # The brackets keep the spaces that touch the hit from being trimmed away.
        left, right = one_line(f"{before}["), one_line(f"]{after}")
        show(f"{_place(hit):{width}}  {left:>{context + 1}}{one_line(hit.text)}{right}")
    if not first:
        notice("No hits.")


def _place(hit: "Hit") -> str:
    cluster = "" if hit.cluster is None else f"{hit.cluster}: "
    return one_line(f"{cluster}{hit.document}:{hit.start}")
