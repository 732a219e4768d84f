"""The `jape` processor."""

import logging
from collections.abc import Sequence
from functools import cached_property
from multiprocessing import parent_process
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from standoff import Document, Processor, StandoffError, counted, suggest
from standoff_rules import OneOrMore

if TYPE_CHECKING:
    from standoff_gate.jape.layers import Layers
    from standoff_gate.jape.translation import Grammar


log = logging.getLogger("standoff.jape")


class Function(BaseModel):
    """A Python action, written as `actions.py:person`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    file: Path
    name: str

    @model_validator(mode="before")
    @classmethod
    def _from_reference(cls, written: Any) -> Any:
        from standoff_rules import split_reference

        if not isinstance(written, str):
            return written
        try:
            return dict(zip(("file", "name"), split_reference(written), strict=True))
        except StandoffError as error:
            raise ValueError(str(error)) from None


class Jape(Processor):
    """Run a JAPE grammar, with the results that GATE gives."""

    grammar: OneOrMore[Path] = Field(min_length=1)
    """A `.jape` file of one phase or many, or several files to run in turn."""

    actions: dict[str, Function] = {}
    """For a rule, as `Rule` or `Phase.Rule`, the Python action to run in place of its Java, as
    `actions.py:person`."""

    skip_java: OneOrMore[str] = []
    """The rules whose Java is switched off. They still match, and their other actions run."""

    input_set: str | None = "Source"
    """The imported annotation set that supplies any type which no earlier step writes. `Source` is
    GATE's default set. With null, nothing imported is read."""

    amends: dict[str, str] = {}
    """For an earlier step's layer that the grammar changes, the name of the changed copy. By
    default, that of `Lookup` is `AmendedLookup`."""

    layers: list[str] = []
    """Further layers for a phase with no `Input:` to see, besides GATE's standard ones and those
    that the grammar names."""

    encoding: str | None = None
    """The encoding of the grammar's files, if it is not UTF-8."""

    @property
    def reads(self) -> tuple[str, ...]:
        """The layers that the grammar sees, with all their features."""
        return self._layers.reads

    @property
    def writes(self) -> tuple[str, ...]:
        """The layers that the grammar makes, and a copy of any other that it changes."""
        return self._layers.writes

    def files(self) -> list[Path]:
        """Name the file of every phase and every Python action."""
        return [*self._grammar.paths, *dict.fromkeys(one.file for one in self.actions.values())]

    def setup(self) -> None:
        """Read the grammar."""
        self._layers  # noqa: B018

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Run every phase over as many documents together as suits the matcher."""
        for doc in docs:
            self._layers.check(doc)
        self._layers.cascade.run(docs)

    def __getstate__(self) -> dict[Any, Any]:
        """Leave out the translated grammar, whose functions a worker must make for itself."""
        parameters = {name: getattr(self, name) for name in type(self).model_fields}
        return super().__getstate__() | {"__dict__": parameters}

    @cached_property
    def _layers(self) -> "Layers":
        from standoff_gate.jape.layers import Layers

        return Layers(self._grammar, self.input_set, self.amends)

    @cached_property
    def _grammar(self) -> "Grammar":
        from standoff_gate.jape.translation import Grammar
        from standoff_rules import load_action

        actions = {rule: load_action(one.file, one.name) for rule, one in self.actions.items()}
        replacements = dict.fromkeys(self.skip_java) | actions
        grammar = Grammar(self.grammar, self.encoding, replacements, self.layers)
        known = {*grammar.with_java, *(name.rpartition(".")[2] for name in grammar.with_java)}
        for name in replacements.keys() - known:
            raise StandoffError(
                f'the grammar has no rule "{name}" with Java.{suggest(name, known)}'
            )
        if grammar.untranslated:
            raise StandoffError(
                f"Java is never run, and {counted(len(grammar.untranslated), 'action')} cannot be "
                "translated. Give each a Python function under `actions`, or name it under "
                "`skip_java`.\n" + "\n".join(map(str, grammar.untranslated))
            )
        for warning in () if parent_process() else grammar.warnings:  # or each worker repeats it
            log.warning("%s", warning)
        return grammar
