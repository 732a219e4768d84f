"""Tables for spreadsheets and data frames: one of the documents, and one for each layer."""

import pickle
from abc import abstractmethod
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, islice, repeat, starmap
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, ClassVar, TypeAlias

import numpy as np
import orjson

from standoff import Coded, Document, Exporter, ExportFolder, Layer, Records, StandoffError
from standoff.io import csv_lines
from standoff.model import Dense, Links, Plain, Ref
from standoff_formats.annotations.listing import values_of

Batch: TypeAlias = dict[str, Sequence[Any] | Coded]
"""Some rows of a table, as a column for each name."""

BATCH_CHARACTERS, BATCH_DOCUMENTS = 200_000, 250
"""How much is turned into columns at once: enough to spread NumPy's cost for each call, and so
little that most documents are garbage by the collector's first look at them."""


@dataclass
class Table:
    """Rows that wait on disk, since the columns are not known until the last document is seen."""

    spool: Path
    """The temporary file."""

    kinds: dict[str, set[type]] = field(default_factory=dict)
    """Each column, in order, with the types of its values if the format needs them."""

    saved: list[tuple[int, int]] = field(default_factory=list)
    """For each chunk, its bytes and the number of columns that were known then."""

    def save(self, chunk: bytes) -> None:
        """Append some rows to the file, in whatever form the exporter chooses."""
        with self.spool.open("ab") as stream:
            self.saved.append((stream.write(chunk), len(self.kinds)))

    def chunks(self) -> Iterator[tuple[bytes, int]]:
        """Yield what was saved, in order, each with the number of columns that it lacks."""
        self.spool.touch()
        with self.spool.open("rb") as stream:
            for size, width in self.saved:
                yield stream.read(size), len(self.kinds) - width


class TableExporter(Exporter):
    """A table of the documents, and one for each layer with a column for each feature."""

    suffix: ClassVar[str]

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents` and `LAYER` files."""
        with TemporaryDirectory(dir=out.path("spool").parent) as folder:
            tables = (Table(Path(folder, str(number))) for number in count())
            texts, layers = next(tables), defaultdict[str, Table](tables.__next__)
            for docs in _batches(documents):
                self.add(texts, _document_columns(docs), len(docs))
                by_name: defaultdict[str, list[Any]] = defaultdict(list)
                for doc in docs:
                    for name, rows in doc.tables.items():
                        if len(rows):
                            by_name[name].append(rows)
                for name, some in by_name.items():
                    self.add(layers[name], _layer_columns(some), sum(map(len, some)))
            for name, table in [("documents", texts), *layers.items()]:
                self.write_table(table, out.path(out.stem(name) + self.suffix))

    @abstractmethod
    def add(self, table: Table, batch: Batch, size: int) -> None:
        """Add `size` rows to a table."""

    @abstractmethod
    def write_table(self, table: Table, path: Path) -> None:
        """Write one file."""


class CsvExporter(TableExporter):
    """CSV that is safe to open in a spreadsheet."""

    suffix = ".csv"

    def add(self, table: Table, batch: Batch, size: int) -> None:
        """Turn the rows into text at once, with the columns that are known so far."""
        table.kinds |= {name: set() for name in batch}
        missing = Coded(np.zeros(size, int), [None])
        if not table.saved:
            table.save(_header(table))
        table.save(csv_lines(batch.get(name, missing) for name in table.kinds))

    def write_table(self, table: Table, path: Path) -> None:
        """Rename the spooled file, unless later rows brought columns that earlier ones lack."""
        if table.saved and table.saved[0][1] == len(table.kinds):
            table.spool.rename(path)
            return
        with path.open("wb") as stream:
            stream.write(_header(table))
            stream.writelines(starmap(_widened, islice(table.chunks(), 1, None)))


class ParquetExporter(TableExporter):
    """Parquet, with typed columns."""

    suffix = ".parquet"

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Make sure of the library before any work is done."""
        try:
            import pyarrow.parquet  # noqa: F401
        except ImportError:
            raise StandoffError(
                "Parquet needs pyarrow. Install it with: pip install pyarrow"
            ) from None
        super().write(documents, out)

    def add(self, table: Table, batch: Batch, size: int) -> None:
        """Keep the values, and note their types."""
        columns = {name: c.values if isinstance(c, Coded) else c for name, c in batch.items()}
        for name, values in columns.items():
            kinds = table.kinds.setdefault(name, set())
            kinds.update(map(type, values))
            if int in kinds and any(type(v) is int and abs(v) > 2**53 for v in values):
                kinds.add(np.int64)  # which a column of floats would round
        table.save(pickle.dumps((size, columns)))

    def write_table(self, table: Table, path: Path) -> None:
        """Write vectors as lists of floats, and other lists, objects or mixed values as JSON."""
        import pyarrow
        from pyarrow.parquet import ParquetWriter

        types = {name: _arrow_type(kinds - {type(None)}) for name, kinds in table.kinds.items()}
        schema = pyarrow.schema([(name, types[name] or "string") for name in types])
        with ParquetWriter(path, schema) as writer:
            for chunk, _ in table.chunks():
                size, columns = pickle.loads(chunk)
                batch = {name: columns.get(name, [None] * size) for name in types}
                for name in [name for name in types if types[name] is None]:
                    batch[name] = [
                        None if v is None else orjson.dumps(v).decode() for v in batch[name]
                    ]
                writer.write_table(pyarrow.table(batch, schema=schema))


class Vector(list[float]):
    """A row of a column of vectors, which Parquet tells from other lists by this type."""


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, characters = list[Document](), 0
    for doc in documents:
        batch.append(doc)
        characters += len(doc.text)
        if characters >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _with_features(fixed: Batch, features: Batch) -> Batch:
    """Join the columns. A feature that has the name of a fixed column gets an underscore."""
    return fixed | {key + "_" * (key.rstrip("_") in fixed): features[key] for key in features}


def _document_columns(docs: Sequence[Document]) -> Batch:
    fixed: Batch = {
        "document": [doc.id for doc in docs],
        "source": [doc.source for doc in docs],
        "text": [doc.text for doc in docs],
    }
    keys = dict.fromkeys(chain.from_iterable(doc.metadata for doc in docs))
    return _with_features(fixed, {key: [doc.metadata.get(key) for doc in docs] for key in keys})


def _layer_columns(tables: Sequence[Layer | Records]) -> Batch:
    """Put one layer of several documents end to end."""
    sizes = list(map(len, tables))
    owners = np.repeat(np.arange(len(tables)), sizes)
    ordinals = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
    fixed: Batch = {
        "document": Coded(owners, [table.owner.id for table in tables]),
        "source": Coded(owners, [table.owner.source for table in tables]),
        "row": Coded(ordinals, [f"{tables[0].name}#{row}" for row in range(max(sizes))]),
    }
    layers = [table for table in tables if isinstance(table, Layer)]
    if len(layers) == len(tables):
        fixed |= _span_columns(layers, sizes)
    elif layers:  # the name is a layer's in some documents, and records' in others
        for name in ("start", "end", "text"):
            fixed[name] = [getattr(row, name, None) for table in tables for row in table]
    keys = dict.fromkeys(chain.from_iterable(table.columns for table in tables))
    return _with_features(fixed, {key: _feature_column(tables, key) for key in keys})


def _span_columns(layers: Sequence[Layer], sizes: Sequence[int]) -> Batch:
    spans = [layer.spans for layer in layers]
    starts = np.concatenate([each.starts for each in spans])
    ends = np.concatenate([each.ends for each in spans])
    if any(layer.discontinuous for layer in layers):
        texts = [text for layer in layers for text in layer.texts()]
    else:
        wholes = chain.from_iterable(map(repeat, [layer.owner.text for layer in layers], sizes))
        rows = zip(wholes, starts.tolist(), ends.tolist(), strict=True)
        texts = [text[start:end] for text, start, end in rows]
    if (last := int(ends.max())) > len(ends):
        return {"start": starts.tolist(), "end": ends.tolist(), "text": texts}
    offsets = range(last + 1)  # in short texts they repeat, so each is spelt out once
    return {"start": Coded(starts, offsets), "end": Coded(ends, offsets), "text": texts}


def _feature_column(tables: Sequence[Layer | Records], key: str) -> Sequence[Any] | Coded:
    columns: list[Any] = [table.columns.get(key) for table in tables]
    kinds = set(map(type, columns))
    if kinds == {Links} and len({column.layer for column in columns}) == 1:
        rows = np.concatenate([column.ordinals for column in columns])
        return Coded(rows + 1, [None, *(f"{columns[0].layer}#{n}" for n in range(rows.max() + 1))])
    if kinds == {Coded}:
        lengths = [len(column.vocabulary) for column in columns]
        codes = np.concatenate([column.codes for column in columns])
        codes += np.repeat(np.cumsum(lengths) - lengths, list(map(len, tables)))
        vocabulary = Plain([value for column in columns for value in column.vocabulary])
        return Coded(codes, values_of(vocabulary, _row_name))
    values: list[Any] = []
    for table, column in zip(tables, columns, strict=True):
        if isinstance(column, Dense):
            values += [row and Vector(row) for row in column.values]
        else:
            values += [None] * len(table) if column is None else column.values
    return values_of(Plain(values), _row_name)


def _header(table: Table) -> bytes:
    """Start with a byte-order mark, without which Excel guesses another encoding than UTF-8."""
    return BOM_UTF8 + csv_lines([name] for name in table.kinds)


def _widened(lines: bytes, cells: int) -> bytes:
    """Add empty cells to each line. Only a line end outside quotes ends a line."""
    if not cells:
        return lines
    pieces = lines.split(b'"')
    pieces[::2] = [piece.replace(b"\r\n", b',""' * cells + b"\r\n") for piece in pieces[::2]]
    return b'"'.join(pieces)


def _arrow_type(kinds: set[type]) -> Any:
    import pyarrow

    choices: list[tuple[set[type], Any]] = [
        ({str}, pyarrow.string()),
        ({bool}, pyarrow.bool_()),
        ({int, np.int64}, pyarrow.int64()),
        ({int, float}, pyarrow.float64()),
        ({Vector}, pyarrow.list_(pyarrow.float32())),
    ]
    return next((type for held, type in choices if kinds <= held), None)


def _row_name(ref: Ref) -> str:
    return f"{ref.layer}#{ref.ordinal}"
