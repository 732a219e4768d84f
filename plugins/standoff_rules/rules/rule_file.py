"""Reading a rule file into phases, with the line of every fault."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from pydantic import ValidationError

from standoff import StandoffError, suggest
from standoff.io import YamlFile, faults
from standoff.model import checked
from standoff.patterns import TEXT, WHOLE, Macros, Pattern
from standoff_rules.rules.actions import load_action, split_reference
from standoff_rules.rules.cascade import Cascade
from standoff_rules.rules.flow import ANY, Flow
from standoff_rules.rules.own_layers import Output
from standoff_rules.rules.phase import RULE, Copy, Phase, Rule, Write
from standoff_rules.rules.schema import MATCH, FileForm, Form, PhaseForm, RuleForm, WriteForm

Keys: TypeAlias = tuple[str | int, ...]
F = TypeVar("F", bound=Form)

REFERENCE = re.compile(r"\$([^\W\d]\w*)(?:\.(.+))?")
STEP = re.compile(r'"([^"]+)"|([^.]+)')


class _LocatedError(StandoffError):
    """An error whose message already starts with its file and line."""


class RuleFile:
    """The phases of a file, and the layers that flow into and out of them."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() == ".jape":
            raise StandoffError(f"{path.name} is a JAPE grammar. Run it with the `jape` step.")
        self._file = YamlFile.read(path)
        if not isinstance(self._file.data, dict):
            raise StandoffError(f"{path}: it needs the key `rules:`, with a list of rules below.")
        self._folder, self._macros = path.parent, Macros()
        self.python_files: dict[Path, None] = {}
        self._places: dict[str, Keys] = {}
        self._problems: list[str] = []
        self.phases: list[Phase] = []
        top = self._form(FileForm, self._file.data, (), "the file")
        for name, text in top.macros.items():
            with self._at(("macros", name), f'macro "{name}"'):
                self._macros.define(name, text)
        self._stop_at_problems()
        places: list[Keys] = [("phases", index) for index in range(len(top.phases))] or [()]
        for keys, written in zip(places, top.phases or [top.only_phase], strict=True):
            with self._at(keys, "this phase"):
                self.phases.append(self._phase(written, keys))
        self._stop_at_problems()
        self.flow = Flow(self.phases, top.reads)
        for keys, phase in zip(places, self.phases, strict=True):
            with self._at((*keys, "input"), "this phase"):
                self.flow.see(phase.input or ())
            for rule in phase.rules:
                with self._at(self._places[rule.name], f'rule "{rule.name}"'):
                    self.flow.read(rule)
            with self._at((*keys, "drop"), "this phase"):
                self.flow.finish(phase)
        self._stop_at_problems()

    @property
    def cascade(self) -> Cascade:
        """The phases, ready to run."""
        outputs = {
            layer: Output(layer, [name for name in features if name != ANY])
            for layer, features in self.flow.outputs.items()
        }
        return Cascade(self.phases, {layer: [layer] for layer, _ in self.flow.inputs}, outputs)

    def _phase(self, written: Any, keys: Keys) -> Phase:
        form = self._form(PhaseForm, written, keys, "this phase")
        rules = []
        for index, rule in enumerate(form.rules):
            with self._at((*keys, "rules", index), "this rule"):
                rules.append(self._rule(rule, (*keys, "rules", index), form))
        rules.sort(key=lambda rule: -rule.priority)
        return Phase(form.control, rules, form.drop, form.input)

    def _rule(self, written: Any, keys: Keys, phase: PhaseForm) -> Rule:
        form = self._form(RuleForm, written, keys, "this rule")
        if self._places.setdefault(form.name, keys) != keys:
            raise StandoffError(f'an earlier rule is also named "{form.name}"')
        subject = f'rule "{form.name}"'
        try:
            pattern = Pattern(form.match, scope=phase.scope, macros=self._macros)
            if MATCH in pattern.parts:
                raise StandoffError(f'"{MATCH}" means the whole match; give the part another name')
            for layer in pattern.stepped_layers:
                if phase.input is not None and layer not in phase.input:
                    listed = ", ".join(f'"{name}"' for name in phase.input)
                    raise StandoffError(f'"{layer}" is not in the `input` of its phase, [{listed}]')
        except StandoffError as error:
            raise _LocatedError(f"{self._file.place(*keys, 'match')}: {subject}: {error}") from None
        writes = []
        for index, write in enumerate(form.write):
            place = (*keys, "write", index)
            with self._at(place, subject):
                written = self._form(WriteForm, write, place, "`write`")
                writes.append(_write(written, pattern, form.name))
        removes = [_part(name, pattern) for name in form.remove]
        actions = []
        for reference in form.python:
            with self._at((*keys, "python"), subject):
                file, name = split_reference(reference)
                self.python_files[path := (self._folder / file).resolve()] = None
                actions.append(load_action(path, name))
        return Rule(form.name, pattern, form.priority, writes, removes, actions)

    def _form(self, kind: type[F], written: Any, keys: Keys, subject: str) -> F:
        try:
            return kind.model_validate(written)
        except ValidationError as error:
            found = faults(error, kind, "key")
            lines = [f"{self._file.place(*keys, *at)}: {subject} {fault}" for at, fault in found]
            raise _LocatedError("\n".join(lines)) from None

    @contextmanager
    def _at(self, keys: Keys, subject: str) -> Iterator[None]:
        """Note a fault and go on, so that one reading reports as many as it can."""
        try:
            yield
        except _LocatedError as error:
            self._problems.append(str(error))
        except StandoffError as error:
            self._problems.append(f"{self._file.place(*keys)}: {subject}: {error}")

    def _stop_at_problems(self) -> None:
        if self._problems:
            raise StandoffError("\n".join(self._problems))


def _write(form: WriteForm, pattern: Pattern, rule: str) -> Write:
    constants, copies = dict[str, Any]({RULE: rule}), {}
    if RULE in form.features or RULE in form.links:
        raise StandoffError(f'the feature "{RULE}" holds the name of the rule; choose another')
    for name, value in form.features.items():
        if name in form.links:
            raise StandoffError(f'"{name}" is in both `features` and `links`')
        if isinstance(value, str) and (reference := REFERENCE.fullmatch(value)):
            copies[name] = Copy(_part(reference[1], pattern), _path(reference[2] or TEXT))
        elif isinstance(value, str) and value.startswith("$$"):
            constants[name] = value[1:]
        elif {*re.findall(r"\$\{?(\w+)", str(value))} & {MATCH, *pattern.parts}:
            raise StandoffError(f'"{name}" must be one reference, such as $match.lemma, or none')
        else:
            constants[name] = checked(value)
    links = {name: _part(part, pattern) for name, part in form.links.items()}
    return Write(form.layer, [_part(part, pattern) for part in form.span], constants, copies, links)


def _path(written: str) -> tuple[str, ...]:
    """Split `head.lemma` at its dots. A feature with a dot of its own stands in quotes."""
    return tuple(quoted or plain for quoted, plain in STEP.findall(written)) or (written,)


def _part(name: str, pattern: Pattern) -> str:
    name = name.removeprefix("$")
    if name != MATCH and name not in pattern.parts:
        hint = suggest(name, [MATCH, *pattern.parts])
        raise StandoffError(f'its pattern has no part "{name}".{hint}')
    return WHOLE if name == MATCH else name
