"""A text with its metadata and layers."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any, NoReturn

from numpy.typing import ArrayLike

from standoff.errors import StandoffError
from standoff.model.columns import Coded
from standoff.model.json_form import VERSION, tables_to_json
from standoff.model.language import language_of
from standoff.model.layer import Annotation, Layer
from standoff.model.owner import Owner, in_text_order
from standoff.model.part import Part
from standoff.model.scope import Scope
from standoff.model.table import Table
from standoff.model.values import CLUSTER, valid_text

if TYPE_CHECKING:
    from standoff.model.cluster import Cluster


class Document(Owner):
    """A text that never changes, with its metadata and its layers of annotations.

    `source` says where it came from, usually a file, and `id` names it there. Together they
    identify it in a store. `metadata` holds JSON values or dates.

        doc = Document("Ann left.", id="note", metadata={"date": "2024-03-06"})
        doc.add("Name", 0, 3, kind="person")
        doc["Name"][0].text  # 'Ann'
    """

    cluster: "Cluster | None" = None
    _language: tuple[object, str] | None = None
    """The metadata's `language` when the property was last worked out, and the result."""

    def __init__(
        self,
        text: str,
        *,
        id: str = "",
        source: str = "",
        metadata: Mapping[str, Any] | None = None,
    ) -> None:
        if not isinstance(text, str):
            raise StandoffError(f"the text must be a string, not a {type(text).__name__}")
        super().__init__(id, source, metadata)
        self._text = valid_text(text)

    def __getitem__(self, name: str) -> Layer:
        if not isinstance(name, str):
            raise TypeError("a document is indexed by a layer's name. For its text, use doc.text.")
        layer = self._table(name, Layer)
        if not isinstance(layer, Layer):
            raise StandoffError(f'"{name}" has no spans; read it with `records("{name}")`')
        return layer

    def __iter__(self) -> NoReturn:
        raise TypeError('a document is no sequence. Iterate a layer, such as doc["Token"].')

    def __repr__(self) -> str:
        return f"<Document {self.id!r}: {len(self.text)} characters, {list(self.tables)}>"

    def _repr_html_(self) -> str:
        from standoff.pages import notebook_html

        return notebook_html("document", self)

    def __getstate__(self) -> tuple[Any, ...]:
        return self.text, self.id, self.source, self.metadata, self._language, self.parts()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._text, self.id, self.source, self.metadata, self._language, parts = state
        self.tables, self.scope = {}, None
        self.attach(parts)

    @property
    def text(self) -> str:
        """The text. Offsets count its code points."""
        return self._text

    @property
    def language(self) -> str:
        """The ISO 639 code that the metadata gives, or else the text suggests, or else `en`."""
        stated = self.metadata.get("language")
        if self._language is None or self._language[0] != stated:
            self._language = stated, language_of(self.text, stated)
        return self._language[1]

    @property
    def layers(self) -> dict[str, Layer]:
        """Every layer of annotations, by its stored name."""
        return {name: table for name, table in self.tables.items() if isinstance(table, Layer)}

    def layer(self, name: str) -> Layer:
        """Return a layer to write to, creating it if need be."""
        layer = self._table(name, Layer, create=True)
        return layer if isinstance(layer, Layer) else self[name]

    def add(self, layer: str, start: int, end: int, /, **features: Any) -> Annotation:
        """Add an annotation on `text[start:end]` to a layer, with these features, and return it."""
        return self.layer(layer).add(start, end, **features)

    def add_layer(
        self, name: str, starts: ArrayLike, ends: ArrayLike, /, **columns: Iterable[Any] | Coded
    ) -> Layer:
        """Add a whole layer at once, which is much faster than `add` for each annotation.

        Each column has a value for each span: `add_layer("Word", [0, 4], [3, 8], size=[3, 4])`.
        """
        layer = self.layer(name)
        layer.fill(starts, ends, **columns)
        return layer

    def parts(self) -> list[Part]:
        """Return a `Part` for each layer and table of records, with layers in text order."""
        return in_text_order({None: [table.whole() for table in self.tables.values()]})[None]

    def to_json(self) -> dict[str, Any]:
        """Return the text, metadata, layers and records as plain values, ready for `json.dumps`.

        It is a line of `export --format jsonl`, so `standoff.read` takes it back.
        """
        return {
            "standoff": VERSION,
            "id": self.id,
            "source": self.source,
            "metadata": deepcopy(dict(self.metadata)),
            "text": self.text,
            **tables_to_json(self.parts()),
        }

    def view(self, scope: Scope | None = None) -> "Document":
        """Return a cheap copy. With a scope, it has only what a step declares."""
        view = Document.__new__(Document)
        view._text, view._language = self._text, self._language
        view._become_view_of(self, scope)
        return view

    def _neighbour(self, position: int) -> Owner | None:
        if self.cluster is None or position == CLUSTER:
            return self.cluster
        return self.cluster.documents[position]

    def _table_of(self, part: Part) -> Table[Any]:
        if part.kind == "annotations":
            return Layer(self, part.layer, part)
        return super()._table_of(part)
