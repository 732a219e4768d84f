"""The calls that most programs need. A string is always text, and a `Path` always a file."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from standoff.errors import Failure, StandoffError
from standoff.store.protocol import Store

if TYPE_CHECKING:
    from standoff.io.inputs import Input, Item
    from standoff.io.reading import ReadOptions
    from standoff.model.document import Document
    from standoff.runner.pipeline import Pipeline

MEMORY = ":memory:"

log = logging.getLogger(__name__)


def load(
    pipeline: "str | Path | Pipeline", settings: Mapping[str, Any] | None = None
) -> "Pipeline":
    """Return a checked `Pipeline`, given an installed one's name or a YAML file's path.

    `settings` change parameters, and are keyed `step.parameter`. No model loads until first use.

        annotate = standoff.load("annotate", {"ner.model": "en_core_web_md"})
        doc = annotate("Ann left Oslo.")
    """
    from standoff.pipeline import loading
    from standoff.runner.pipeline import Pipeline

    if isinstance(pipeline, str | Path):
        read = loading.load(pipeline, settings)
        return Pipeline(read.steps, read.name, read.description, read.home)
    if settings:
        raise StandoffError("settings apply as a pipeline loads; give its name or path")
    return pipeline if isinstance(pipeline, Pipeline) else Pipeline.of(pipeline)


def open_store(path: str | Path = "standoff.db", create: bool = True) -> Store:
    """Open the store in a file, for a `with` block. `:memory:` gives one that keeps nothing.

    A file that does not exist is created or, with `create=False`, is an error.
    """
    from standoff_storage.store import SqliteStore

    file = None if str(path) == MEMORY else Path(path).expanduser()
    return SqliteStore(file, create)


def read(inputs: "Input | Iterable[Input]", **options: Any) -> "Iterator[Document]":
    """Yield the documents of texts, files and folders. `options` are those of `ReadOptions`.

    A mapping or a pandas Series gives its keys as ids; other texts are numbered from 1.
    If some cannot be read, an error lists them after the rest have been yielded.
    """
    from standoff.model.cluster import Cluster

    failures = []
    for item in read_items(inputs, **options):
        if isinstance(item, Failure):
            failures.append(str(item))
        else:
            yield from item if isinstance(item, Cluster) else [item]
    if failures:
        raise StandoffError("\n".join(failures))


def read_items(inputs: "Input | Iterable[Input]", **options: Any) -> "Iterator[Item]":
    """Read as `read` does, but yield clusters whole, and a `Failure` for what cannot be read."""
    from standoff.io.inputs import read_inputs

    return read_inputs(several_inputs(inputs), read_options(options))


def several_inputs(inputs: "Input | Iterable[Input]") -> "Iterable[Input]":
    """Take what a call was given as its inputs: one, several, or several with keys as ids."""
    from standoff.io.inputs import Input, keyed_inputs

    if hasattr(inputs, "columns"):  # which would iterate over the names of its columns
        raise StandoffError(f"give the {type(inputs).__name__}'s column of texts, not all of it")
    if hasattr(inputs, "items"):
        return keyed_inputs(inputs)
    several = [inputs] if isinstance(inputs, Input) else inputs
    first = several[0] if isinstance(several, list | tuple) and several else None
    # Path.exists would raise for a text that is too long to be a name.
    if isinstance(first, str) and first.strip("./") and os.path.exists(first):  # noqa: PTH110
        log.warning("%r is taken as text. To read the file or folder, give Path(%r).", first, first)
    return several


def read_options(options: Mapping[str, Any]) -> "ReadOptions":
    """Take a call's spare keyword arguments as the options for reading files."""
    from standoff.io.reading import ReadOptions

    for name in options.keys() - vars(ReadOptions()).keys():
        raise StandoffError(f'there is no option "{name}". See help() of the function called.')
    return ReadOptions(**options)
