"""How files become documents: the `Reader` extension point, and what a reader is given."""

import codecs
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from importlib.resources.abc import Traversable
from io import TextIOWrapper
from pathlib import Path, PurePosixPath
from typing import IO, ClassVar, TypeAlias

import webencodings

from standoff.errors import Failure, StandoffError
from standoff.model.cluster import Cluster
from standoff.model.document import Document

MAX_BYTES = 256 << 20
"""The most that is held at once: a whole file, or one line of a file that is streamed."""

HEAD_BYTES = 4096
CHUNK_BYTES = 1 << 16
"""How much of a stream is read at a time."""


log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ReadOptions:
    """What the user says about the inputs."""

    format: str | None = None
    """The reader for every file, in place of the one that its name and content suggest."""

    encoding: str | None = None
    """The encoding of files that have no byte-order mark, if it is not UTF-8."""

    text_field: str | None = None
    """The column or key that holds the text of a record."""

    language: str | None = None
    """The language of every document."""

    type_system: Path | None = None
    """The UIMA type system of XMI files, in place of one that lies beside them."""


def decode(data: bytes, encoding: str | None = None) -> str:
    """Turn a file into text, by its byte-order mark, else as `encoding`, else as UTF-8."""
    with _explained():
        return _textual(webencodings.decode(data, codec(encoding), errors="strict")[0])


def codec(encoding: str | None) -> webencodings.Encoding:
    """Find an encoding by any name that Python knows."""
    name = encoding or "utf-8"
    try:
        "a".encode(name)  # refuses codecs that are not for text, such as "zip"
    except (LookupError, ValueError):
        raise StandoffError(f'there is no encoding "{name}". Try utf-8 or cp1252.') from None
    return webencodings.Encoding(name, codecs.lookup(name))


@dataclass(frozen=True)
class InputFile:
    """A file, a member of an archive or standard input. It can be opened any number of times."""

    name: str
    """Its path below the folder that the user gave, and the id of a document that has none."""

    source: str
    open: Callable[[], IO[bytes]]
    options: ReadOptions = ReadOptions()
    folder: Traversable | None = None
    """Where files that belong with it would be."""

    @cached_property
    def suffix(self) -> str:
        """The end of its name, such as `.txt`, in lower case."""
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def head(self) -> str:
        """Its first few thousand characters, decoded loosely, to recognise a format by."""
        return self._start[0].lstrip()

    def data(self) -> bytes:
        """Return all its bytes."""
        with self.open() as stream:
            chunks, size = [], 0
            while chunk := stream.read(CHUNK_BYTES):
                chunks.append(chunk)
                if (size := size + len(chunk)) > MAX_BYTES:
                    raise _too_large("it")
        return b"".join(chunks)

    def text(self) -> str:
        """Return all its text, with line ends as they are."""
        return decode(self.data(), self.options.encoding)

    def lines(self) -> Iterator[str]:
        """Yield its text a line at a time, with line ends as they are."""
        encoding = self._start[1].codec_info.name
        with _explained(), TextIOWrapper(self.open(), encoding, newline="") as stream:
            line = stream.readline(MAX_BYTES + 1).removeprefix("\ufeff")
            while line:
                if len(line) > MAX_BYTES:
                    raise _too_large("a line")
                yield _textual(line)
                line = stream.readline(MAX_BYTES + 1)

    def beside(self, name: str) -> "InputFile | None":
        """Return another file of the same folder, if there is one of this name."""
        if self.folder is None or not (other := self.folder / name).is_file():
            return None
        source = self.source.removesuffix(PurePosixPath(self.source).name) + name
        return InputFile(name, source, lambda: other.open("rb"), self.options, self.folder)

    def notice(self, message: str) -> None:
        """Tell the user something about this file that does not stop it being read."""
        log.warning("%s: %s", self.source, message)

    @cached_property
    def _start(self) -> tuple[str, webencodings.Encoding]:
        with self.open() as stream:
            return webencodings.decode(stream.read(HEAD_BYTES), codec(self.options.encoding))


Found: TypeAlias = Document | Cluster | Failure | InputFile
"""What a reader yields: a document, a cluster, a `Failure`, or an archive's member to be read."""


class Reader(ABC):
    """A file format. One that recognises a file gets it; otherwise the suffix decides."""

    suffixes: ClassVar[tuple[str, ...]] = ()
    unpacks: ClassVar[bool] = False
    """Whether it is an archive, so that `--format` is for its members."""

    def recognises(self, file: InputFile) -> bool:
        """Tell whether a file is surely of this format, whatever its suffix."""
        return False

    def accompanies(self, file: InputFile) -> bool:
        """Tell whether a file is only read along with another, so that it is passed over."""
        return False

    def main_file(self, file: InputFile) -> str | None:
        """Name the file beside this one that stands for both, if a document takes two files."""
        return None

    @abstractmethod
    def read(self, file: InputFile) -> Iterator[Found]:
        """Yield documents or clusters, a failure for each bad record, or an archive's members.

        A document with no id gets the file's name, and one with no source the file's.
        """


def _textual(text: str) -> str:
    if "\0" in text:
        raise StandoffError(
            "it holds NUL bytes, so it is not text, or it is UTF-16 with no byte-order mark."
            " Save it as UTF-8, or give --encoding utf-16-le."
        )
    return text


def _too_large(what: str) -> StandoffError:
    return StandoffError(f"{what} is larger than the limit of {MAX_BYTES >> 20} MB. Split it.")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise StandoffError(
            f"it is not {error.encoding.upper()} text (byte 0x{error.object[error.start]:02x})."
            " Save it as UTF-8, or give its encoding, such as --encoding cp1252."
        ) from None
