"""The base classes of everything that a pipeline runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass, replace
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    SecretStr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from standoff.errors import StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document

METHODS = ("setup", "files", "fingerprint", "process", "process_batch")

ALWAYS_OPERATIONAL = frozenset({"cache", "cache_dir", "cache_folder", "concurrency"})
"""Parameters that say how a step runs and never what it writes, whoever declares them."""

Failed: TypeAlias = Mapping[Document, BaseException | str]
"""The documents of a batch that failed, each with the error or a message."""


def require_plain(function: Any) -> None:
    """Refuse a function whose body a call would not run."""
    if iscoroutinefunction(function) or isasyncgenfunction(function):
        raise StandoffError(f"`{function.__name__}` cannot be async. Call `asyncio.run` inside it")
    if isgeneratorfunction(function):
        raise StandoffError(f"`{function.__name__}` cannot yield. Call `doc.add` instead")


class BaseProcessor(BaseModel):
    """A frozen set of parameters, and the declarations that the runner works from.

    `reads` and `writes` name layers and features: `Token`, `Token.pos`, `Lookup.*` for all of a
    layer's features, `Sentence?` for an optional read. A step adds features to a layer that it
    also reads, and creates any other that it writes. `languages` lists those that it can handle;
    empty means all. Each of the three may be a property that depends on the parameters.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True
    )

    if TYPE_CHECKING:  # as properties, so that a subclass may give a constant or a property

        @property
        def reads(self) -> Sequence[str]: ...  # noqa: D102
        @property
        def writes(self) -> Sequence[str]: ...  # noqa: D102
        @property
        def languages(self) -> Sequence[str]: ...  # noqa: D102

    else:
        reads: ClassVar[Sequence[str]] = ()
        writes: ClassVar[Sequence[str]] = ()
        languages: ClassVar[Sequence[str]] = ()

        def __setattr__(self, name: str, value: Any) -> None:
            try:
                super().__setattr__(name, value)
            except ValidationError:
                raise StandoffError(
                    f"a processor is frozen, so `self.{name}` cannot be set. Declare a parameter"
                    f" as a field, and keep anything else in `self._{name}`"
                ) from None

    version: ClassVar[str | None] = None
    """Change it to outdate stored results. By default, the version of the plugin."""

    expensive: ClassVar[bool] = False
    """Whether results are kept for good, by the content read, and made again only by `--force`."""

    operational: ClassVar[Sequence[str]] = ()
    """The parameters that cannot change the output, such as a device or a number of threads.

    Changing one outdates no result, and the files of one that is a path are not read.
    `concurrency`, `cache`, `cache_dir` and `cache_folder` need no declaration.
    """

    deterministic: ClassVar[bool] = True
    """Whether the same input always gives the same output."""

    max_workers: ClassVar[int | None] = None
    """The most processes that may run it at once."""

    timeout: ClassVar[float] = 600
    """The seconds that `setup`, or one call, may take in a worker process."""

    def setup(self) -> None:
        """Load models and lists, once in each process and only if there is work to do."""

    def files(self) -> Iterable[Path]:
        """Name the files whose bytes the output depends on: by default, each path parameter."""
        ignored = operational_parameters(self)
        return _paths([value for name, value in self if name not in ignored])

    def fingerprint(self) -> Any:
        """Return, as JSON, whatever else the output depends on, such as a model's version."""
        return None

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        for name in METHODS:
            if name in cls.model_fields:
                raise StandoffError(
                    f'"{name}" is a method of every processor: rename the parameter'
                )
            if name != "files":
                require_plain(getattr(cls, name, None))
        if isinstance(cls.operational, str):
            raise StandoffError(
                f'`operational` needs a comma after each name: ("{cls.operational}",)'
            )

    @model_validator(mode="before")
    @classmethod
    def _give_default_paths(cls, given: Any) -> Any:
        """Pydantic validates no default, so a path in one would go unlocated."""
        for name, field in cls.model_fields.items():
            if any(_paths(field.default)) and name not in given:
                given = {field.alias or name: field.default, **given}
        return given

    @field_validator("*")
    @classmethod
    def _locate(cls, value: Any, info: ValidationInfo) -> Any:
        return map_paths(value, lambda path: (folder_of(info) / path.expanduser()).resolve())


class Processor(BaseProcessor):
    """A step that annotates each document by itself."""

    batch_size: ClassVar[int | None] = None
    """The most documents that `process_batch` is given."""

    def process(self, doc: Document) -> None:
        """Add annotations or features to one document."""
        if type(self).process_batch is Processor.process_batch:
            raise NotImplementedError(f"{type(self).__name__} must define `process`")
        for cause in (self.process_batch([doc]) or {}).values():
            raise cause if isinstance(cause, BaseException) else StandoffError(cause)

    def process_batch(self, docs: Sequence[Document]) -> Failed | None:
        """Process several documents together.

        To fail some and keep the rest, return them with their errors: `{doc: error}`. If this
        raises, each document is tried alone: at once, or in the next run if it is `expensive`.
        """
        for doc in docs:
            returned: object = self.process(doc)  # type: ignore[func-returns-value]
            if returned is not None and returned is not doc:
                raise StandoffError(
                    f"it returns a {type(returned).__name__}, which would be lost. Call `doc.add`"
                    " on the document that it is given, and return nothing"
                )
        return None


class ClusterProcessor(BaseProcessor):
    """A step that sees a whole cluster. All that it writes belongs to that cluster."""

    def process(self, cluster: Cluster) -> None:
        """Add records to the cluster, or annotations and features to its documents."""
        raise NotImplementedError(f"{type(self).__name__} must define `process`")


def operational_parameters(processor: BaseProcessor) -> frozenset[str]:
    """Name the parameters of a processor that cannot change its output."""
    return ALWAYS_OPERATIONAL.union(processor.operational).intersection(
        type(processor).model_fields
    )


def secret(variable: str) -> Any:
    """Declare a `SecretStr` parameter that comes from the environment and is never recorded."""
    return Field(
        default_factory=lambda: SecretStr(os.environ.get(variable, "")),
        exclude=True,
        description=f"Taken from the environment variable {variable}.",
        json_schema_extra={"environment": variable},
    )


def folder_of(info: ValidationInfo) -> Path:
    """Return the folder of the file that set a parameter, from which its paths are read."""
    context = info.context or {}
    return Path(context.get("folders", {}).get(info.field_name) or context.get("folder", ""))


def map_paths(value: Any, change: Callable[[Path], Path]) -> Any:
    """Copy a parameter, passing each path in it through `change`."""
    if isinstance(value, Path):
        return change(value)
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map_paths(item, change) for item in value)
    if type(value) is dict:
        return {key: map_paths(item, change) for key, item in value.items()}
    if isinstance(value, BaseModel) and any(_paths(value)):
        return value.model_copy(update=map_paths(dict(value), change))
    if is_dataclass(value) and not isinstance(value, type) and any(_paths(value)):
        return replace(value, **map_paths(vars(value), change))
    return value


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, BaseModel) or is_dataclass(value):
        yield from _paths(dict(getattr(value, "__dict__", {})))
    elif isinstance(value, set | frozenset):
        yield from sorted(_paths(list(value)))
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _paths(item)
