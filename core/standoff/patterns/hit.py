"""One place where a pattern matches."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from standoff.pages import notebook_html
from standoff.patterns.batch import SearchedDocument
from standoff.patterns.stack import Stack


@dataclass(slots=True, eq=False, repr=False)
class Match:
    """A stretch of a document's text. If it is one annotation, it has a layer and features."""

    start: int
    end: int
    text: str
    layer: str | None
    _features: dict[str, Any] | tuple[Stack, int]
    """The features, or the row to read them from when they are first asked for."""
    _pieces: list[list[int]] | None = field(default=None, kw_only=True)

    @property
    def fragments(self) -> list[tuple[int, int]]:
        """The pieces of a discontinuous annotation, or the whole stretch as one piece."""
        return [(start, end) for start, end in self._pieces or [[self.start, self.end]]]

    @property
    def features(self) -> dict[str, Any]:
        """The features of its annotation. A reference is `{"@ref": [layer, ordinal]}`."""
        if isinstance(self._features, tuple):
            stack, row = self._features
            self._features = stack.features(row)
        return self._features

    def __repr__(self) -> str:
        return f"<Match {self.start}-{self.end} {self.text!r} {self.features}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Match) and self.__reduce__() == other.__reduce__()

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        names = (one.name for one in fields(self) if not one.kw_only)
        values = (self.features if name == "_features" else getattr(self, name) for name in names)
        return type(self), tuple(values), (None, {"_pieces": self._pieces})

    def to_json(self) -> dict[str, Any]:
        """Return it as a JSON object."""
        return {
            "start": self.start,
            "end": self.end,
            "text": self.text,
            "layer": self.layer,
            "features": self.features,
        }


@dataclass(slots=True, eq=False, repr=False)
class Hit(Match):
    """A match of a whole pattern, with its named parts and its document."""

    parts: dict[str, Match]
    _document: SearchedDocument

    def __repr__(self) -> str:
        return f"<Hit {self.document!r} {self.start}-{self.end} {self.text!r}>"

    @property
    def document(self) -> str:
        """The document's id."""
        return self._document.id

    @property
    def source(self) -> str:
        """Where the document came from."""
        return self._document.source

    @property
    def metadata(self) -> Mapping[str, Any]:
        """The document's metadata."""
        return self._document.metadata

    @property
    def cluster(self) -> str | None:
        """The id of the cluster in which it was found, if the search went by cluster."""
        return self._document.cluster

    @property
    def pipeline(self) -> str | None:
        """The pipeline that stored that cluster."""
        return self._document.pipeline

    @property
    def cluster_number(self) -> int | None:
        """That cluster's number in the store, which tells two of one id apart."""
        return self._document.cluster_number

    def context(self, width: int = 40) -> tuple[str, str]:
        """Return up to `width` characters before the hit, and as many after it."""
        text = self._document.text
        return text[max(0, self.start - width) : self.start], text[self.end : self.end + width]

    def to_json(self) -> dict[str, Any]:
        """Return the object that `standoff query --json` prints."""
        return {
            "document": self.document,
            **Match.to_json(self),
            "parts": {name: part.to_json() for name, part in self.parts.items()},
            "source": self.source,
            "cluster": self.cluster,
            "pipeline": self.pipeline,
        }

    def _repr_html_(self) -> str | None:
        return notebook_html("hits", [self])
