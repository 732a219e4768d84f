"""The `merge` processor."""

from collections.abc import Iterator
from functools import partial
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, JsonValue, model_validator

from standoff import Document, Processor, Record, Records
from standoff.model import Ref, map_refs
from standoff_rules.declarations import declared
from standoff_rules.overlaps import disjoint, longest_first

Choices = Annotated[list[JsonValue], BeforeValidator(lambda v: v if isinstance(v, list) else [v])]


class Copy(NamedTuple):
    """An annotation on its way to the new layer. `rank` is its source's place in the list."""

    span: tuple[int, int]
    rank: int
    fragments: list[tuple[int, int]]
    features: dict[str, Any]


class Source(BaseModel):
    """One layer to copy from, and what to change on the way."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    layer: str
    where: dict[str, Choices] = {}
    """Copy only annotations whose features have these values, or one of those listed."""
    unless: dict[str, Choices] = {}
    """Leave out annotations with any of these values."""
    label_from: str = "label"
    """The feature that becomes `label`."""
    relabel: dict[str, str] = {}
    """New names for labels."""
    set: dict[str, JsonValue] = {}
    """Features to give every copy. Null removes one."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"layer": value} if isinstance(value, str) else value

    def copies(self, doc: Document, rank: int) -> Iterator[Copy]:
        """Yield the annotations that pass the filters, with their new features."""
        layer = doc[self.layer]
        columns = {name: layer.coded(name).values for name in layer.features}
        for annotation in layer:
            features = {name: column[annotation.ordinal] for name, column in columns.items()}
            if self._passes(features):
                label = features.get(self.label_from)
                features["label"] = self.relabel.get(str(label), label)
                features = map_refs(features, partial(_target, doc)) | self.set
                kept = {name: value for name, value in features.items() if value is not None}
                yield Copy((annotation.start, annotation.end), rank, annotation.fragments, kept)

    def _passes(self, features: dict[str, Any]) -> bool:
        wanted = all(features.get(name) in values for name, values in self.where.items())
        return wanted and not any(features.get(name) in self.unless[name] for name in self.unless)


class Merge(Processor):
    """Copy layers into a new one, filtering and relabelling them and settling their overlaps."""

    layers: list[Source] = Field(min_length=1)
    """The layers, best first. Each is a name, or a mapping with `layer` and what to change."""

    into: str = "Merged"
    """The layer to write."""

    overlaps: Literal["all", "unique", "first", "longest"] = "all"
    """Keep all, one for each span, or none that overlap: the earlier layer's, or the longest."""

    @property
    def reads(self) -> tuple[str, ...]:
        """Every feature of each source."""
        return tuple(dict.fromkeys(declared(source.layer, "*") for source in self.layers))

    @property
    def writes(self) -> tuple[str, ...]:
        """The new layer."""
        return (declared(self.into, "*"),)

    def process(self, doc: Document) -> None:
        """Write the copies that the policy keeps."""
        merged = doc.layer(self.into)
        copies = [copy for n, source in enumerate(self.layers) for copy in source.copies(doc, n)]
        for copy in sorted(self._kept(copies), key=lambda copy: (copy.span[0], -copy.span[1])):
            if len(copy.fragments) > 1:
                merged.add_fragments(copy.fragments, **copy.features)
            else:
                merged.add(*copy.span, **copy.features)

    @model_validator(mode="after")
    def _writes_a_new_layer(self) -> Self:
        if any(source.layer == self.into for source in self.layers):
            raise ValueError(f'"{self.into}" is also read; give `into` a new name')
        return self

    def _kept(self, copies: list[Copy]) -> list[Copy]:
        if self.overlaps == "all":
            return copies
        best = {copy.span: copy for copy in reversed(copies)}
        if self.overlaps == "unique":
            return list(best.values())
        spans = sorted(best, key=lambda span: (best[span].rank, longest_first(span)))
        if self.overlaps == "longest":
            spans.sort(key=lambda span: span[0] - span[1])
        return [best[span] for span in disjoint(spans)]


def _target(doc: Document, ref: Ref) -> Any:
    """Stand in for the row that a feature refers to, whose layer this step may not have read."""
    if ref.owner is not None:
        return doc.resolve(ref)
    return Record(Records(doc, ref.layer), ref.ordinal)
