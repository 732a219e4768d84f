"""The base classes of everything that a pipeline runs."""

import os
from collections.abc import Coroutine, Iterable, Mapping, Sequence
from contextlib import closing
from functools import cached_property
from inspect import isasyncgenfunction, iscoroutinefunction, isgeneratorfunction
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, cast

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

from standoff.errors import SetupError, StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.processor.calls import run_coroutine
from standoff.processor.paths import folder_of, map_paths, paths_in

if TYPE_CHECKING:
    from asyncio import Semaphore

CONCURRENCY = 8
"""The documents that an `async` step has under way, unless it has a parameter `concurrency`."""

METHODS = ("setup", "files", "fingerprint", "process", "process_batch")

ALWAYS_OPERATIONAL = frozenset({"cache", "cache_dir", "cache_folder", "concurrency"})
"""Parameters that count as `operational` in every processor that has them."""

Processing: TypeAlias = Coroutine[Any, Any, None] | None
"""What `process` returns: nothing, at once or when awaited."""

Failed: TypeAlias = Mapping[Document, BaseException | str]
"""The documents of a batch that failed, each with the error or a message."""


def require_plain(function: Any, may_be_async: bool = False) -> None:
    """Refuse a generator or a stray coroutine function, since calling one runs none of it."""
    if iscoroutinefunction(function) and not may_be_async:
        raise StandoffError(f"`{function.__name__}` cannot be async; only `process` can")
    if isgeneratorfunction(function) or isasyncgenfunction(function):
        raise StandoffError(f"`{function.__name__}` cannot yield. Call `doc.add` instead")


class BaseProcessor(BaseModel):
    """A frozen set of parameters, and the declarations that the runner works from.

    `reads` and `writes` name layers and features: `Token`, `Token.pos`, `Lookup.*` for all of a
    layer's features, `Sentence?` for an optional read. A step adds features to a layer that it
    also reads, and creates any other that it writes. `languages` lists those that it can handle;
    empty means all. `max_workers` is the most processes that may run this step at once, whatever
    the others use. Each of the four may be a property that depends on the parameters.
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
        @property
        def max_workers(self) -> int | None: ...  # noqa: D102

    else:
        reads: ClassVar[Sequence[str]] = ()
        writes: ClassVar[Sequence[str]] = ()
        languages: ClassVar[Sequence[str]] = ()
        max_workers: ClassVar[int | None] = None

        def __setattr__(self, name: str, value: Any) -> None:
            try:
                super().__setattr__(name, value)
            except ValidationError:
                raise StandoffError(
                    f"a processor is frozen, so `self.{name}` cannot be set. Declare a parameter"
                    f" as a field, and keep anything else in `self._{name}`"
                ) from None

    version: ClassVar[str | None] = None
    """Changing it makes stored results stale. By default, it is the version of the plugin."""

    expensive: ClassVar[bool] = False
    """Whether a result costs money or hours, and so must never be lost.

    It is then keyed by the content that the step read, and made again only with `--force`.
    """

    operational: ClassVar[Sequence[str]] = ()
    """The parameters that cannot change the output, such as a device or a number of threads.

    Changing one leaves results current, and the files of one that is a path are not read.
    `concurrency`, `cache`, `cache_dir` and `cache_folder` need no declaration.
    """

    deterministic: ClassVar[bool] = True
    """Whether the same input always gives the same output."""

    timeout: ClassVar[float] = 600
    """The seconds that `setup` or one call may take in a worker, or one call of an `async` step."""

    def setup(self) -> None:
        """Load models and lists, once in each process and only if there is work to do."""

    def files(self) -> Iterable[Path]:
        """Name the files whose bytes the output depends on: by default, each path parameter."""
        ignored = operational_parameters(self)
        return paths_in([value for name, value in self if name not in ignored])

    def fingerprint(self) -> Any:
        """Return, as JSON, whatever else the output depends on, such as a model's version."""
        return None

    async def within_limits(self, processing: Coroutine[Any, Any, object]) -> object:
        """Await one call of an `async` step, within its `concurrency` and its `timeout`."""
        import asyncio

        with closing(processing):  # which may be cancelled before its turn
            async with self._slots:
                try:
                    async with asyncio.timeout(self.timeout) as limit:
                        return await processing
                except TimeoutError:
                    if not limit.expired():
                        raise
        raise StandoffError(f"it took longer than its `timeout` of {self.timeout:g} s")

    @cached_property
    def _slots(self) -> "Semaphore":
        from asyncio import Semaphore

        return Semaphore(concurrency_of(self))

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        for name in METHODS:
            if name in cls.model_fields:
                raise StandoffError(
                    f'"{name}" is a method of every processor: rename the parameter'
                )
            if name != "files":
                require_plain(getattr(cls, name, None), may_be_async=name == "process")

    @model_validator(mode="before")
    @classmethod
    def _give_default_paths(cls, given: Any) -> Any:
        """Pass defaults that hold paths as if given, since Pydantic validates no default."""
        for name, field in cls.model_fields.items():
            if any(paths_in(field.default)) and name not in given:
                given = {field.alias or name: field.default, **given}
        return given

    @field_validator("*")
    @classmethod
    def _locate(cls, value: Any, info: ValidationInfo) -> Any:
        """Make each path absolute, starting from the folder of the file that gave it."""
        return map_paths(value, lambda path: (folder_of(info) / path.expanduser()).resolve())


class Processor(BaseProcessor):
    """The base class of a step that annotates each document by itself.

    Declare `reads` and `writes`, give parameters as fields, and define `process`:

        class LongWords(Processor):
            reads, writes = ("Token",), ("LongWord",)
            letters: int = 10

            def process(self, doc):
                for token in doc["Token"]:
                    if len(token.text) >= self.letters:
                        doc.add("LongWord", token.start, token.end)
    """

    batch_size: ClassVar[int | None] = None
    """The most documents that `process_batch` is given."""

    def process(self, doc: Document) -> Processing:
        """Add annotations or features to one document.

        It may be `async`. Then several documents are under way at once, in the process that has
        the store: eight, or as many as a parameter named `concurrency` says.
        """
        if type(self).process_batch is Processor.process_batch:
            raise NotImplementedError(f"{type(self).__name__} must define `process`")
        for cause in (self.process_batch([doc]) or {}).values():
            raise cause if isinstance(cause, BaseException) else StandoffError(cause)
        return None

    def process_batch(self, docs: Sequence[Document]) -> Failed | None:
        """Process several documents together.

        To fail some and keep the rest, return them with their errors: `{doc: error}`. If this
        raises, each document is tried alone: at once, or in the next run if it is `expensive`.
        """
        if is_async(self):
            return run_coroutine(self._process_together(docs))
        for doc in docs:
            _check_returned(self.process(doc), doc)
        return None

    def requests(self, doc: Document) -> Iterable[tuple[Any, int]]:
        """List what `process` would give `kept_answer`, each with an estimate of its tokens.

        A step that asks a paid service defines it, so that `--dry-run` can say what a run costs.
        """
        return ()

    async def _process_together(self, docs: Sequence[Document]) -> Failed:
        """Await `process` for all documents. A `SetupError` in one ends them all."""
        import asyncio

        failed: dict[Document, BaseException | str] = dict.fromkeys(docs, "it was cancelled")

        async def process(doc: Document) -> None:
            try:
                _check_returned(await self.within_limits(cast(Any, self.process(doc))), doc)
                del failed[doc]
            except SetupError:
                raise
            except (Exception, SystemExit) as error:
                failed[doc] = error

        try:
            async with asyncio.TaskGroup() as group:
                for doc in docs:
                    group.create_task(process(doc))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None
        return failed


class ClusterProcessor(BaseProcessor):
    """The base class of a step that sees a whole cluster. All that it writes belongs to that.

    It is declared as a `Processor` is, and its `process` takes the `Cluster`.
    """

    def process(self, cluster: Cluster) -> Processing:
        """Add records to the cluster, or annotations and features to its documents."""
        raise NotImplementedError(f"{type(self).__name__} must define `process`")


def is_async(processor: BaseProcessor) -> bool:
    """Tell whether a processor's `process` is a coroutine function."""
    return iscoroutinefunction(getattr(type(processor), "process", None))


def concurrency_of(processor: BaseProcessor) -> int:
    """Return how many documents an `async` processor may have under way at once."""
    return int(getattr(processor, "concurrency", CONCURRENCY))


def operational_parameters(processor: BaseProcessor) -> frozenset[str]:
    """Name the parameters of a processor that cannot change its output."""
    return ALWAYS_OPERATIONAL.union(processor.operational).intersection(
        type(processor).model_fields
    )


def secret(variable: str) -> Any:
    """Declare a parameter that comes from an environment variable and is never stored or shown.

    `key: SecretStr = secret("MY_KEY")` is read with `self.key.get_secret_value()`, which is
    empty if the variable is not set.
    """
    return Field(
        default_factory=lambda: SecretStr(os.environ.get(variable, "")),
        exclude=True,
        description=f"Taken from the environment variable {variable}.",
        json_schema_extra={"environment": variable},
    )


def _check_returned(returned: object, doc: Document) -> None:
    if returned is not None and returned is not doc:
        raise StandoffError(
            f"it returns a {type(returned).__name__}, which would be lost. Call `doc.add`"
            " on the document that it is given, and return nothing"
        )
