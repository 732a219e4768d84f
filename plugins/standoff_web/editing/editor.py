"""The changes that a page sends, and what it is told in return."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import orjson
from pydantic import BaseModel, ConfigDict

from standoff import Correction, CorrectionError, Document, Selection, Store
from standoff_web.document import digest, encoded_layers
from standoff_web.params import Params, Values, whole_number

DEFAULT_LAYER = "Entity"
MAX_LABELS = 500
"""The most labels that are offered as the user types."""

SAMPLE = 20_000
"""The annotations whose labels are counted, so that a large store's first page need not wait."""


class ShownDocument(BaseModel):
    """The document that a page shows, with the digests of its text and of each layer."""

    number: int
    text: str
    layers: dict[str, str]


class Changes(BaseModel):
    """Corrections to record, in the form that `standoff correct` reads, or some to undo."""

    model_config = ConfigDict(extra="forbid")

    corrections: list[dict[str, Any]] = []
    undo: list[int] = []
    checked_digest: str | None = None
    """For a `check`, the digest of the layer that the person saw."""
    shown: ShownDocument | None = None


@dataclass
class Editor:
    """The options of `serve --edit`, and the requests that it allows."""

    layer: str = DEFAULT_LAYER
    """The layer that a page starts with, and to which labelled words of a concordance go."""
    labels: Sequence[str] = ()
    """That layer's labels. By default, they are those in the store."""
    author: str | None = None
    _known_labels: dict[str, list[str]] = field(default_factory=dict, init=False)

    def labels_of(self, store: Store, params: Params) -> list[str]:
        """List a layer's labels, commonest first.

        They are counted once and new ones go last, so that a label keeps its key while one works.
        """
        layer = params.get("layer", self.layer)
        if layer not in self._known_labels:
            given = list(self.labels) if layer == self.layer else []
            self._known_labels[layer] = given or _commonest_labels(store, layer)
        return self._known_labels[layer]

    def page_state(self, store: Store, doc: Document, number: int) -> Values:
        """Give a document's page what it needs in order to send corrections."""
        place = {"number": number, "id": doc.id, "source": doc.source}
        text = digest(doc.text.encode())
        return place | {"text": text, "layer": self.layer, "log": _log(store, number)}

    def save(self, store: Store, changes: Changes) -> Values:
        """Record or undo corrections. A document's page also gets the layers that now differ.

        A correction names a span and not a row, so it loses nothing that another tab or a run
        has written since the page was drawn. A `check` approves the whole layer, so it is refused
        if the layer is no longer as the person saw it.
        """
        corrections = [Correction.from_json(record) for record in changes.corrections]
        if (shown := changes.shown) is None:
            return self._apply(store, corrections, changes.undo)
        if digest(store.document(shown.number, []).text.encode()) != shown.text:
            raise CorrectionError("the text has changed since this page was opened. Reload it.")
        own = [replace(each, document=shown.number, source=None) for each in corrections]
        try:
            for check in (each for each in own if each.action == "check"):
                _require_unchanged(store.document(shown.number), check, changes.checked_digest)
            answer = self._apply(store, own, changes.undo)
        except CorrectionError as error:  # the page is out of date, so it gets the layers too
            answer = {"problem": str(error)}
        return answer | _changed_layers(store, shown)

    def record(self, store: Store, corrections: Sequence[Correction]) -> Values:
        """Record corrections under the author's name, and give the numbers of the new ones."""
        made = store.correct([replace(each, author=self.author) for each in corrections])
        for each in made:
            known, label = self._known_labels.get(each.layer or ""), each.features.get("label")
            if known is not None and isinstance(label, str) and label not in known:
                known.append(label)
        return {"made": [each.number for each in made]}

    def _apply(self, store: Store, corrections: list[Correction], undo: list[int]) -> Values:
        if undo:
            store.undo(undo)
        return self.record(store, corrections) if corrections else {"made": []}


def default_layer(store: Store) -> str:
    """Choose the layer to correct: `Entity`, unless the store has only other layers with labels."""
    layers = store.layer_features()
    labelled = (name for name in layers if "label" in layers[name] and "Layout/" not in name)
    return DEFAULT_LAYER if DEFAULT_LAYER in layers else next(labelled, DEFAULT_LAYER)


def next_unchecked(store: Store, params: Params) -> dict[str, str] | None:
    """Find the first unchecked document `after` a number, or else the first of all."""
    after = whole_number(params, "after", least=0)
    others = (n for n in store.document_numbers(Selection(checked=False)) if n != after)
    first = sorted(others, key=lambda number: number < after)[:1]
    found = next(store.list_documents(Selection(numbers=first)), None)
    return {"source": found.source, "id": found.id} if found else None


def _commonest_labels(store: Store, layer: str) -> list[str]:
    if "label" not in store.layer_features().get(layer, ()):
        return []
    rows = store.query(orjson.dumps(layer).decode()).rows(["label"])
    counts = Counter(label for (label,) in islice(rows, SAMPLE) if isinstance(label, str))
    given = (each.features.get("label") for each in store.corrections() if each.layer == layer)
    labels = [*(label for label, _ in counts.most_common(MAX_LABELS)), *given]
    return list(dict.fromkeys(label for label in labels if isinstance(label, str)))


def _require_unchanged(doc: Document, check: Correction, seen: str | None) -> None:
    digests = {layer.name: layer.digest for layer in encoded_layers(doc)}
    if digests.get(check.layer or "") != seen:
        raise CorrectionError("a run or another tab has changed this layer. Look it over again.")


def _changed_layers(store: Store, shown: ShownDocument) -> Values:
    """Give the document's layers, leaving out the contents of those that the page has."""
    doc = store.document(shown.number)
    layers = [
        layer._asdict() if shown.layers.get(layer.name) != layer.digest else {"name": layer.name}
        for layer in encoded_layers(doc)
    ]
    return {"layers": layers, "log": _log(store, shown.number)}


def _log(store: Store, number: int) -> list[Values]:
    """List a document's corrections in force, without what only the store needs."""
    log = store.corrections(Selection(numbers=[number]))
    return [replace(each, anchor=None, annotations=None).to_json() for each in log]
