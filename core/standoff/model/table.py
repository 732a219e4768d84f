"""Rows with features, held as columns. A layer is a table whose rows have spans."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from itertools import repeat
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from standoff.errors import StandoffError, suggest
from standoff.model.columns import Coded, Column, Dense, Ints, Links, Plain, frozen_ints
from standoff.model.part import FRAGMENTS, Part
from standoff.model.scope import ANY, allows
from standoff.model.values import SCALARS, Ref, checked, map_refs, need_no_check

if TYPE_CHECKING:
    from standoff.model.owner import Owner

EVERYTHING = frozenset({ANY})
NOTHING = frozenset[str]()


class Record:
    """One row of a table, with its features: `record["label"]` reads one, and `=` writes it.

    A feature that holds a reference reads as the annotation or record that it points to.
    `ordinal` is the row's place in its `table`, from 0.
    """

    __slots__ = ("ordinal", "table")

    def __init__(self, table: "Table[Any]", ordinal: int) -> None:
        self.table = table
        self.ordinal = ordinal

    def __getitem__(self, feature: str) -> Any:
        try:
            value = self.table._cells[feature][self.ordinal]
        except LookupError:
            value = self.table._load(feature)[self.ordinal]
        return value if type(value) in SCALARS else map_refs(value, self.table.owner.resolve)

    def __setitem__(self, feature: str, value: Any) -> None:
        self.table._draft(feature)[self.ordinal] = self.table._checked(feature, value)

    def __contains__(self, feature: str) -> bool:
        return self.get(feature) is not None

    __iter__ = None  # or Python would try the features 0, 1, 2

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return False
        return self.table is other.table and self.ordinal == other.ordinal

    def __hash__(self) -> int:
        return hash((id(self.table), self.ordinal))

    def __repr__(self) -> str:
        return f"<{self.table.name} {self.ordinal}>"

    def get(self, feature: str, default: Any = None) -> Any:
        """Return a feature, or `default` if this row lacks it."""
        value = None if self.table.lacks(feature) else self[feature]
        return default if value is None else value

    @property
    def features(self) -> dict[str, Any]:
        """Every feature that this row has."""
        values = ((name, self[name]) for name in self.table.features)
        return {name: value for name, value in values if value is not None}


Row = TypeVar("Row", bound=Record)


class Table(Generic[Row]):
    """The base of `Layer` and `Records`: rows, with a column for each feature.

    `columns` are immutable, and views share them. A feature that is written a row at a time is
    held in a list, its *draft*, until `whole` or `drafted` makes a column of it. A table that was
    made from a `Part` is *finished*: it can gain features, but no rows.
    """

    row: type[Row]
    _readable = _writable = EVERYTHING
    """The features that the owner's scope allows."""

    def __init__(self, owner: "Owner", name: str, part: Part | None = None) -> None:
        self.owner = owner
        self.name = name
        self.columns: dict[str, Column] = dict(part.columns) if part else {}
        self._size = part.size if part else 0
        self._growing = part is None
        self._written: dict[str, None] = {}  # an ordered set
        self._drafts: dict[str, list[Any]] = {}
        self._cells: dict[str, Sequence[Any]] = {}  # each feature in use, as a value for each row
        if owner.scope is not None:
            self._writable = owner.scope.writes.get(name, NOTHING)
            self._readable = owner.scope.reads.get(name, NOTHING) | self._writable

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[Row]:
        return self.rows(range(self._size))

    @overload
    def __getitem__(self, at: int) -> Row: ...
    @overload
    def __getitem__(self, at: slice) -> list[Row]: ...
    def __getitem__(self, at: int | slice) -> Row | list[Row]:
        if isinstance(at, str):
            raise TypeError(f'{self.name} is indexed by row. For a feature, use .column("{at}").')
        found = range(self._size)[at]
        return list(self.rows(found)) if isinstance(found, range) else self.row(self, found)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {self._size} with {list(self.features)}>"

    def rows(self, ordinals: Iterable[int]) -> Iterator[Row]:
        """Yield the rows with these ordinals."""
        return map(self.row, repeat(self), ordinals)

    @property
    def features(self) -> tuple[str, ...]:
        """The names of the features."""
        return tuple(name for name in self.columns | self._written if name != FRAGMENTS)

    def lacks(self, feature: str) -> bool:
        """Tell whether no row has a feature. A step may ask only about those that it declares."""
        self._check_readable(feature)
        return feature not in self.columns and feature not in self._drafts

    def column(self, feature: str) -> Sequence[Any]:
        """Return a feature's value in every row, with None where it is missing."""
        values = self._load(feature)
        if set(map(type, values)) <= SCALARS:
            return tuple(values)
        return [map_refs(value, self.owner.resolve) for value in values]

    def coded(self, feature: str) -> Coded:
        """Return a feature as codes into a vocabulary, with references left as `Ref`."""
        if feature not in self.columns:
            return Plain(self._load(feature)).coded()
        return self.columns[feature].coded()

    def links(self, feature: str) -> Ints:
        """Return the ordinal that a reference feature points to in every row, or -1."""
        if isinstance(column := self.columns.get(feature), Links):
            return column.ordinals
        return frozen_ints([-1 if ref is None else ref.ordinal for ref in self._load(feature)])

    def vectors(self, feature: str) -> NDArray[np.float32]:
        """Return a feature that holds vectors as a matrix, with NaN in a row that has none."""
        if isinstance(column := self.columns.get(feature), Dense):
            return column.matrix
        rows = self._load(feature)
        missing = [np.nan] * len(next(filter(None, rows), ()))
        matrix = np.array([row or missing for row in rows], dtype=np.float32)
        return matrix.reshape(len(rows), len(missing))

    def set_vectors(self, feature: str, matrix: ArrayLike) -> None:
        """Write a vector for every row, stored as 32-bit floats. A row of NaN stands for none."""
        column = Dense(matrix)
        if column.matrix.ndim != 2:
            raise StandoffError(f"{self.name}.{feature}: give a matrix with a vector in each row")
        is_whole = np.isfinite(column.matrix).all(axis=1) | np.isnan(column.matrix).all(axis=1)
        if not is_whole.all():
            raise StandoffError(f"{self.name}.{feature}: a vector holds NaN or infinity")
        self._set(feature, column)

    def set_column(self, feature: str, values: Iterable[Any] | Coded) -> None:
        """Write a feature for every row at once."""
        if not isinstance(values, Coded):
            self._set(feature, Plain(self._all_checked(feature, values)))
            return
        codes, vocabulary = values.codes, values.vocabulary
        if len(codes) and not 0 <= codes.min() <= codes.max() < len(vocabulary):
            raise StandoffError(f"{self.name}.{feature}: a code lies outside the vocabulary")
        self._set(feature, Coded(codes, self._all_checked(feature, vocabulary)))

    def set_links(self, feature: str, target: "Table[Any]", ordinals: ArrayLike) -> None:
        """Point every row at a row of `target`, in the same document, or at none with -1."""
        links = Links(target.name, ordinals)
        beyond = len(links) and links.ordinals.max() >= len(target)
        if beyond or target.owner is not self.owner:
            raise StandoffError(f"{self.name}.{feature}: a link lies outside {target.name}")
        self._set(feature, links)

    def whole(self) -> Part:
        """Return all rows and features."""
        return Part(self.name, "records", self._size, self._finished())

    def drafted(self) -> Part:
        """Return a step's output: the new rows and features, and empty columns for any it omits."""
        part = self.whole()
        columns = {name: part.columns[name] for name in self._written}
        for name in sorted(self._writable.difference(columns, [ANY])):
            columns[name] = Plain([None] * self._size)
        if self._growing:
            return Part(self.name, part.kind, part.size, columns, part.spans)
        return Part(self.name, "features", part.size, columns)

    def view(self, owner: "Owner") -> Self:
        """Return the finished rows for another owner, with only the features that it may read."""
        view = type(self)(owner, self.name, self.whole())
        if ANY not in view._readable:
            for name in view.columns.keys() - view._readable - {FRAGMENTS}:
                del view.columns[name]
        return view

    def _finished(self) -> dict[str, Column]:
        columns = self.columns.copy()
        for name, draft in self._drafts.items():
            columns[name] = Plain(self._padded(draft))
        return columns

    def _append(self, features: Mapping[str, Any]) -> Row:
        self._check_growing()
        cells = [(self._draft(name), self._checked(name, features[name])) for name in features]
        for draft, value in cells:
            draft.append(value)
        self._size += 1
        return self.row(self, self._size - 1)

    def _load(self, feature: str) -> Sequence[Any]:
        """Return a feature's value in each row, with references left as `Ref`."""
        if feature in self._drafts:
            values: Sequence[Any] = self._padded(self._drafts[feature])
        elif feature in self.columns:
            values = self._cells[feature] = self.columns[feature].values
            if len(values) < self._size:
                values = self._draft(feature)
        elif self.owner.scope is None:
            hint = suggest(feature, self.features)
            raise StandoffError(f'{self.name} has no feature "{feature}".{hint}')
        else:
            self._check_readable(feature)
            values = self._cells[feature] = [None] * self._size
        return values

    def _draft(self, feature: str) -> list[Any]:
        """Return the list in which a feature is written, with a cell for each row."""
        draft = self._drafts.get(feature)
        if draft is None:
            self._claim(feature)
            column = self.columns.pop(feature, None)
            draft = [] if column is None else list(column.values)
            self._drafts[feature] = self._cells[feature] = draft
        return draft if len(draft) == self._size else self._padded(draft)

    def _padded(self, draft: list[Any]) -> list[Any]:
        draft.extend([None] * (self._size - len(draft)))
        return draft

    def _set(self, feature: str, column: Column) -> None:
        if len(column) != self._size:
            raise StandoffError(f"{self.name}.{feature}: {len(column)} values for {len(self)} rows")
        self._claim(feature)
        self._drafts.pop(feature, None)
        self._cells.pop(feature, None)
        self.columns[feature] = column

    def _claim(self, feature: str) -> None:
        """Note that a feature is being written, or refuse if the step may not write it."""
        if feature != FRAGMENTS and not allows(self._writable, feature):
            raise StandoffError(f'it writes "{self.name}.{feature}"; add that to its `writes`')
        if self.owner.scope and feature in self.columns and feature not in self._written:
            raise StandoffError(f'an earlier step wrote "{self.name}.{feature}"; use a new name')
        self._written[feature] = None

    def _check_readable(self, feature: str) -> None:
        if feature != FRAGMENTS and not allows(self._readable, feature):
            raise StandoffError(f'it reads "{self.name}.{feature}"; add that to its `reads`')

    def _check_growing(self) -> None:
        if not self._growing:
            raise StandoffError(f'"{self.name}" is finished; write a new layer from it instead')
        for feature in list(self.columns):  # whole columns must grow with the rows
            self._draft(feature)

    def _checked(self, feature: str, value: Any) -> Any:
        if type(value) is str and value.isascii():
            return value
        try:
            return checked(value, self._address)
        except StandoffError as error:
            raise StandoffError(f'feature "{self.name}.{feature}": {error}') from None

    def _all_checked(self, feature: str, values: Iterable[Any]) -> list[Any]:
        listed: list[Any] = values.tolist() if isinstance(values, np.ndarray) else list(values)
        if need_no_check(listed):
            return listed
        return [self._checked(feature, value) for value in listed]

    def _address(self, value: object) -> Ref:
        if not isinstance(value, Record):
            raise StandoffError(f"a {type(value).__name__} is neither JSON nor an annotation")
        return self.owner.address(value)


class Records(Table[Record]):
    """A table of things that have features but no span, such as the concepts of a cluster.

    For example:

        doc.add_record("Topic", name="sport")
        doc.records("Topic")[0]["name"]  # 'sport'
    """

    row = Record

    def add(self, /, **features: Any) -> Record:
        """Add a record."""
        return self._append(features)

    def fill(self, /, **columns: Iterable[Any]) -> None:
        """Give an empty table all its records at once, with a column for each feature."""
        self._check_growing()
        if self._size:
            raise StandoffError(f'"{self.name}" has records already; use `add` for more')
        listed = {name: v if isinstance(v, Sized) else list(v) for name, v in columns.items()}
        self._size = max(map(len, listed.values()), default=0)
        for feature, values in listed.items():
            self.set_column(feature, values)
