"""Texts, files and folders in; documents and clusters out, each with an identity of its own."""

import hashlib
import shutil
import stat
import sys
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any, TypeAlias

from standoff.errors import Failure, StandoffError, explain
from standoff.io.folders import is_open_database, printable, source_of, walk
from standoff.io.reading import InputFile, Reader, ReadOptions, codec
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.language import checked_language
from standoff.model.quoted_mail import text_document
from standoff.pages import SIGNATURE
from standoff.plugin import registry

Input: TypeAlias = str | Path | Document | Cluster
"""One thing to work on: a text, a file or folder as a `Path`, a document or a cluster."""

Item: TypeAlias = Document | Cluster | Failure
"""What reading gives: a document, a cluster, or the `Failure` of what could not be read."""

MAX_NESTING = 2
"""How deep archives may nest, as a zip file in a tar file does."""

SQLITE = "SQLite format 3\0"


def read_inputs(inputs: Iterable[Input], options: ReadOptions) -> Iterator[Item]:
    """Yield what the inputs hold, in order. A string is text; a path is a file, folder or `-`."""
    codec(options.encoding)
    if options.language:
        checked_language(options.language)
    if options.format:
        registry.find("readers", options.format)
    visited: set[Path] = set()
    identities = Identities(repeats_are_one=True)
    for place, given in enumerate(inputs, 1):
        if isinstance(given, Path):
            yield from _read_path(given, options, visited)
            continue
        if not isinstance(given, str | Document | Cluster):
            kind = type(given).__name__
            raise StandoffError(f"input {place} is a {kind}, not a str, Path, Document or Cluster")
        item = text_document(given) if isinstance(given, str) else given.view()
        identities.give(item, str(place), item.source or _content_source(item), options)
        yield item


def keyed_inputs(inputs: Any) -> list[Input]:
    """List the values of a mapping or a pandas Series, with each key as its document's id."""
    listed: list[Input] = []
    for key, given in inputs.items():
        if not isinstance(given, Input):
            raise StandoffError(
                f'the input "{key}" is {given!r:.40}, not a text. In pandas, leave out missing'
                ' values with .dropna(), or use .fillna("").'
            )
        if isinstance(given, str | Document):
            given = text_document(given) if isinstance(given, str) else given.view()
            given.id = str(key)
        listed.append(given)
    return listed


class Identities:
    """Gives out ids and sources, so that no two documents that it sees share both.

    With `repeats_are_one`, a document that repeats an identity and its text too keeps that
    identity, as when a program puts one document in two clusters.
    """

    def __init__(self, repeats_are_one: bool = False) -> None:
        self._repeats_are_one = repeats_are_one
        self._numbers: dict[tuple[int, int], int] = {}
        self._uses = Counter[int]()

    def give(self, item: Document | Cluster, id: str, source: str, options: ReadOptions) -> None:
        """Fill in what an item lacks. One that repeats an identity gets a number on its source."""
        item.id, item.source = item.id or id, item.source or source
        key = hash((isinstance(item, Document), item.source, item.id))  # smaller than the ids
        number = self._uses.get(key, 0) + 1
        if self._repeats_are_one and isinstance(item, Document):
            number = self._numbers.setdefault((key, hash(item.text)), number)
        self._uses[key] = max(number, self._uses.get(key, 0))
        if number > 1:
            item.source += f" ({number})"
        if options.language:
            item.metadata = {**item.metadata, "language": options.language}
        if isinstance(item, Cluster):
            # An id made from the file's name has the folders below whichever input was given.
            name = item.id.rpartition("/")[2] if f"{item.id}:".startswith(f"{id}:") else item.id
            for place, doc in enumerate(item, 1):
                self.give(doc, str(place), f"{item.source}#{name}", options)


def reader_for(file: InputFile) -> Reader:
    """Choose a reader by `--format`, else by content, else by suffix, else plain text.

    An archive is known by its suffix first, since `--format` is then for its members.
    """
    readers = _readers()
    archive = next(
        (each for each in readers if each.unpacks and file.suffix in each.suffixes), None
    )
    if file.options.format and not archive:
        return registry.find("readers", file.options.format)  # type: ignore[no-any-return]
    return (
        archive
        or next((each for each in readers if each.recognises(file)), None)
        or next((each for each in readers if file.suffix in each.suffixes), None)
        or registry.find("readers", "text")
    )


def _read_path(given: Path, options: ReadOptions, visited: set[Path]) -> Iterator[Item]:
    if str(given) == "-":
        yield from _read_stream(sys.stdin.buffer, options)
        return
    for path in walk(given, visited):
        if isinstance(path, Failure):
            yield path
            continue
        try:
            yield from _read_entry(path, given, options, visited)
        except OSError as error:
            yield Failure(source_of(path), error.strerror or str(error))


def _read_entry(path: Path, given: Path, options: ReadOptions, seen: set[Path]) -> Iterator[Item]:
    named, mode = path == given, path.stat().st_mode
    if named and stat.S_ISFIFO(mode):
        with path.open("rb") as pipe:
            yield from _read_stream(pipe, options)
    elif not stat.S_ISREG(mode):
        yield Failure(source_of(path), "it is not a regular file")
    elif (real := path.resolve()) not in seen:
        seen.add(real)
        name = path.name if named else path.relative_to(given).as_posix()
        file = InputFile(
            printable(name), printable(real), lambda: path.open("rb"), options, path.parent
        )
        if is_open_database(real):
            if named:
                file.notice("it is passed over, since it is a database that is in use")
        elif named and (main := _main_file(file)):
            yield from _read_entry(path.with_name(main), path.with_name(main), options, seen)
        else:
            yield from _read_file(file, named=named)


def _read_stream(stream: IO[bytes], options: ReadOptions) -> Iterator[Item]:
    """Copy a stream to disk, since its source is a digest of all that it holds."""
    with TemporaryDirectory(prefix="standoff-") as folder:
        path = Path(folder, "stdin")
        with path.open("w+b") as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            source = f"stdin:{hashlib.file_digest(copy, 'sha256').hexdigest()[:16]}"
        file = InputFile("stdin", source, lambda: path.open("rb"), options)
        yield from _read_file(file, named=True)


def _read_file(file: InputFile, named: bool = False, depth: int = 0) -> Iterator[Item]:
    identities = Identities()
    try:
        if depth > MAX_NESTING:
            raise StandoffError(f"it lies inside more than {MAX_NESTING} archives. Unpack them.")
        if _is_passed_over(file) or (file.head.startswith(SIGNATURE.decode()) and not named):
            if named:
                file.notice("it is passed over, since it is no document by itself")
            return
        for found in reader_for(file).read(file):
            if isinstance(found, InputFile):
                yield from _read_file(found, depth=depth + 1)
                continue
            if not isinstance(found, Failure):
                identities.give(found, file.name, file.source, file.options)
            yield found
    except OSError as error:
        yield Failure(file.source, error.strerror or str(error))
    except StandoffError as error:
        yield Failure(file.source, str(error))
    except RecursionError:
        yield Failure(file.source, "it nests too deep to be read")
    except Exception as error:  # libraries raise anything on a damaged file
        yield Failure(file.source, f"it cannot be read, and may be damaged ({explain(error)})")


def _readers() -> Collection[Reader]:
    return registry.available("readers").values()


def _main_file(file: InputFile) -> str | None:
    return next(filter(None, (each.main_file(file) for each in _readers())), None)


def _is_passed_over(file: InputFile) -> bool:
    return file.head.startswith(SQLITE) or any(each.accompanies(file) for each in _readers())


def _content_source(item: Document | Cluster) -> str:
    texts = [item.text] if isinstance(item, Document) else [doc.text for doc in item]
    return f"text:{hashlib.sha256(chr(0).join(texts).encode()).hexdigest()[:16]}"
