"""A pipeline's steps, packed for a process that may share no files with this one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import cloudpickle

from standoff.errors import SetupError, explain
from standoff.io.digests import files_below
from standoff.pipeline.conditions import Condition
from standoff.pipeline.origins import local_origin, origin_of
from standoff.pipeline.step import EDITED, Step
from standoff.processor.paths import map_paths


@dataclass(frozen=True)
class PackedStep:
    """How to make a step again. Secrets come from the environment of the process that does."""

    name: str
    use: str
    source: Path | bytes
    """A local file, or a pickled class."""
    parameters: bytes
    renames: Mapping[str, str]
    conditions: frozenset[Condition]
    version: str
    files_digest: str


@dataclass(frozen=True)
class PackedSteps:
    """Steps, and the files that they name."""

    token: str
    steps: list[PackedStep]
    files: dict[Path, bytes]

    @classmethod
    def of(cls, steps: Sequence[Step], *, with_files: bool, with_secrets: bool) -> "PackedSteps":
        """Pack steps. Another machine needs their files, and gets no secret given in Python."""
        named = [path for step in steps for path in (*step.origin.files, *step.processor.files())]
        files = {path: path.read_bytes() for path in files_below(named if with_files else ())}
        return cls(uuid4().hex, [_packed(step, with_secrets) for step in steps], files)

    def unpack(self, folder: Path | None = None) -> list[Step]:
        """Make the steps. With a folder, the files are written there and read from there."""

        def moved(path: Path) -> Path:
            return path if folder is None else folder.joinpath(*path.parts[1:])

        for path, content in self.files.items():
            moved(path).parent.mkdir(parents=True, exist_ok=True)
            moved(path).write_bytes(content)
        steps = []
        for packed in self.steps:
            if isinstance(packed.source, Path):
                origin = local_origin(moved(packed.source), packed.use)
            else:
                origin = origin_of(cloudpickle.loads(packed.source), packed.use)
            parameters = map_paths(cloudpickle.loads(packed.parameters), moved)
            processor = origin.kind.model_validate(parameters, by_name=True)
            steps.append(Step(packed.name, processor, origin, packed.renames, packed.conditions))
            if origin.version != packed.version:
                raise SetupError(
                    f'step "{packed.name}" is of version {packed.version} here, but of version'
                    f" {origin.version} on a worker. Install the same on both."
                )
            if _files_digest(steps[-1]) != packed.files_digest:
                raise SetupError(f'step "{packed.name}": {EDITED}')
        return steps


def _packed(step: Step, with_secrets: bool) -> PackedStep:
    origin, processor = step.origin, step.processor
    parameters: dict[str, Any] = processor.model_dump(include=processor.model_fields_set)
    if with_secrets:
        parameters |= {n: getattr(processor, n) for n in processor.model_fields_set - {*parameters}}
    try:
        source = origin.files[0] if origin.files else cloudpickle.dumps(origin.kind)
        pickled = cloudpickle.dumps(parameters)
    except Exception as error:
        raise SetupError(
            f'step "{step.name}" cannot be sent to a worker: {explain(error)}. Make that object in'
            " `setup`, or run with no workers."
        ) from None
    return PackedStep(
        step.name,
        origin.name,
        source,
        pickled,
        step.renames,
        step.conditions,
        origin.version,
        _files_digest(step),
    )


def _files_digest(step: Step) -> str:
    return step.files_digest + (step.origin.code if step.origin.files else "")
