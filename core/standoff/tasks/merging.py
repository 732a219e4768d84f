"""A three-way merge of one layer: as it was exported, as it was edited, and as it is stored now.

What differs between the first two is the editor's work, and becomes corrections. What differs
between the first and the last is later work in the store, and stays. Where both lie on the same
words, the edit outranks a model, as any correction does, and conflicts with a person's correction.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from standoff.io.snapshot import Entry, entries_of, is_plain
from standoff.model.layer import Annotation, Layer
from standoff.model.plain_text import trimmed

Span: TypeAlias = tuple[int, int]
Decision: TypeAlias = dict[str, Any]
"""The fields of a `Correction` that say what it does and where."""

LINE_ENDS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"


class Row(NamedTuple):
    """An annotation, with the span and the checksum by which it is compared."""

    span: Span
    checksum: int
    annotation: Annotation


@dataclass
class Patch:
    """A run of overlapping places at which an edited layer differs from the stored one."""

    spans: list[Span]
    is_edited: bool
    """Whether the file has changed here since the export."""
    is_overtaken: bool
    """Whether the store has changed here since the export."""
    decisions: list[Decision] = field(default_factory=list)
    """The corrections that would make the store agree with the file."""
    left_out: list[str] = field(default_factory=list)
    """The differences that no correction can express."""


class LayerMerge:
    """Compares a stored layer with an edited one, by spans and by some features.

    `exported` is the layer as it was exported. Without it, every difference counts as an edit.
    """

    def __init__(
        self, stored: Layer, edited: Layer, features: Sequence[str], exported: list[Entry] | None
    ) -> None:
        self._text, self._features = stored.owner.text, features
        self._columns = {id(layer): layer.whole().columns for layer in (stored, edited)}
        self._words = trimmed(self._text, 0, len(self._text))
        self._stored, self._edited = self._rows(stored), self._rows(edited)
        self._exported: dict[Span, list[int]] = defaultdict(list)
        for start, end, checksum in entries_of(stored, features) if exported is None else exported:
            self._exported[self.comparable(start, end)].append(checksum)

    def patches(self) -> Iterator[Patch]:
        """Yield the differences between file and store, in text order."""
        spans = sorted({*self._stored, *self._edited})
        differing = (s for s in spans if _sums(self._stored[s]) != _sums(self._edited[s]))
        for run in _overlapping(differing):
            was = [sorted(self._exported[span]) for span in run]
            is_edited = was != [_sums(self._edited[span]) for span in run]
            is_overtaken = was != [_sums(self._stored[span]) for span in run]
            patch = Patch(run, is_edited, is_overtaken)
            self._decide(patch)
            yield patch

    def comparable(self, start: int, end: int) -> Span:
        """Return a span in a form that an export and import do not change.

        Line ends come off its edges, as in brat. A span over all the words stands for the whole
        text, since some formats give a document's label no offsets.
        """
        if start <= self._words[0] and end >= self._words[1] > self._words[0]:
            return 0, len(self._text)
        covered = self._text[start:end]
        inner = covered.strip(LINE_ENDS)
        start += len(covered) - len(covered.lstrip(LINE_ENDS)) if inner else 0
        return start, start + len(inner)

    def _rows(self, layer: Layer) -> dict[Span, list[Row]]:
        rows = defaultdict(list)
        for (start, end, checksum), each in zip(entries_of(layer, self._features), layer):  # noqa: B905
            span = self.comparable(start, end)
            rows[span].append(Row(span, checksum, each))
        return rows

    def _decide(self, patch: Patch) -> None:
        gone, new, pairs = list[Row](), list[Row](), []
        for span in patch.spans:
            old = _without(self._stored[span], self._edited[span])
            fresh = _without(self._edited[span], self._stored[span])
            pairs += _take_pairs(old, fresh)
            gone += old
            new += fresh
        if len(gone) == len(new) == 1:  # it was resized, and so keeps what the file does not hold
            pairs.append((gone.pop(), new.pop()))
        for row in gone:
            self._alter(patch, row, {"action": "reject"})
        for before, after in pairs:
            to = None if before.span == after.span else _span(after)
            changes = self._changes(before.annotation, after.annotation)
            if to and self._is_split(after):
                patch.left_out.append(f'"{after.annotation.text}" is in several pieces')
            else:
                self._alter(patch, before, {"action": "change", "features": changes, "to": to})
        for row in new:
            self._add(patch, row)

    def _alter(self, patch: Patch, row: Row, decision: Decision) -> None:
        """Reject or change a stored annotation, unless another has the same bounds and label."""
        rivals = [each for each in self._stored[row.span] if _span(each) == _span(row)]
        label = _label(row) if len(rivals) > 1 else None
        if sum(label in (None, _label(each)) for each in rivals) > 1:
            patch.left_out.append(f'"{row.annotation.text}" has a twin with its bounds and label')
        else:
            patch.decisions.append(self._at(row) | decision | {"label": label})

    def _add(self, patch: Patch, row: Row) -> None:
        features, quote = row.annotation.features, row.annotation.text
        if any(isinstance(value, Annotation) for value in features.values()):
            patch.left_out.append(f'"{quote}" is new and refers to other annotations')
        elif self._is_split(row):
            patch.left_out.append(f'"{quote}" is in several pieces')
        elif sum(_label(each) == _label(row) for each in self._edited[row.span]) > 1:
            patch.left_out.append(f'"{quote}" has a twin with its bounds and label')
        else:
            # An `add` takes over an annotation with its bounds, unless that has been accepted.
            stored = self._stored[row.span]
            for kept in _without(stored, _without(stored, self._edited[row.span])):
                patch.decisions.append(self._at(kept) | {"action": "accept", "label": _label(kept)})
            plain = self._plain(row.annotation)
            patch.decisions.append(self._at(row) | {"action": "add", "features": plain})

    def _at(self, row: Row) -> Decision:
        start, end = _span(row)
        return {"start": start, "end": end, "text": self._text[start:end]}

    def _plain(self, annotation: Annotation) -> dict[str, Any]:
        columns, row = self._columns[id(annotation.table)], annotation.ordinal
        values = ((name, columns[name].values[row]) for name in self._features if name in columns)
        return {name: value for name, value in values if is_plain(value)}

    def _changes(self, before: Annotation, after: Annotation) -> dict[str, Any]:
        old, new = self._plain(before), self._plain(after)
        return {n: new.get(n) for n in self._features if repr(old.get(n)) != repr(new.get(n))}

    def _is_split(self, row: Row) -> bool:
        """Tell whether an annotation leaves words out. brat also splits one at every line end."""
        start, end = _span(row)
        return row.annotation.text.split() != row.annotation.document.text[start:end].split()


def differing_references(
    merge: LayerMerge, stored: Layer, edited: Layer, left_out: Collection[str]
) -> int:
    """Count the references that only one side has, between spans that both sides have."""

    def references(layer: Layer) -> set[tuple[str, Span, Span]]:
        names = [name for name in edited.features if name not in left_out]
        return {
            (name, merge.comparable(row.start, row.end), merge.comparable(each.start, each.end))
            for name in names
            if not layer.lacks(name)
            for row, value in zip(layer, layer.column(name), strict=True)
            for each in (value if isinstance(value, list) else [value])
            if isinstance(each, Annotation)
        }

    def spans(layer: Layer) -> set[Span]:
        every = (each for table in layer.owner.layers.values() for each in table)
        return {merge.comparable(each.start, each.end) for each in every}

    differing = references(stored) ^ references(edited)
    shared = spans(stored) & spans(edited) if differing else set()
    return len({(name, holder) for name, holder, to in differing if {holder, to} <= shared})


def _span(row: Row) -> Span:
    return row.annotation.start, row.annotation.end


def _label(row: Row) -> str | None:
    label = row.annotation.get("label")
    return label if isinstance(label, str) else None


def _sums(rows: Iterable[Row]) -> list[int]:
    return sorted(row.checksum for row in rows)


def _without(rows: Iterable[Row], others: Iterable[Row]) -> list[Row]:
    """Subtract `others` from `rows` by their checksums, as multisets."""
    counts, kept = Counter(row.checksum for row in others), []
    for row in rows:
        counts[row.checksum] -= 1
        kept += [row] * (counts[row.checksum] < 0)
    return kept


def _take_pairs(old: list[Row], new: list[Row]) -> list[tuple[Row, Row]]:
    """Take pairs out of two lists of rows at one span: first those with one label, then any."""
    pairs = []
    for needs_label in (True, False):
        for row in list(old):
            partners = (each for each in new if not needs_label or _label(each) == _label(row))
            if partner := next(partners, None):
                pairs.append((row, partner))
                old.remove(row)
                new.remove(partner)
    return pairs


def _overlapping(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """Gather sorted spans into runs in which each overlaps an earlier one."""
    run: list[Span] = []
    reach = 0
    for start, end in spans:
        if run and start >= reach:
            yield run
            run = []
        run.append((start, end))
        reach = max(reach, end)
    if run:
        yield run
