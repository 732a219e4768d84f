"""Recognising stored documents and clusters that turn up in a new place."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cache

from standoff.model.document import Document
from standoff.runner.renumbering import renumber
from standoff.runner.seen_inputs import SeenInputs
from standoff.store.contents import fingerprint
from standoff.store.ledger import ClusterUpdate, Ledger, Located, StoredCluster, StoredDocument
from standoff.store.places import Place, file_of, is_gone

STREAM = "stdin:"
UNPLACED = ("inputs:", "stored:", "texts:", STREAM)
"""How the source of a cluster starts if no one file or folder holds just its members."""


class MoveFinder:
    """Finds the documents of one run whose files have gone from where they were stored.

    A file that is still in its old place has been copied, and the copy is another document.
    """

    def __init__(self, ledger: Ledger, seen: SeenInputs) -> None:
        self._ledger, self._seen, self._last = ledger, seen, ledger.last_number()
        self._is_gone, self._file_of = cache(is_gone), cache(file_of)
        self._looked_up: set[int] = set()
        self._displaced: dict[Hashable, dict[int, Located]] = defaultdict(dict)
        """Stored documents whose files are gone, under each of their `_matching_keys`."""
        self._files_with: dict[int, set[str]] = defaultdict(set)
        self._old_paths: dict[str, str] = {}
        """The earlier path of each file and folder that is known to have moved."""
        self._renumbered: set[str] = set()
        self._taken: set[int] = set()
        """The documents that have been moved, so that none moves twice."""
        self._clusters: set[int] = set()

    def follow(self, new: Sequence[Document]) -> int:
        """Take documents that the store lacks. If it has them at a path that is gone, move them.

        Returns how many were moved.
        """
        if not (self._last and new):
            return 0
        prints = [fingerprint(doc.text) for doc in new]
        self._look_up(prints)
        moves, rest = {}, []
        for doc, text in zip(new, prints, strict=True):
            if number := self._claim(doc, text):
                moves[number] = Place(doc.source, doc.id)
            else:
                rest.append(doc)
        moves |= dict(self._edited_on_the_way(rest))
        self._ledger.move(moves)
        return len(moves)

    def shifted_files(
        self, docs: Sequence[Document], stored: Sequence[StoredDocument | None], digests: list[str]
    ) -> set[str]:
        """Name the files in which a record with no id is not where it was."""
        files = set()
        for doc, found, digest in zip(docs, stored, digests, strict=True) if self._last else ():
            if (found is None or found.digest != digest) and Place(doc.source, doc.id).is_numbered:
                file = self._file_of(doc.source)
                if found or file in self._files_with.get(fingerprint(doc.text), ()):
                    files.add(file)
        return {file for file in files - self._renumbered if file and self._seen.options_for(file)}

    def renumber(self, files: set[str]) -> None:
        """Give the stored records of some files their present numbers."""
        self._renumbered |= files
        for file in sorted(files):
            if options := self._seen.options_for(file):
                renumber(self._ledger, file, options)

    def cluster(self, update: ClusterUpdate, home: str, were_stored: list[int]) -> None:
        """Find the stored cluster that an update is of: by its place, or else by its members."""
        update.stored = self._ledger.cluster(update.cluster, home)
        if update.stored is None and were_stored:
            update.stored = next(self._earlier_clusters(update, home, were_stored), None)
        if update.stored:
            self._clusters.add(update.stored.number)

    def _earlier_clusters(
        self, update: ClusterUpdate, home: str, were_stored: list[int]
    ) -> Iterator[StoredCluster]:
        """Yield the clusters that this one is, moved or grown, as after `dedupe news/*.txt`."""
        new, members = Place(update.cluster.source, update.cluster.id), {*dict(update.members)}
        for number, old in self._ledger.clusters_holding(were_stored, home).items():
            is_unplaced = old.source.startswith(UNPLACED) or new.source.startswith(UNPLACED)
            has_moved = self._is_gone(old.source.partition("#")[0]) and self._is_gone(old.source)
            is_alike = old.plain() == new.plain() or (is_unplaced and old.id == new.id)
            if (is_alike or has_moved) and number not in self._clusters:
                stored = self._ledger.cluster_numbered(number)
                absent = self._ledger.located({*dict(stored.members)} - members)
                is_most = is_alike or 2 * len(absent) < len(stored.members)
                if is_most and all(each.has_left or self._is_gone(each.file) for each in absent):
                    yield stored

    def _look_up(self, prints: Sequence[int]) -> None:
        """Fetch each fingerprint's documents once, however many copies of a text there are."""
        for each in self._ledger.with_fingerprints(set(prints) - self._looked_up, self._last):
            self._looked_up.add(each.fingerprint)
            self._files_with[each.fingerprint].add(each.file)
            if each.place.source.startswith(STREAM) or self._is_gone(each.file):
                for key in _matching_keys(each.place, each.file, each.fingerprint):
                    self._displaced[key][each.number] = each

    def _claim(self, doc: Document, text: int) -> int | None:
        """Take a displaced document with this text, if there is one, and return its number."""
        if text not in self._looked_up:
            return None
        file = self._file_of(doc.source)
        for key in _matching_keys(Place(doc.source, doc.id), file, text):
            displaced = self._displaced.get(key, {})
            while displaced:
                candidate = displaced.pop(next(iter(displaced)))
                if candidate.number not in self._taken:
                    self._taken.add(candidate.number)
                    self._note(candidate.file, file)
                    return candidate.number
        return None

    def _note(self, old: str, new: str) -> None:
        """Remember a file's old path, and that of each folder above it that has moved too."""
        while old and new and self._is_gone(old) and new not in self._old_paths:
            self._old_paths[new] = old
            old, new = os.path.dirname(old), os.path.dirname(new)  # noqa: PTH120

    def _edited_on_the_way(self, docs: Sequence[Document]) -> Iterator[tuple[int, Place]]:
        """Find documents by their places in a file or folder that is known to have moved."""
        for doc in docs if self._old_paths else ():
            new, place = self._file_of(doc.source), Place(doc.source, doc.id)
            while new not in self._old_paths and (above := os.path.dirname(new)) != new:  # noqa: PTH120
                new = above
            if new in self._old_paths and not place.is_numbered:
                source = self._old_paths[new] + doc.source.removeprefix(new)
                (found,) = self._ledger.documents([Document("", id=doc.id, source=source)], "")
                if found and found.number not in self._taken:
                    self._taken.add(found.number)
                    yield found.number, place


def _matching_keys(place: Place, file: str, text: int) -> list[Hashable]:
    """List the keys that stay the same when a document's file moves, the surest first."""
    if place.source.startswith(STREAM):  # whose source is a digest of all that the stream held
        return [(STREAM, text, place.source.partition("#")[2], place.id)]
    if not file:
        return []
    if place.is_whole_file:
        return [(text, place.plain().id, None), (text, None, None)]
    if place.is_numbered:
        return [(text, None, place.id.rpartition(":")[2]), (text, None, ":")]
    return [(text, place.source.removeprefix(file), place.id)]
