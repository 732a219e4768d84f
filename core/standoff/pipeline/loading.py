"""Pipeline files become steps. Every fault is found before any model loads."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from standoff.errors import StandoffError, explain, suggest
from standoff.io.validation import faults
from standoff.io.yaml_file import YamlFile
from standoff.model.scope import by_layer
from standoff.pipeline import wiring
from standoff.pipeline.conditions import Condition
from standoff.pipeline.definition import PipelineDefinition
from standoff.pipeline.origins import Origin, origin_named
from standoff.pipeline.schema import Entry, PipelineFile
from standoff.pipeline.step import Step
from standoff.plugin import registry

MAX_ENTRIES = 1000
MAX_INCLUDES = 20
"""How deep includes may nest."""


@dataclass(frozen=True)
class Setting:
    """A value for a parameter, or for a key inside one, and where it was given."""

    keys: tuple[str, ...]
    value: Any
    place: str
    folder: Path


@dataclass
class Draft:
    """A step before its processor is made, while files that include it may still amend it."""

    name: str
    origin: Origin
    place: str
    folder: Path
    settings: list[Setting]
    renames: list[tuple[str, Mapping[str, str]]] = field(default_factory=list)
    conditions: frozenset[Condition] = frozenset()


def locate(pipeline: str | Path, folder: Path = Path()) -> Path:
    """Find a pipeline's file. A string with a slash or a YAML suffix is a path."""
    path = folder / Path(pipeline).expanduser()
    is_yaml = (suffix := path.suffix.lower()) in (".yaml", ".yml")
    if suffix and not is_yaml and (advice := registry.available("advice").get(suffix)):
        raise StandoffError(f"{pipeline} is no pipeline. {advice}")
    if isinstance(pipeline, Path) or "/" in pipeline or is_yaml:
        return path
    if pipeline not in registry.offers("pipelines") and Path(f"{path}.yaml").is_file():
        raise StandoffError(f'there is no pipeline "{pipeline}". Did you mean "{pipeline}.yaml"?')
    return Path(str(registry.find("pipelines", pipeline)))


def load(pipeline: str | Path, settings: Mapping[str, Any] | None = None) -> PipelineDefinition:
    """Read and check a pipeline, by name or path. `settings` are keyed `step.parameter`."""
    path, loader = locate(pipeline), Loader()
    description, drafts = loader.read(path, ())
    for key, value in (settings or {}).items():
        loader.amend(drafts, Setting(tuple(key.split(".")), value, f"--set {key}", Path()))
    steps = [step for draft in drafts for step in loader.built(draft)]
    problems = [*loader.problems, *loader.unused_renames()]
    if loader.has_every_step:  # or else the reads of every later step would look wrong too
        problems += wiring.problems(wiring.without_repeats(steps))
    if problems:
        raise StandoffError("\n".join(dict.fromkeys(problems)))
    if isinstance(pipeline, str) and pipeline in registry.offers("pipelines"):
        return PipelineDefinition(steps, pipeline, description)
    return PipelineDefinition(steps, path.stem, description, str(path.resolve()))


class Loader:
    """Reads a file and those that it includes, and gathers their problems."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self.has_every_step = True
        self._entries = 0
        self._renamable: dict[tuple[str, str], set[str]] = {}

    def read(self, path: Path, including: tuple[Path, ...]) -> tuple[str, list[Draft]]:
        """Return a file's description and steps."""
        if path.resolve() in including:
            raise StandoffError(f"{path} includes itself")
        if len(including) > MAX_INCLUDES:
            raise StandoffError(f"includes nest more than {MAX_INCLUDES} deep")
        file = YamlFile.read(path)
        try:
            top = PipelineFile.model_validate(file.data if file.data is not None else {})
        except ValidationError as error:
            for keys, fault in faults(error, PipelineFile, "key"):
                self._drop_step(f"{file.place(*keys)}: the pipeline {fault}")
            return "", []
        drafts: list[Draft] = []
        for index, written in enumerate(top.steps):
            self._entries += 1
            if self._entries > MAX_ENTRIES:
                raise StandoffError(f"{path}: a pipeline may have at most {MAX_ENTRIES} steps")
            try:
                entry = Entry.model_validate(written)
                drafts += self._drafts(entry, file, index, (*including, path.resolve()))
            except ValidationError as error:
                for keys, fault in faults(error, Entry, "key", "Parameters go under `with:`."):
                    self._drop_step(
                        f"{file.place('steps', index, *keys)}: step {index + 1} {fault}"
                    )
            except StandoffError as error:
                self._drop_step(f"{file.place('steps', index)}: {error}")
        return (top.description or "").strip(), drafts

    def amend(self, drafts: list[Draft], setting: Setting) -> None:
        """Give a setting to the steps that its first key names."""
        name, *keys = setting.keys
        named = [draft for draft in drafts if draft.name == name]
        if not keys:
            owners = (each.name for each in drafts if name in each.origin.kind.model_fields)
            example = " or ".join(f"{owner}.{name}" for owner in dict.fromkeys(owners))
            hint = f", as in {example}" if example else ""
            self.problems.append(f"{setting.place}: write it as step.parameter{hint}")
        elif not named and self.has_every_step:
            hint = suggest(name, (draft.name for draft in drafts))
            self.problems.append(f'{setting.place}: there is no step "{name}".{hint}')
        for draft in named if keys else ():
            draft.settings.append(replace(setting, keys=tuple(keys)))

    def built(self, draft: Draft) -> Iterator[Step]:
        """Yield the step, unless its parameters are wrong."""
        kind, last = draft.origin.kind, {each.keys[0]: each for each in draft.settings}
        folders = {"folder": draft.folder, "folders": {k: v.folder for k, v in last.items()}}
        try:
            processor = kind.model_validate(_parameters(draft), context=folders)
            declared = by_layer([*processor.reads, *processor.writes], {})
            names = self._names(draft, {layer: layer for layer in declared})
            yield Step(draft.name, processor, draft.origin, names, draft.conditions, draft.place)
        except ValidationError as error:
            for keys, fault in faults(error, kind, "parameter"):
                given = last.get(str(keys[0])) if keys else None
                self._drop_step(f'{(given or draft).place}: step "{draft.name}" {fault}')
        except Exception as error:
            self._drop_step(f'{draft.place}: step "{draft.name}": {explain(error)}')

    def unused_renames(self) -> Iterator[str]:
        """Describe each rename of a layer that its steps do not use."""
        for (place, layer), used in self._renamable.items():
            if layer not in used and self.has_every_step:
                yield f'{place}: there is no layer "{layer}" to rename.{suggest(layer, used)}'

    def _drafts(
        self, entry: Entry, file: YamlFile, index: int, including: tuple[Path, ...]
    ) -> list[Draft]:
        folder = including[-1].parent
        settings = [
            Setting(tuple(key.split(".")), value, file.place("steps", index, "with", key), folder)
            for key, value in (entry.with_ or {}).items()
        ]
        if entry.use is None:
            _, drafts = self.read(locate(entry.include or "", folder), including)
            for setting in settings:
                self.amend(drafts, setting)
        else:
            origin, place = origin_named(entry.use, folder), file.place("steps", index)
            drafts = [Draft(entry.name or origin.name, origin, place, folder, settings)]
        for draft in drafts:
            draft.renames.append((file.place("steps", index, "rename"), entry.rename or {}))
            draft.conditions |= {Condition.of(*each) for each in (entry.when or {}).items()}
        return drafts

    def _names(self, draft: Draft, names: dict[str, str]) -> dict[str, str]:
        """Pass a step's layers through its own `rename`, and then that of each include."""
        for place, renames in draft.renames:
            for layer in renames:
                self._renamable.setdefault((place, layer), set()).update(names.values())
            names = {declared: renames.get(name, name) for declared, name in names.items()}
        return names

    def _drop_step(self, problem: str) -> None:
        """Note a problem that leaves a step out, after which checks across steps would mislead."""
        self.problems.append(problem)
        self.has_every_step = False


def _parameters(draft: Draft) -> dict[str, Any]:
    fields, parameters = draft.origin.kind.model_fields, dict[str, Any]()
    for setting in draft.settings:
        name, *inner = setting.keys
        if name in fields and fields[name].exclude:
            raise StandoffError(f'"{name}" is a secret. {fields[name].description}')
        if inner and name in fields and name not in parameters:
            parameters[name] = fields[name].get_default(call_default_factory=True)
        parameters[name] = _put(parameters.get(name), inner, setting.value)
    return parameters


def _put(within: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    mapping = within if isinstance(within, dict) else {}
    return {**mapping, keys[0]: _put(mapping.get(keys[0]), keys[1:], value)}
