"""The `rules` processor."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from standoff import Document, Processor
from standoff.model import map_refs

if TYPE_CHECKING:
    from standoff_rules.rules.rule_file import RuleFile


class Rules(Processor):
    """Write annotations where patterns match, in phases, as GATE's JAPE does."""

    file: Path
    """A YAML file of rules. It decides which layers the step reads and writes."""

    @property
    def reads(self) -> tuple[str, ...]:
        """What the patterns test and the rules copy, apart from the file's own layers."""
        inputs = self._rule_file.flow.inputs
        return tuple(_declared(*name) + ("" if inputs[name] else "?") for name in inputs)

    @property
    def writes(self) -> tuple[str, ...]:
        """The layers that rules write and no phase drops."""
        outputs = self._rule_file.flow.outputs
        return tuple(_declared(layer, feature) for layer in outputs for feature in outputs[layer])

    def setup(self) -> None:
        """Read the file."""
        self._rule_file  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Run every phase over as many documents together as suits the matcher."""
        from standoff.patterns import pages

        phases = self._rule_file.phases
        largest = max(rule.pattern.tree.size for phase in phases for rule in phase.rules)
        for page in pages(((doc, len(doc.text)) for doc in docs), largest):
            self._annotate(page)

    def _annotate(self, docs: Sequence[Document]) -> None:
        from standoff.patterns import Batch
        from standoff_rules.rules.cascade import cascade

        flow = self._rule_file.flow
        inputs = {layer for layer, _ in flow.inputs}
        batch = Batch.of(docs, inputs)
        layers = cascade(self._rule_file.phases, batch)
        for layer, features in flow.outputs.items():
            rows = sorted(layers.get(layer, ()), key=lambda made: (made.start, -made.end))
            cuts = [bisect_left(rows, at, key=lambda made: made.start) for at in batch.offsets]
            for doc, offset, first, last in zip(docs, batch.offsets, cuts, cuts[1:], strict=False):
                own = rows[first:last]
                columns = {
                    name: [map_refs(made.features.get(name), doc.resolve) for made in own]
                    for name in features
                }
                starts, ends = [m.start - offset for m in own], [m.end - offset for m in own]
                doc.add_layer(layer, starts, ends, **columns)

    @cached_property
    def _rule_file(self) -> "RuleFile":
        from standoff_rules.rules.rule_file import RuleFile

        return RuleFile(self.file)


def _declared(layer: str, feature: str) -> str:
    name = f'"{layer}"' if "." in layer else layer
    return f"{name}.{feature}" if feature else name
