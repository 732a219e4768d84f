"""What a run's files hold now, so that a record that has left its file leaves the store."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from standoff.errors import Failure
from standoff.io.inputs import Input, Item, read_inputs
from standoff.io.reading import ReadOptions
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.store.protocol import Ledger

REPEAT = re.compile(r" \(\d+\)$")
"""What `Identities` adds to the source of a record whose id is taken."""


class Census:
    """Notes documents as they are read, before any is filtered out or regrouped."""

    def __init__(self) -> None:
        self._roots: set[str] = set()
        self._present: set[int] = set()
        self._files: set[str] = set()

    def read(self, inputs: Iterable[Input], options: ReadOptions) -> Iterator[Item]:
        """Yield what the inputs hold, and note it. Only files read to the end, unfailing, count."""
        read, faulty = set[str](), set[str]()
        for item in read_inputs(map(self._noted, inputs), options):
            if isinstance(item, Failure):
                faulty.add(item.source)
            elif self._roots:
                read.add(item.source)
                for doc in item if isinstance(item, Cluster) else [item]:
                    self._present.add(_key(doc.source, doc.id))
            yield item
        self._files |= set(filter(self._is_input, read - faulty))

    def missing(self, ledger: Ledger) -> list[Document]:
        """List, without their text, the stored documents that have left their files."""
        stored = ledger.documents_from(self._files)
        gone = {(source, id) for file, source, id in stored if self._has_left(file, source, id)}
        return [Document("", id=id, source=source) for source, id in sorted(gone)]

    def _has_left(self, file: str, source: str, id: str) -> bool:
        if _key(source, id) in self._present:
            return False
        rest = source.removeprefix(file)
        is_member = rest.startswith("#")  # of a cluster that the file held
        is_repeat = bool(REPEAT.match(rest)) and _key(file, id) in self._present
        return not rest or ((is_member or is_repeat) and not Path(source).exists())

    def _noted(self, given: Input) -> Input:
        if isinstance(given, Path):
            self._roots.add(os.path.realpath(given))
        return given

    def _is_input(self, source: str) -> bool:
        """Tell a file from a source that a program has made up."""
        while source not in self._roots:
            source, below = os.path.split(source)
            if not below:
                return False
        return True


def _key(source: str, id: str) -> int:
    """Identify a record in little memory, whichever folder above its file was the input."""
    file, _, cluster = source.partition("#")
    name = "/" + file.rpartition(os.sep)[2]
    return hash((file, f"/{cluster}".rpartition(name)[2], f"/{id}".rpartition(name)[2]))
