"""The `merge` processor."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal, NamedTuple, Self

from pydantic import BaseModel, ConfigDict, Field, JsonValue, model_validator

from standoff import Document, Processor, Record, Records
from standoff.model import Ref, map_refs
from standoff_rules.declarations import OneOrMore, declared
from standoff_rules.overlaps import disjoint, longest_first


class Copy(NamedTuple):
    """An annotation for the new layer. `rank` is the place of its source in `layers`."""

    span: tuple[int, int]
    rank: int
    features: dict[str, Any]


class Source(BaseModel):
    """One layer to copy from, and what to change on the way."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    layer: str
    optional: bool = False
    """Take the layer as empty where no step wrote it, as when `when` left its step out."""
    where: dict[str, OneOrMore[JsonValue]] = {}
    """Copy only annotations whose features have these values, or one of those listed."""
    unless: dict[str, OneOrMore[JsonValue]] = {}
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
        layer, target = doc[self.layer], partial(_target, doc)
        spans = zip(layer.starts.tolist(), layer.ends.tolist(), strict=True)
        # Unlike `layer.features`, these columns include the fragments of discontinuous spans.
        columns = {name: column.values for name, column in layer.whole().columns.items()}
        unchanged = columns.keys() - self.set.keys()  # these stay features, even with no value
        for row, span in enumerate(spans):
            features = {name: values[row] for name, values in columns.items()}
            if self._passes(features):
                label = features.get(self.label_from)
                features["label"] = self.relabel.get(str(label), label)
                features = map_refs(features, target) | self.set
                kept = {n: v for n, v in features.items() if v is not None or n in unchanged}
                yield Copy(span, rank, kept)

    @property
    def named_features(self) -> list[str]:
        """The features that it tests or takes its label from, which must therefore exist."""
        return [*self.where, *self.unless, *{self.label_from} - {"label"}]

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
        """Every feature of each source. Naming those that are tested catches a mistyped one."""
        names = (
            declared(source.layer, feature) + "?" * source.optional
            for source in self.layers
            for feature in ["*", *source.named_features]
        )
        return tuple(dict.fromkeys(names))

    @property
    def writes(self) -> tuple[str, ...]:
        """The new layer."""
        return (declared(self.into, "*"),)

    def process(self, doc: Document) -> None:
        """Write the copies that the policy keeps."""
        copies = [copy for n, source in enumerate(self.layers) for copy in source.copies(doc, n)]
        kept = sorted(self._kept(copies), key=lambda copy: (copy.span[0], -copy.span[1]))
        names = dict.fromkeys(name for copy in kept for name in copy.features)
        columns = {name: [copy.features.get(name) for copy in kept] for name in names}
        starts, ends = [copy.span[0] for copy in kept], [copy.span[1] for copy in kept]
        doc.add_layer(self.into, starts, ends, **columns)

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
