"""The folder of an export: no file lands outside it, half written, or on top of other work."""

import filecmp
import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory

from standoff.errors import Failure, StandoffError, explain
from standoff.model.document import Document

UNSAFE = re.compile(r"[^\w.+-]|^[.-]|\.$")
DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
"""The names that Windows keeps for devices."""

NAME_BYTES = 180
"""The longest stem. File systems allow 255 bytes, and a number and a suffix may follow."""


@dataclass
class ExportReport:
    """What an export wrote, and what it could not."""

    documents: int = 0
    files: list[Path] = field(default_factory=list)
    losses: Counter[str] = field(default_factory=Counter)
    """Each thing that the format could not hold, with the number of documents that had it."""

    failures: list[Failure] = field(default_factory=list)


class ExportFolder:
    """Where an exporter writes. The files reach the user's folder when all are finished."""

    def __init__(
        self, stage: Path, suffixes: Collection[str] = (), layers: Collection[str] = ()
    ) -> None:
        self.report = ExportReport()
        self._suffixes, self._layers = suffixes, layers
        self._stage = stage
        self._uses = Counter[str]()
        self._lost: set[str] = set()

    def is_named(self, layer: str) -> bool:
        """Tell whether the user asked for a layer, by its name or by a pattern such as `Key/*`."""
        return any(matches(layer, wanted) for wanted in self._layers)

    def stem(self, wanted: str) -> str:
        """Turn any text into a file name that is safe everywhere, and that no other file has."""
        safe = UNSAFE.sub(_replacement, unicodedata.normalize("NFC", wanted)) or "document"
        safe = safe.encode()[:NAME_BYTES].decode(errors="ignore")
        stem = safe = f"_{safe}" if DEVICE.match(safe) else safe
        while self._uses[stem.casefold()]:
            self._uses[safe.casefold()] += 1
            stem = f"{safe}-{self._uses[safe.casefold()]}"
        self._uses[stem.casefold()] = 1
        return stem

    def path(self, name: str) -> Path:
        """Return the path at which to write a file. Make its name with `stem` if data gives it."""
        if Path(name).name != name or name.startswith("."):
            raise StandoffError(f'an exporter may not write a file named "{name}"')
        return self._stage / name

    def write_each(
        self, documents: Iterable[Document], render: Callable[[Document], Mapping[str, bytes]]
    ) -> None:
        """Write the files that `render` gives for each document, by suffix, named after its id."""
        for doc in documents:
            try:
                files = render(doc)
            except Exception as error:  # one document must not stop the rest
                self.report.documents -= 1
                self.report.failures.append(Failure(doc.source, explain(error), doc.id))
                continue
            start, dot, end = doc.id.rpartition(".")
            wanted = start if dot + end.lower() in self._suffixes else doc.id
            if (stem := self.stem(wanted)) != wanted and wanted:
                self.report_loss("ids that repeat or are unsafe are changed in the names of files")
            for suffix, content in files.items():
                self.path(stem + suffix).write_bytes(content)

    def report_loss(self, loss: str) -> None:
        """Tell the user of something in the current document that the format cannot hold."""
        if loss not in self._lost:
            self._lost.add(loss)
            self.report.losses[loss] += 1

    def begin_document(self) -> None:
        """Count a document, to which the next losses belong."""
        self.report.documents += 1
        self._lost.clear()


def _replacement(unsafe: re.Match[str]) -> str:
    r"""Keep combining marks, such as Hindi's vowel signs, which `\w` does not match."""
    return unsafe[0] if unicodedata.category(unsafe[0]).startswith("M") else "_"


def matches(layer: str, wanted: str) -> bool:
    """Tell whether a layer has this name, or fits it as a pattern."""
    return layer == wanted or fnmatchcase(layer, wanted)


@contextmanager
def staged(
    folder: Path, force: bool, suffixes: Collection[str] = (".txt",), layers: Collection[str] = ()
) -> Iterator[ExportFolder]:
    """Give a hidden folder to write in, and move its files into place if all goes well.

    `suffixes` are dropped from the ids that name files. `layers` are those that the user named.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".standoff-", dir=folder) as stage:
            yield (out := ExportFolder(Path(stage), suffixes, layers))
            moves = {new: folder / new.name for new in sorted(Path(stage).iterdir())}
            _refuse_clashes(moves, force)
            out.report.files = [new.replace(target) for new, target in moves.items()]
    except FileExistsError:
        raise StandoffError(f"{folder}: it is a file. Name a folder to export into.") from None
    except OSError as error:
        raise StandoffError(f"{folder}: the export failed: {error.strerror or error}") from None


def _refuse_clashes(moves: Mapping[Path, Path], force: bool) -> None:
    for new, target in moves.items():
        if not os.path.lexists(target):
            continue
        if target.is_dir() and not target.is_symlink():
            raise StandoffError(f"{target} is a folder, so nothing was written. Choose another.")
        if not (force or (target.is_file() and filecmp.cmp(new, target, shallow=False))):
            raise StandoffError(
                f"{target} exists with other content, so nothing was written."
                " Choose another folder, or give --force to replace it."
            )
