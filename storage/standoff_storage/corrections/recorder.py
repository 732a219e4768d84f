"""Checking a decision against its document, completing it, and adding it to the log."""

import getpass
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, insert, select

from standoff import StandoffError, suggest
from standoff.model.columns import Coded, Plain
from standoff.model.document import Document
from standoff.model.layer import Layer
from standoff.model.scope import Features
from standoff.model.values import REF_KEY
from standoff.store.anchors import Anchor
from standoff.store.corrections import Correction
from standoff.store.corrector import LABEL, Span
from standoff_storage.codec.json_values import dumps
from standoff_storage.corrections.correction_rows import digest_of, edit_of, now, row_of
from standoff_storage.corrections.repeats import LayerLog, spans_of
from standoff_storage.reading.loading import EVERY_FEATURE, Loader, headers
from standoff_storage.tables.catalogue import Catalogues
from standoff_storage.tables.schema import corrections
from standoff_storage.writing.refreshing import refresh

INSERT = insert(corrections)


class Recorder:
    """Logs the decisions of one transaction. Documents are given by number.

    Applying corrections costs as much for one as for all of a document's. So it waits until the
    end, or until a decision is about an annotation that an earlier one has changed.
    """

    def __init__(self, connection: Connection, catalogues: Catalogues) -> None:
        self._connection, self._catalogues = connection, catalogues
        self._pending: dict[int, set[Span | None]] = {}
        """For each document, the `spans_of` its decisions that are not yet applied."""
        self._logs: dict[tuple[int, str | None], LayerLog] = {}
        self._last_text = 0, ""
        self._last_loaded: tuple[int, str, Document] | None = None

    def add(self, correction: Correction, document: int) -> list[int]:
        """Log a decision, unless the log has it, and return the numbers that it gets."""
        if self._last_text[0] != document:
            self._last_text = document, headers(self._connection, [document])[document][2]
        text, given = self._last_text[1], replace(correction, author=correction.author or _user())
        if given.anchor:  # it comes from a log, and may have been made before an edit of the text
            completed = [_as_first_made(given)]
        elif given.action == "check":
            completed = self._checks(given, document, text)
        else:
            completed = [self._anchored(given, document, text)]
        numbers = []
        for each in completed:
            log, row = self._log(document, each.layer), row_of(each, document, text)
            row["created"] = each.created or now()
            if log.has_entry(row) if each.created else log.is_repeat(row):
                continue
            _check_bounds(each, row["shift"], text)
            row["id"] = self._connection.execute(INSERT, row).lastrowid
            log.add(row)
            spans = spans_of(edit_of(row, row["shift"] or 0))
            self._pending.setdefault(document, set()).update(spans)
            numbers.append(row["id"])
        return numbers

    def apply(self) -> None:
        """Bring the layers of the corrected documents up to date."""
        refresh(self._connection, self._catalogues, self._pending, spared=self._pending)
        self._pending, self._last_loaded = {}, None

    def _anchored(self, given: Correction, document: int, text: str) -> Correction:
        """Complete a decision about a span with its quotation, its label and its anchor."""
        assert given.start is not None and given.end is not None and given.layer
        _check_bounds(given, 0, text)
        quote = text[given.start : given.end]
        if given.text not in (None, quote):
            raise StandoffError(f'{given.document} has "{quote}" there, not "{given.text}"')
        if given.action == "add":
            self._check_layer(given.layer)
            label = given.label
        else:
            label = self._label_of_target(given, document, quote)
        features = dict(given.features)
        if label is not None and given.action != "reject":
            features.setdefault(LABEL, label)  # for a later model that does not find the span
        edges = [given.start, given.end, *(given.to or ())]
        anchor = Anchor.of(text, min(edges), max(edges), digest_of(text))
        return replace(given, text=quote, features=features, anchor=anchor)

    def _label_of_target(self, given: Correction, document: int, quote: str) -> Any:
        """Return the label of the annotation that a decision is about, or refuse the decision."""
        assert given.layer and given.start is not None and given.end is not None
        span, name = (given.start, given.end), given.layer
        if given.action == "reject":  # it may be given again, or be meant for another model
            return self._check_layer(name, must_exist=True)
        if not self._pending.get(document, set()).isdisjoint({span, None}):
            self.apply()
        if self._last_loaded is None or self._last_loaded[:2] != (document, name):
            self._last_loaded = document, name, self._load(document, {name: EVERY_FEATURE})
        doc = self._last_loaded[2]
        near = doc[name].overlapping(span) if name in doc.layers else []
        labels = [each.get(LABEL) for each in near if (each.start, each.end) == span]
        meant = [label for label in labels if given.label in (None, label)]
        place = f'{name} at {span[0]}-{span[1]}, "{quote}"'
        if given.action == "change" and any(label != meant[0] for label in meant):
            raise StandoffError(f"{doc.id} has more than one {place}. Give the `label` of one.")
        if meant:
            return meant[0]
        self._check_layer(name, must_exist=True)
        if (span, given.to) in self._log(document, name).resizings:  # it is given again
            return None
        hint = "".join(f' There is one at {a.start}-{a.end}, "{a.text}".' for a in near[:1])
        if labels:
            hint = f' Its label is "{labels[0]}", not "{given.label}".'
        raise StandoffError(f"{doc.id} has no {'such ' * bool(labels)}{place}.{hint}")

    def _checks(self, given: Correction, document: int, text: str) -> list[Correction]:
        """Make a `check` for each layer that is meant, with a copy of its present annotations."""
        self.apply()
        doc = self._load(document, {given.layer: EVERY_FEATURE} if given.layer else None)
        if given.layer:
            self._check_layer(given.layer, must_exist=True)
            names = [given.layer]
        else:
            names = [
                name
                for name, layer in doc.layers.items()
                if (LABEL in layer.features and not {"/", "@"} & set(name)) or self._is_logged(name)
            ]
        if not names:
            raise StandoffError(
                f"{doc.id} has no layer with labels. Name the `layer` that is checked."
            )
        listed = {name: _plain_rows(doc[name]) if name in doc.layers else [] for name in names}
        anchor = Anchor(digest_of(text), 0, "", [])  # with no context, any edit unplaces it
        return [
            replace(given, layer=name, anchor=anchor, annotations=listed[name]) for name in names
        ]

    def _check_layer(self, name: str, must_exist: bool = False) -> None:
        """Refuse a layer that cannot be corrected, or whose name is likely to be mistyped."""
        shapes = self._catalogues.current(self._connection).shapes.values()
        own = {s.layer for s in shapes if s.kind == "annotations" and not s.in_cluster}
        if name in own or self._is_logged(name):
            return
        if any(shape.layer == name for shape in shapes):
            raise StandoffError(
                f'"{name}" belongs to clusters or has no spans; it cannot be corrected'
            )
        if must_exist or "@" in name or name.casefold() in map(str.casefold, own):
            raise StandoffError(f'the store has no layer "{name}".{suggest(name, own)}')

    def _is_logged(self, layer: str) -> bool:
        """Tell whether any document has a correction of a layer."""
        query = select(corrections.c.id).filter_by(layer=layer).limit(1)
        return self._connection.scalar(query) is not None

    def _load(self, document: int, wanted: Features | None) -> Document:
        loader = Loader(self._connection, self._catalogues.current(self._connection))
        return loader.documents([document], wanted)[document]

    def _log(self, document: int, layer: str | None) -> LayerLog:
        if (document, layer) not in self._logs:
            query = select(corrections).filter_by(document_id=document).order_by(corrections.c.id)
            rows = self._connection.execute(query).mappings()
            self._logs[document, layer] = LayerLog(row for row in rows if row["layer"] == layer)
        return self._logs[document, layer]


def _as_first_made(given: Correction) -> Correction:
    """Move the offsets of a correction from a log back to those of the text it was made on."""
    assert given.anchor
    if given.action == "check":
        if not given.layer or given.annotations is None:
            raise StandoffError('a "check" with an `anchor` needs its `layer` and `annotations`')
        return given
    assert given.start is not None and given.end is not None
    edges, quote = [given.start, given.end, *(given.to or ())], given.anchor.quote
    covered = quote[given.start - min(edges) : given.end - min(edges)]
    if len(quote) != max(edges) - min(edges) or given.text not in (None, covered):
        raise StandoffError("`anchor` is that of another span. Leave it out of a new decision.")
    back = given.anchor.start - min(edges)
    to = given.to and [edge + back for edge in given.to]
    return replace(given, start=given.start + back, end=given.end + back, to=to)


def _check_bounds(correction: Correction, shift: int | None, text: str) -> None:
    checked = (end for _, end, _ in correction.annotations or ())
    end = max([correction.end or 0, *(correction.to or ()), *checked])
    if shift is not None and end + shift > len(text):
        raise StandoffError(f"{correction.document} has {len(text):,} characters, not {end:,}")


def _plain_rows(layer: Layer) -> list[Any]:
    """List a layer's annotations with those features that hold no references and no vectors."""
    columns = {
        name: column.values
        for name, column in layer.whole().columns.items()
        if isinstance(column, Coded | Plain) and REF_KEY.encode() not in dumps(column.values)
    }
    return [
        [each.start, each.end, {n: v[at] for n, v in columns.items() if v[at] is not None}]
        for at, each in enumerate(layer)
    ]


def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # as in a container whose user has no name
        return "unknown"
