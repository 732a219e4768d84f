"""The `query` command."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, TypeVar

from typer import Argument, Option

from standoff.cli.options import AsJson, Filters, PipelineOption, StoreOption
from standoff.cli.output import notice, one_line, safe, show, show_json, show_table
from standoff.errors import StandoffError

if TYPE_CHECKING:
    from standoff.patterns import Hit, Hits

CHUNK = 200
"""The hits that are printed together. The first chunk sets the width of a concordance's columns."""

T = TypeVar("T")


def query(
    pattern: Annotated[str, Argument(help="Such as 'Token[pos=ADJ]+ Entity[label=PERSON]'.")],
    *,
    count: Annotated[bool, Option("--count", help="Print the number of hits.")] = False,
    count_by: Annotated[
        list[str] | None,
        Option(
            metavar="KEY", help="Count by text, a feature, a part or metadata. Repeat for more."
        ),
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option(
            metavar="KEYS", help="Print a table of these, such as document,date,who,when.value."
        ),
    ] = None,
    macros: Annotated[
        list[Path] | None, Option(metavar="FILE", help="Use the macros of this rule file.")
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
    pipeline: PipelineOption = None,
    where: StoreOption,
) -> None:
    """Find a pattern in the stored annotations."""
    from standoff.patterns import Macros, Pattern

    if as_json and as_csv:
        raise StandoffError("Give --json or --csv, not both.")
    outputs = {"--count": count, "--count-by": count_by, "--columns": columns}
    if len(given := [name for name in outputs if outputs[name]]) > 1:
        raise StandoffError(f"Give {given[0]} or {given[1]}, not both.")
    parsed = Pattern(pattern, scope=scope, macros=Macros.read(*macros) if macros else None)
    selection, table = filters.selection(pipeline), _Table(as_json, as_csv)
    with where.open() as store:
        hits = store.query(parsed, selection)
        if filters and not store.count_documents(selection):
            notice("No stored document passes these filters.")
        if count:
            found = _show_count(hits, table)
        elif count_by:
            found = _show_counts(hits, _keys(count_by), limit, table)
        elif columns or as_csv:
            keys = _keys(columns) if columns else None
            rows = islice(hits.rows(keys, context=context), limit)
            found = table.show(keys or hits.columns(), rows)
        elif as_json:
            found = _show_objects(hit.to_json() for hit in islice(hits, limit))
        else:
            found = _show_concordance(islice(hits, limit), context)
        if not found and limit != 0:
            for sentence in parsed.suggestions(lambda other: store.query(other, selection)):
                notice(sentence)


def _keys(options: Sequence[str]) -> list[str]:
    keys = [key.strip() for option in options for key in option.split(",") if key.strip()]
    if not keys:
        raise StandoffError("Name at least one key, such as text or document.")
    return keys


class _Table(NamedTuple):
    """The form in which rows are printed: JSON Lines, CSV, or else aligned columns."""

    as_json: bool
    as_csv: bool

    @property
    def is_for_programs(self) -> bool:
        """Whether a program is to read the rows, and not a person."""
        return self.as_json or self.as_csv

    def show(self, headings: list[str], rows: Iterable[Sequence[Any]]) -> bool:
        """Print rows, and tell whether there were any. A bad key fails before the headings."""
        rows = iter(rows)
        first = list(islice(rows, 1))
        if self.as_json:
            _show_objects(dict(zip(headings, row, strict=True)) for row in chain(first, rows))
        elif self.as_csv:
            _show_csv(headings, chain(first, rows))
        else:
            show_table(headings, chain(first, rows))
        return bool(first)


def _show_count(hits: "Hits", table: _Table) -> bool:
    number = hits.count()
    if table.is_for_programs:
        table.show(["count"], [[number]])
    else:
        show(number)
    return number > 0


def _show_counts(hits: "Hits", keys: list[str], limit: int | None, table: _Table) -> bool:
    counts, is_single = hits.count_by(*keys).most_common(limit), len(keys) == 1
    rows = [[*([values] if is_single else values), number] for values, number in counts]
    if not table.is_for_programs:
        rows = [["(none)" if cell is None else cell for cell in row] for row in rows]
    return table.show([*(["value"] if table.as_json and is_single else keys), "count"], rows)


def _show_objects(objects: Iterable[dict[str, Any]]) -> bool:
    found = False
    for one in objects:
        show_json(one)
        found = True
    return found


def _show_csv(header: list[str], rows: Iterable[Sequence[Any]]) -> None:
    from standoff.io.spreadsheet import csv_lines

    for chunk in _chunks(chain([header], rows)):
        text = csv_lines(zip(*chunk, strict=True)).decode()
        sys.stdout.write(safe(text) if sys.stdout.isatty() else text)  # a file gets it as it is


def _show_concordance(hits: Iterable["Hit"], context: int) -> bool:
    """Print each hit between the text to its left and right, and tell whether there were any."""
    width = 0
    for chunk in _chunks(hits):
        places = [f"{_origin(hit.cluster, hit.document)}:{hit.start}" for hit in chunk]
        width, lines = width or max(map(len, places)), []
        for hit, place in zip(chunk, places, strict=True):
            before, after = hit.context(context)
            # The brackets keep the spaces that touch the hit from being trimmed away.
            left, right = one_line(f"{before}["), one_line(f"]{after}")
            hit_in_context = left.rjust(context + 1) + one_line(hit.text) + right
            lines.append(f"{place.ljust(width)}  {hit_in_context}")
        show("\n".join(lines))
    if not width:
        notice("No hits.")
    return bool(width)


@lru_cache(maxsize=1)
def _origin(cluster: str | None, document: str) -> str:
    return one_line(document if cluster is None else f"{cluster}: {document}")


def _chunks(items: Iterable[T]) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, CHUNK)), [])
