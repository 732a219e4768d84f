"""CSV and TSV."""

import csv
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from standoff import Failure, InputFile, StandoffError
from standoff.io import MAX_BYTES, Found
from standoff_formats.documents.records import RecordReader

DELIMITERS = ",;\t|"
HEADER_WITHIN = 20
"""The lines in which the header must come, since people put titles and notes above it."""

SAMPLE_LINES = 200


def read(file: InputFile) -> Iterator[Found]:
    """Yield a document for each row that is not blank."""
    csv.field_size_limit(max(MAX_BYTES, csv.field_size_limit()))
    records = RecordReader(file)
    above, delimiter, header = _header(file, records)
    text = records.text_field(header)
    quoted = delimiter != "\t" or _is_quoted(file, above + 1, len(header))
    padded = _is_padded(file, above, delimiter, len(header))
    for number, row in _rows(file, above + 1, delimiter, quoted, padded):
        if isinstance(row, str):
            yield Failure(file.source, f"line {number}: {row}")
        elif any(row[len(header) :]) or len(row) <= header.index(text):
            cause = f"the header has {len(header)} cells, and this row has {len(row)}"
            hint = f'. Put text that holds "{delimiter}" or a line break in double quotes.'
            yield Failure(file.source, f"line {number}: {cause}{hint}")
        elif row != header:
            record = {name: cell for name, cell in zip(header, row, strict=False) if cell}
            record.setdefault(text, "")
            yield records.read(record, "line", number)


def _header(file: InputFile, records: RecordReader) -> tuple[int, str, list[str]]:
    """Find the header, which is the first line that names the text column.

    Return the number of lines above it, its delimiter and its names.
    """
    widest: list[str] = []
    first: list[str] = []
    for above, line in enumerate(islice(file.lines(), HEADER_WITHIN)):
        splits = {mark: _cells(line, mark, padded=True) for mark in _delimiters(file)}
        for delimiter, cells in sorted(splits.items(), key=lambda split: -len(split[1])):
            # Below a line as wide as itself, it is a row in which a cell happens to say "text".
            if records.find_text_field(cells) and (len(widest) < 2 or len(cells) > len(widest)):
                return above, delimiter, _names(cells)
        filled = ([cell for cell in cells if cell.strip()] for cells in splits.values())
        widest = max([widest, *filled], key=len)
        first = first if len(first) > 1 else widest
    if not file.head:
        raise StandoffError("it is empty, with not even a header")
    raise records.no_text_field([cell.strip()[:40] for cell in first])


def _delimiters(file: InputFile) -> str:
    """Put first the delimiter that the suffix promises, which wins in a table of one column."""
    return DELIMITERS if file.suffix == ".csv" else "\t" + DELIMITERS


def _names(cells: list[str]) -> list[str]:
    names = [cell.strip() or f"column {place}" for place, cell in enumerate(cells, 1)]
    name, uses = Counter(names).most_common(1)[0]
    if uses > 1:
        raise StandoffError(f'its header has two columns named "{name}". Rename one.')
    return names


def _cells(line: str, delimiter: str, padded: bool) -> list[str]:
    return next(csv.reader([line], delimiter=delimiter, skipinitialspace=padded), [])


def _is_padded(file: InputFile, above: int, delimiter: str, width: int) -> bool:
    """Tell whether a space after a delimiter is layout, as in `id, text`, and no part of a cell."""
    header, *rows = islice(file.lines(), above, above + SAMPLE_LINES)
    if width > 1 and header.count(delimiter + " ") >= width - 1:
        return True
    # Or only a quoted cell has a space before it, and would be cut at its delimiters.
    return any(
        len(_cells(row, delimiter, padded=False)) > width == len(_cells(row, delimiter, True))
        for row in rows
        if f'{delimiter} "' in row
    )


def _is_quoted(file: InputFile, skipped: int, width: int) -> bool:
    """Tell whether a TSV file quotes its cells, as spreadsheets do and most other programs do not.

    Quotation marks are text if they do not pair, or would join lines that are each a whole row.
    """
    doubted = False
    for number, row in _rows(file, skipped, "\t", quoted=True, padded=False):
        if isinstance(row, str):
            return False
        if width == 1 and "\n" in row[0] and not doubted:
            doubted = True
            file.notice(
                f"the quotation mark on line {number} is taken to open a text of several lines."
                " If each line is a text, add a second column, such as an id."
            )
        elif "\t" in "".join(row):
            lines = filter(str.strip, "\t".join(row).splitlines())
            if all(line.count("\t") == width - 1 for line in lines):
                return False
    return True


def _rows(
    file: InputFile, skipped: int, delimiter: str, quoted: bool, padded: bool
) -> Iterator[tuple[int, list[str] | str]]:
    """Yield each row that is not blank, or what is wrong with it, with the line that starts it."""
    rows = csv.reader(
        islice(file.lines(), skipped, None),
        delimiter=delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=padded,
        strict=True,
    )
    while True:
        number = skipped + rows.line_num + 1
        try:
            if "".join(row := next(rows)).strip():
                yield number, row
        except StopIteration:
            return
        except csv.Error:
            last = skipped + rows.line_num
            lost = f", so lines {number} to {last} were not read" if last > number else ""
            yield number, f'a quotation mark is not paired{lost}. Inside quotes, write " as "".'
