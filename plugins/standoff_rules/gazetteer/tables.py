"""Word lists kept as CSV or TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from standoff import StandoffError

DELIMITERS = ",;\t|"


def table_rows(path: Path, text: str, column: str) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Yield each row's line number, its cell in `column`, and its other cells by heading."""
    lines = io.StringIO(text, newline=None).readlines()
    above, delimiter = _header_line(path, lines, column)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        rows = [(above + reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        cause = str(error).replace("\t", "\\t")
        raise StandoffError(
            f"{path}:{above + reader.line_num}: {cause}. Check its quotes."
        ) from None
    (first, header), *body = rows
    if repeated := [name for name, count in Counter(header).items() if name and count > 1]:
        raise StandoffError(f'{path}:{first}: two columns are headed "{repeated[0]}". Rename one.')
    heading = next(name for name in header if name.casefold() == column.casefold())
    for number, cells in body:
        if any(cells[len(header) :]):
            raise StandoffError(
                f"{path}:{number}: there are more cells than headings. "
                f"Put quotes around a cell that holds {delimiter!r}."
            )
        if delimiter == "\t" and any("\t" in cell and "\n" in cell for cell in cells):
            raise StandoffError(
                f"{path}:{number}: a quotation mark here closes one on an earlier line, which "
                "would join several rows. Put quotes around such a cell, and double those in it."
            )
        features = {name: cell for name, cell in zip(header, cells, strict=False) if name and cell}
        if features and cells != header:
            yield number, features.pop(heading, ""), features


def _header_line(path: Path, lines: list[str], column: str) -> tuple[int, str]:
    """Find the first line that names `column`, below any title, and the delimiter beside it."""
    cell = rf'(?:^|([{DELIMITERS}])) *"?\s*{re.escape(column)}\s*?"? *(?:$|([{DELIMITERS}]))'
    for above, line in enumerate(lines):
        if found := re.search(cell, line, re.IGNORECASE):
            return above, found[1] or found[2] or ("\t" if path.suffix.lower() == ".tsv" else ",")
    start = next(filter(str.strip, lines), "").strip()[:80]
    raise StandoffError(
        f'{path}: no column is headed "{column}"; the table starts "{start}". '
        "Set `column` to the heading of the entries."
    )
