"""Options that commands share. A parameter of one of these types stands for all its fields."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from standoff.errors import Failure, StandoffError
from standoff.io.folders import printable, source_of

if TYPE_CHECKING:
    from standoff.io.inputs import Item
    from standoff.io.reading import ReadOptions
    from standoff.runner.seen_inputs import SeenInputs
    from standoff.store.protocol import Selection, Store

AsJson = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
"""The type of a command's parameter that is the option `--json`."""

PipelineOption = Annotated[
    str | None,
    Option("--pipeline", metavar="NAME", help="Read this pipeline's results, not the newest."),
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would change, and change nothing.")]


def _section(heading: str) -> Callable[..., Any]:
    """Return a maker of options that `--help` lists under one heading."""

    def option(metavar: str | None, help: str, *names: str, **more: Any) -> Any:
        return Option(
            *names, metavar=metavar, help=help, show_default=False, rich_help_panel=heading, **more
        )

    return option


_filter = _section("Choosing stored documents")
_reading = _section("Reading files")
_input = _section("Inputs")
_running = _section("Running")


@dataclass(frozen=True, kw_only=True)
class StoreOption:
    """The option `--store`."""

    store: Annotated[
        str,
        Option("--store", envvar="STANDOFF_STORE", metavar="FILE", help="The store, or :memory:."),
    ] = "standoff.db"

    def open(self, create: bool = False) -> "Store":
        """Open it, for a `with` block."""
        from standoff.api import MEMORY, open_store

        return open_store(self.store, create or self.store == MEMORY)


@dataclass(frozen=True, kw_only=True)
class Filters:
    """The options that choose among stored documents, such as `--document` and `--since`."""

    document: Annotated[
        list[str] | None, _filter("ID", "Only this stored document, file or folder. Repeatable.")
    ] = None
    cluster: Annotated[list[str] | None, _filter("ID", "Only this cluster. Repeatable.")] = None
    since: Annotated[str | None, _filter("DATE", "Only from this year, month or day.")] = None
    until: Annotated[str | None, _filter("DATE", "Only up to this year, month or day.")] = None
    metadata: Annotated[
        list[str] | None, _filter("KEY=VALUE", "Only with this metadata.", "--metadata")
    ] = None
    checked: Annotated[
        bool | None,
        _filter(None, "Only those that a person has checked, or has not.", "--checked/--unchecked"),
    ] = None

    def __bool__(self) -> bool:
        return any(vars(self).values()) or self.checked is not None

    def selection(self, pipeline: str | None = None) -> "Selection":
        """Return the filters as the store takes them."""
        from standoff.store.protocol import Selection

        names = [printable(name) for name in self.document or ()]
        names += [source_of(name) for name in names if name]
        metadata: dict[str, str] = {}
        for key, value in pairs(self.metadata, "--metadata KEY=VALUE"):
            if metadata.setdefault(printable(key), printable(value)) != printable(value):
                raise StandoffError(f'--metadata gives "{key}" two values. Give one at a time.')
        clusters = [printable(name) for name in self.cluster or ()]
        chosen = pipeline and pipeline_named(pipeline)
        since, until = (date and printable(date) for date in (self.since, self.until))
        return Selection(names, clusters, since, until, metadata, chosen, checked=self.checked)


@dataclass(frozen=True, kw_only=True)
class Reading:
    """The options for reading files, such as `--format` and `--encoding`."""

    format: Annotated[str | None, _reading("NAME", "Read every file as this format.")] = None
    encoding: Annotated[str | None, _reading("NAME", "The encoding, if it is not UTF-8.")] = None
    text_field: Annotated[str | None, _reading("KEY", "The column or key with the text.")] = None
    language: Annotated[str | None, _reading("CODE", "The language of every document.")] = None
    type_system: Annotated[Path | None, _reading("FILE", "The type system of XMI files.")] = None

    def options(self) -> "ReadOptions":
        """Return the options as readers take them."""
        from standoff.io.reading import ReadOptions

        return ReadOptions(**vars(self))

    def read(self, paths: list[Path] | None) -> "Iterator[Item]":
        """Read files, folders and `-`."""
        from standoff.io.inputs import read_inputs

        return read_inputs(paths or (), self.options())


@dataclass(frozen=True, kw_only=True)
class Inputs:
    """The arguments that say what a command works on: files and folders, or `--stored`."""

    paths: Annotated[
        list[Path] | None,
        Argument(metavar="INPUT", help="Files, folders, or - for standard input."),
    ] = None
    stored: Annotated[bool, _input(None, "Take documents from the store.", "--stored")] = False
    group_by: Annotated[
        str | None,
        _input(
            "KEY", "Make a cluster of each document, folder, story, or value of a metadata key."
        ),
    ] = None
    limit: Annotated[
        int | None, _input("N", "Take only the first N documents or clusters.", min=1)
    ] = None
    reading: Reading
    filters: Filters

    def __post_init__(self) -> None:
        if self.paths and self.stored:
            raise StandoffError("Give either files and folders to read or --stored, not both.")
        if not (self.paths or self.stored):
            raise StandoffError("There is no input. Give either files and folders, or --stored.")
        if self.filters and not self.stored:
            raise StandoffError("Filters choose among stored documents. Give --stored with them.")
        paths = self.paths or []
        if paths and not any(str(path) == "-" or path.exists() for path in paths):
            lines = [f"{path}: no such file or folder" for path in paths]
            if paths[0].parts[0] in ("http:", "https:"):
                lines.append("Standoff fetches no web pages. Save the page, and give its file.")
            raise StandoffError("\n".join(lines))

    @property
    def source(self) -> str | None:
        """The source of a cluster made of these inputs, or None if one file or folder serves."""
        from standoff.io.digests import digest

        if self.stored:
            given = {key: value for key, value in vars(self.filters).items() if value is not None}
            return f"stored:{digest(given)}"
        paths = [str(path.resolve()) for path in self.paths or ()]
        return f"inputs:{digest(paths)}" if len(paths) > 1 else None

    def items(self, store: "Store | None", seen: "SeenInputs") -> "Iterator[Item]":
        """Yield the documents and clusters, and whatever could not be read."""
        from standoff.io.inputs import read_inputs

        taken, selection = 0, self.filters.selection()
        stored: Iterable[Any] = store.originals(selection) if store and self.stored else ()
        if self.reading.language:
            stored = read_inputs(stored, self.reading.options())
        for item in seen.read(self.paths, self.reading.options()) if self.paths else stored:
            yield item
            taken += not isinstance(item, Failure)
            if taken == self.limit:
                return


@dataclass(frozen=True, kw_only=True)
class Running:
    """The options for running a pipeline, such as `--set`, `--workers` and `--force`."""

    settings: Annotated[
        list[str] | None, _running("STEP.PARAM=VALUE", "Set a parameter. Repeatable.", "--set")
    ] = None
    workers: Annotated[
        int | None, _running("N", "Worker processes. By default, as many as help.", min=0)
    ] = None
    scheduler: Annotated[str | None, _running("ADDRESS", "Run on this Dask scheduler.")] = None
    force: Annotated[
        list[str] | None,
        _running(
            "[STEP]",
            "Run a step again. With no step, after the inputs: replace stale expensive results.",
        ),
    ] = None
    dry_run: DryRun = False
    where: StoreOption


def pipeline_named(name: str) -> str:
    """Return a pipeline's name, or the full path of its file, as the store knows it."""
    return source_of(name) if "/" in name or name.lower().endswith((".yaml", ".yml")) else name


def parse_settings(written: list[str] | None) -> dict[str, Any]:
    """Turn the `--set` options into settings for `load`.

    A list, mapping, quoted string or null is YAML; all else is text.
    """
    from standoff.io.yaml_file import YamlFile

    return {
        key: YamlFile.parse(value, f"--set {key}").data
        if value.startswith(("[", "{", '"')) or value == "null"
        else value
        for key, value in pairs(written, "--set STEP.PARAM=VALUE")
    }


def pairs(written: list[str] | None, form: str) -> Iterator[tuple[str, str]]:
    """Split each `key=value`."""
    for each in written or ():
        key, equals, value = each.partition("=")
        if not (key and equals):
            raise StandoffError(f'"{each}" has no value. Write {form}.')
        yield key.strip(), value.strip()
