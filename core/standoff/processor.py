"""The base classes of everything that a pipeline runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationInfo, field_validator

from standoff.model.cluster import Cluster
from standoff.model.document import Document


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

    version: ClassVar[str | None] = None
    """Change it to outdate stored results. By default, the version of the plugin."""

    expensive: ClassVar[bool] = False
    """Whether stored results are replaced only with `--force`."""

    deterministic: ClassVar[bool] = True
    """Whether the same input always gives the same output."""

    max_workers: ClassVar[int | None] = None
    """The most processes that may run it at once."""

    timeout: ClassVar[float] = 600
    """The seconds that one call may take in a worker process."""

    def setup(self) -> None:
        """Load models and lists, once in each process and only if there is work to do."""

    def files(self) -> Iterable[Path]:
        """Name the files whose bytes the output depends on: by default, each path parameter."""
        return _paths([value for _, value in self])

    def fingerprint(self) -> Any:
        """Return, as JSON, whatever else the output depends on, such as a model's version."""
        return None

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
        self.process_batch([doc])

    def process_batch(self, docs: Sequence[Document]) -> None:
        """Process several documents together. If this fails, each is tried alone."""
        for doc in docs:
            self.process(doc)


class ClusterProcessor(BaseProcessor):
    """A step that sees a whole cluster. All that it writes belongs to that cluster."""

    def process(self, cluster: Cluster) -> None:
        """Add records to the cluster, or annotations and features to its documents."""
        raise NotImplementedError(f"{type(self).__name__} must define `process`")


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
    if type(value) in (list, tuple):
        return type(value)(map_paths(item, change) for item in value)
    if type(value) is dict:
        return {key: map_paths(item, change) for key, item in value.items()}
    return value


def _paths(value: Any) -> Iterator[Path]:
    if isinstance(value, Path):
        yield value
    elif isinstance(value, list | tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _paths(item)
