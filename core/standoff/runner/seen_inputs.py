"""What a run's files hold now, so that the store can tell which records have left them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from standoff.errors import Failure
from standoff.io.inputs import Input, Item, read_inputs
from standoff.io.reading import ReadOptions
from standoff.model.cluster import Cluster
from standoff.store.ledger import Ledger, Located
from standoff.store.places import Place, is_gone


class SeenInputs:
    """Notes documents as they are read, before any is filtered out or regrouped."""

    def __init__(self) -> None:
        self._roots: dict[str, ReadOptions] = {}
        self._present: set[int] = set()
        self._files: set[str] = set()
        self._faulty: set[str] = set()

    def read(self, inputs: Iterable[Input], options: ReadOptions) -> Iterator[Item]:
        """Yield what the inputs hold, and note it. It counts only if they are read to the end."""
        read = set[str]()
        for item in read_inputs((self._noted(each, options) for each in inputs), options):
            if isinstance(item, Failure):
                self._faulty.add(item.source)
            elif self._roots:
                read.add(item.source)
                for doc in item if isinstance(item, Cluster) else [item]:
                    self._present.add(_key(Place(doc.source, doc.id)))
            yield item
        self._files |= set(filter(self.options_for, read))

    def options_for(self, source: str) -> ReadOptions | None:
        """Return how a file is read in this run; None for a source that a program has made up."""
        while source not in self._roots:
            source, below = os.path.split(source)
            if not below:
                return None
        return self._roots[source]

    def missing(self, ledger: Ledger) -> list[Located]:
        """List the stored documents that have left their files.

        One that a faulty file lacks may be the fault, unless it was already known to have left.
        """
        absent = [
            (number, file)
            for file, number, source, id in ledger.places_from(self._files)
            if hash((source, id)) not in self._present
            and _key(Place(source, id)) not in self._present
        ]
        sure = {number for number, file in absent if file not in self._faulty}
        found = ledger.located(dict(absent)) if absent else []
        return [each for each in found if each.has_left or each.number in sure]

    def count_vanished(self, ledger: Ledger) -> int:
        """Count the stored documents whose files have gone from a folder that was read whole."""
        folders = filter(os.path.isdir, self._roots if self._files else ())
        stored = {file: n for folder in folders for file, n in ledger.files_below(folder).items()}
        return sum(n for file, n in stored.items() if file not in self._files and is_gone(file))

    def _noted(self, given: Input, options: ReadOptions) -> Input:
        if isinstance(given, Path):
            self._roots[os.path.realpath(given)] = options
        return given


def _key(place: Place) -> int:
    """Identify a record in little memory, whichever folder above its file was the input."""
    return hash(place.plain())
