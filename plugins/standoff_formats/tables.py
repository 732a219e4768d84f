"""Tables for spreadsheets and data frames: one of the documents, and one for each layer."""

import pickle
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, ClassVar, TypeAlias

import orjson

from standoff import Document, Exporter, ExportFolder, Layer, StandoffError
from standoff.io import write_rows
from standoff.model import Ref
from standoff_formats.annotations.listing import offsets, values_of

Batch: TypeAlias = dict[str, Sequence[Any]]

BATCH_ROWS = 65_536


@dataclass
class Table:
    """Rows that wait on disk, since the columns are not known until the last document is seen."""

    spool: IO[bytes]
    kinds: defaultdict[str, set[type]] = field(default_factory=lambda: defaultdict(set))
    """The types of value in each column."""

    places: list[int] = field(default_factory=list)

    def add(self, fixed: Batch, features: Batch) -> None:
        """Add rows. A feature that has the name of a fixed column gets an underscore."""
        batch = fixed | {key + "_" * (key.rstrip("_") in fixed): features[key] for key in features}
        for name, values in batch.items():
            self.kinds[name].update(map(type, values))
        self.places.append(self.spool.tell())
        pickle.dump(batch, self.spool)

    def batches(self) -> Iterator[dict[str, list[Any]]]:
        """Yield the rows, many at a time, with every column."""
        gathered: dict[str, list[Any]] = {name: [] for name in self.kinds}
        size = 0
        for place in self.places:
            self.spool.seek(place)
            batch = pickle.load(self.spool)
            for name, values in gathered.items():
                values += batch.get(name) or [None] * len(batch["document"])
            size += len(batch["document"]) + (self.spool.tell() - place) // 256
            if size >= BATCH_ROWS or place == self.places[-1]:
                yield gathered
                gathered, size = {name: [] for name in self.kinds}, 0


class TableExporter(Exporter):
    """A table of the documents, and one for each layer with a column for each feature."""

    suffix: ClassVar[str]

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `documents` and `LAYER` files."""
        with TemporaryFile(dir=out.path("spool").parent) as spool:
            texts, layers = Table(spool), defaultdict[str, Table](lambda: Table(spool))
            for doc in documents:
                fixed: Batch = {"document": [doc.id], "source": [doc.source], "text": [doc.text]}
                texts.add(fixed, {key: [value] for key, value in doc.metadata.items()})
                for name, rows in doc.tables.items():
                    if len(rows):
                        features = {
                            k: values_of(c, _row_name) for k, c in rows.whole().columns.items()
                        }
                        layers[name].add(_fixed_columns(doc, name), features)
            for name, table in [("documents", texts), *layers.items()]:
                self.write_table(table, out.path(out.stem(name) + self.suffix))

    @abstractmethod
    def write_table(self, table: Table, path: Path) -> None:
        """Write one file."""


class CsvExporter(TableExporter):
    """CSV that is safe to open in a spreadsheet."""

    suffix = ".csv"

    def write_table(self, table: Table, path: Path) -> None:
        """Write UTF-8 with a byte-order mark, without which Excel guesses another encoding."""
        with path.open("w", encoding="utf-8-sig", newline="") as stream:
            write_rows(stream, [table.kinds])
            for batch in table.batches():
                write_rows(stream, zip(*batch.values(), strict=True))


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

    def write_table(self, table: Table, path: Path) -> None:
        """Write a column of lists, objects or mixed values as JSON text."""
        import pyarrow
        from pyarrow.parquet import ParquetWriter

        types = {name: _arrow_type(kinds - {type(None)}) for name, kinds in table.kinds.items()}
        schema = pyarrow.schema([(name, types[name] or "string") for name in types])
        with ParquetWriter(path, schema) as writer:
            for batch in table.batches():
                for name in [name for name in types if types[name] is None]:
                    batch[name] = [
                        None if v is None else orjson.dumps(v).decode() for v in batch[name]
                    ]
                writer.write_table(pyarrow.table(batch, schema=schema))


def _arrow_type(kinds: set[type]) -> str | None:
    choices: dict[str, set[type]] = {
        "string": {str},
        "bool": {bool},
        "int64": {int},
        "float64": {int, float},
    }
    return next((name for name, held in choices.items() if kinds <= held), None)


def _row_name(ref: Ref) -> str:
    return f"{ref.layer}#{ref.ordinal}"


def _fixed_columns(doc: Document, name: str) -> Batch:
    table = doc.tables[name]
    rows = [f"{name}#{ordinal}" for ordinal in range(len(table))]
    fixed: Batch = {
        "document": [doc.id] * len(rows),
        "source": [doc.source] * len(rows),
        "row": rows,
    }
    if isinstance(table, Layer):
        fixed["start"], fixed["end"] = offsets(table.whole())
        fixed["text"] = table.texts()
    return fixed
