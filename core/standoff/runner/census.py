"""What a run's files hold now, so that a record that has left its file leaves the store."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from standoff.errors import Failure
from standoff.inputs import Input, Item, read_inputs
from standoff.model.cluster import Cluster
from standoff.reading import ReadOptions

REPEAT = re.compile(r" \(\d+\)$")
"""What `Identities` adds to the source of a record whose id is taken."""


class Census:
    """Notes documents as they are read, before any is filtered out or regrouped."""

    def __init__(self) -> None:
        self._roots: set[str] = set()
        self._present: set[int] = set()
        self.files: set[str] = set()
        """Those that were read without a fault. A `read` that is cut short adds none."""

    def read(self, inputs: Iterable[Input], options: ReadOptions) -> Iterator[Item]:
        """Yield what the inputs hold, and note it."""
        read, faulty = set[str](), set[str]()
        for item in read_inputs(map(self._noted, inputs), options):
            if isinstance(item, Failure):
                faulty.add(item.source)
            elif self._roots:
                read.add(item.source)
                for doc in item if isinstance(item, Cluster) else [item]:
                    self._present.add(hash((doc.source, doc.id)))  # smaller than the ids
            yield item
        self.files |= set(filter(self._is_input, read - faulty))

    def is_missing(self, file: str, source: str, id: str) -> bool:
        """Tell whether a stored document, whose source starts with `file`, has left that file."""
        if hash((source, id)) in self._present:
            return False
        rest = source.removeprefix(file)
        if REPEAT.match(rest):
            return hash((file, id)) in self._present and not Path(source).exists()
        is_member = rest.startswith("#") and not Path(source).exists()  # of a cluster in the file
        return not rest or is_member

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
