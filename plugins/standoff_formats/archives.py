"""Archives and compressed files. Nothing in them is ever written to disk."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from importlib.resources.abc import Traversable
from io import SEEK_END, BufferedReader, BytesIO
from pathlib import PurePosixPath
from posixpath import dirname
from typing import IO

from standoff import Failure, InputFile, Reader, StandoffError
from standoff.io import CHUNK_BYTES, MAX_BYTES, is_hidden, natural_order

MAX_RATIO = 200
"""How many times its own size an archive may unpack to. Text shrinks about five times."""

ALWAYS_ALLOWED = 64 << 20
MEMBER_COST = 4096
"""The bytes that each member counts for, so that empty ones are not free."""

DECOMPRESSORS = {".gz": "gzip", ".tgz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


@dataclass
class Allowance:
    """The bytes that an archive, with all the archives inside it, may still unpack to."""

    left: int = 0

    def spend(self, size: int) -> None:
        """Count unpacked bytes, and refuse to go past the limit."""
        self.left -= size
        if self.left < 0:
            raise StandoffError(
                f"it unpacks to more than {MAX_RATIO} times its size, and more than"
                f" {ALWAYS_ALLOWED >> 20} MB. If you trust it, unpack it yourself."
            )


@dataclass(frozen=True)
class Member(InputFile):
    """A file inside an archive."""

    allowance: Allowance = field(default_factory=Allowance)


class CompressedReader(Reader):
    """One file compressed with gzip, bzip2 or xz."""

    suffixes = tuple(DECOMPRESSORS)
    unpacks = True

    def read(self, file: InputFile) -> Iterator[InputFile]:
        """Yield the file inside, once it has proved whole and within the limit."""
        allowance, opener = _allowance(file), partial(_Decompressed, file)
        with _sound("compressed file"), opener() as stream:
            while chunk := stream.read(CHUNK_BYTES):
                allowance.spend(len(chunk))
        name = file.name[: -len(file.suffix)] + (".tar" if file.suffix == ".tgz" else "")
        yield Member(name, file.source, opener, file.options, file.folder, allowance)


class ZipReader(Reader):
    """A zip archive, read as a folder."""

    suffixes = (".zip",)
    unpacks = True

    def read(self, file: InputFile) -> Iterator[InputFile | Failure]:
        """Yield its members in the order of their names."""
        import zipfile

        allowance = _allowance(file)
        # Seeking back in a compressed stream starts it again, which would take quadratic time.
        with BytesIO(file.data()) if isinstance(file, Member) else file.open() as stream:
            with _sound("zip archive"):
                archive = zipfile.ZipFile(stream)
            root, entries = zipfile.Path(archive), archive.infolist()
            allowance.spend(sum(entry.file_size + MEMBER_COST for entry in entries))
            for entry in sorted(entries, key=lambda entry: natural_order(entry.filename)):
                if entry.is_dir() or _is_hidden(entry.filename):
                    continue
                if entry.flag_bits & 1:
                    yield Failure(f"{file.source}/{entry.filename}", "it needs a password")
                    continue
                folder = root / dirname(entry.filename)
                yield _member(file, entry.filename, partial(archive.open, entry), folder, allowance)


class TarReader(Reader):
    """A tar archive. Its members are read one by one, so none can see the files beside it."""

    suffixes = (".tar",)
    unpacks = True

    def read(self, file: InputFile) -> Iterator[InputFile | Failure]:
        """Yield its regular files in the order in which they are stored."""
        import tarfile

        allowance = _allowance(file)
        with file.open() as stream, _sound("tar archive"), tarfile.open(None, "r|", stream) as tar:
            for entry in tar:
                allowance.spend(entry.size + MEMBER_COST)
                name = entry.name.encode(errors="surrogateescape").decode(errors="backslashreplace")
                if not entry.isfile() or _is_hidden(name):
                    continue
                if entry.size > MAX_BYTES:
                    cause = f"it is larger than {MAX_BYTES >> 20} MB. Unpack the archive."
                    yield Failure(f"{file.source}/{name}", cause)
                elif content := tar.extractfile(entry):
                    yield _member(file, name, partial(BytesIO, content.read()), None, allowance)


class _Decompressed(BufferedReader):
    """A decompressing stream that also closes the stream beneath it."""

    def __init__(self, file: InputFile) -> None:
        self._packed: IO[bytes] = file.open()
        super().__init__(import_module(DECOMPRESSORS[file.suffix]).open(self._packed))

    def close(self) -> None:
        super().close()
        self._packed.close()


def _allowance(file: InputFile) -> Allowance:
    if isinstance(file, Member):
        return file.allowance
    with file.open() as stream:
        return Allowance(max(ALWAYS_ALLOWED, MAX_RATIO * stream.seek(0, SEEK_END)))


def _member(
    archive: InputFile,
    name: str,
    opener: Callable[[], IO[bytes]],
    folder: Traversable | None,
    allowance: Allowance,
) -> Member:
    name = name.removeprefix("./")
    return Member(name, f"{archive.source}/{name}", opener, archive.options, folder, allowance)


def _is_hidden(name: str) -> bool:
    return any(part != ".." and is_hidden(part) for part in PurePosixPath(name).parts)


@contextmanager
def _sound(kind: str) -> Iterator[None]:
    try:
        yield
    except StandoffError:
        raise
    except Exception as error:  # each library has error types of its own
        raise StandoffError(f"it is damaged, or is not a {kind}: {error}") from None
