"""The `rules` processor."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from standoff import Document, Processor
from standoff_rules.declarations import declared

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
        return tuple(declared(*name) + ("" if inputs[name] else "?") for name in inputs)

    @property
    def writes(self) -> tuple[str, ...]:
        """The layers that rules write and no phase drops."""
        outputs = self._rule_file.flow.outputs
        return tuple(declared(layer, feature) for layer in outputs for feature in outputs[layer])

    def files(self) -> list[Path]:
        """Name the rule file and the files of its Python actions."""
        return [self.file, *self._rule_file.python_files]

    def setup(self) -> None:
        """Read the file."""
        self._rule_file  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Run every phase over as many documents together as suits the matcher."""
        self._rule_file.cascade.run(docs)

    def __getstate__(self) -> dict[Any, Any]:
        """Leave out the rules, whose Python actions a worker must load for itself."""
        return super().__getstate__() | {"__dict__": {"file": self.file}}

    @cached_property
    def _rule_file(self) -> "RuleFile":
        from standoff_rules.rules.rule_file import RuleFile

        return RuleFile(self.file)
