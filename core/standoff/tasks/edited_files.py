"""Files that were edited in another tool, as corrections of the documents that they came from."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from standoff.errors import Failure, StandoffError, counted, suggest
from standoff.io.origin import ExportedDocument, Origin
from standoff.io.snapshot import Snapshot, plain_features
from standoff.model.cluster import Cluster
from standoff.model.document import Document
from standoff.model.layer import Layer
from standoff.store.corrections import Correction
from standoff.store.protocol import Store
from standoff.tasks.merging import LayerMerge, Patch, differing_references
from standoff.tasks.originals import Originals

IMPORTED = "Source/"
SEGMENTS = ("Token", "Sentence", "Paragraph", "Heading")
"""What readers and tools add by themselves, and so is no sign of a person's work."""

MAX_QUOTED = 5

REMARKS = {
    "kept": "{} changed in the store since the export, and stayed as the store has them.",
    "outranked": "{} that a later run changed, now as the files have them.",
    "file": "{} that a later correction changed, now as the files have them.",
    "store": "{} edited in the files and also corrected in the store, left as the store has them.",
    "blind": "{} with no record of what was exported, so every difference from the store counted.",
    "unreviewed": "{} that nobody annotated or accepted, and so gave no corrections.",
}
"""The notice for each outcome of a comparison. The last two count documents, the rest places."""


@dataclass
class Edits:
    """The corrections found in some edited files. `Store.correct` takes its `corrections`."""

    decisions: list[tuple[str, Correction]] = field(default_factory=list)
    """Pairs of a file and a correction that comes from it."""
    documents: int = 0
    """How many were compared."""
    notices: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    """The documents that were refused. None of their edits are among the corrections."""

    @property
    def corrections(self) -> list[Correction]:
        """The corrections that make the store agree with the edits."""
        return [correction for _, correction in self.decisions]


def corrections_from(
    store: Store,
    files: Iterable[Document | Cluster | Failure],
    *,
    layers: Collection[str] = (),
    checked: bool = False,
    prefer: Literal["file", "store"] | None = None,
) -> Edits:
    """Compare documents, as `standoff.read` gives them, with the stored ones that they came from.

    `layers` limits what is compared. With `checked`, a file is the whole truth about its layers,
    which are marked as checked. Where a file and a later correction disagree, the document is
    refused unless `prefer` says which holds.
    """
    edits, originals, tally = Edits(), Originals(store), Counter[str]()
    log = defaultdict[tuple[str | None, int | str], list[Correction]](list)
    for each in store.corrections() if files else ():
        if each.placed:
            log[each.source, each.document].append(each)
    for item in files:
        if isinstance(item, Failure):
            edits.failures.append(item)
            continue
        for read in item if isinstance(item, Cluster) else [item]:
            try:
                number, stored, aligned = originals.find(read)
                comparison = _Comparison(aligned, stored, log[stored.source, stored.id], prefer)
                found = list(comparison.corrections(number, layers, checked))
            except StandoffError as error:
                edits.failures.append(Failure(read.source, str(error), read.id))
                continue
            edits.documents += 1
            edits.decisions += [(read.source, correction) for correction in found]
            edits.notices += [f"{stored.id}: {notice}" for notice in comparison.notices]
            tally += comparison.tally
    for kind, count in tally.items():
        noun = "document" if kind in ("blind", "unreviewed") else "place"
        edits.notices.append(REMARKS[kind].format(counted(count, noun)))
    return edits


class _Edited(NamedTuple):
    """The name of a stored layer, its edited form in a file, and its snapshot at the export."""

    name: str
    layer: Layer
    snapshot: Snapshot | None


class _Comparison:
    """Compares one file with its stored document. `log` is that document's corrections so far."""

    def __init__(
        self, read: Document, stored: Document, log: list[Correction], prefer: str | None
    ) -> None:
        is_export = isinstance(read, ExportedDocument)
        self._origin = read.origin if isinstance(read, ExportedDocument) else Origin("", "")
        self._file = read.restored() if isinstance(read, ExportedDocument) else read
        self._is_export, self._stored, self._log, self._prefer = is_export, stored, log, prefer
        self.notices: list[str] = []
        self.tally = Counter[str]()

    def corrections(
        self, number: int, wanted: Collection[str], checked: bool
    ) -> Iterator[Correction]:
        """Yield the corrections of the `wanted` layers, or else of all that the file has."""
        if self._is_unreviewed(bool(wanted), checked):
            self.tally["unreviewed"] += 1
            self._tell_of_other_layers([])
            return
        layers = [self._named(name) for name in wanted] or self._own_layers()
        self.tally["blind"] += any(each.snapshot is None for each in layers)
        for edited in layers:
            for patch in self._taken_patches(edited, checked):
                self.notices += [f"{edited.name}: {each}; left out." for each in patch.left_out]
                yield from (
                    Correction(document=number, layer=edited.name, **d) for d in patch.decisions
                )
            if checked and (wanted or not _is_background(edited.name)):
                yield Correction(document=number, layer=edited.name, action="check")

    def _is_unreviewed(self, has_named_layers: bool, checked: bool) -> bool:
        """Tell whether nobody has worked on it. In brat, such a text has an empty .ann file."""
        if self._is_export:
            return not (self._origin.layers or has_named_layers)
        sets = [layer for name, layer in self._file.layers.items() if name.startswith(IMPORTED)]
        return bool(sets) and not any(map(len, sets)) and not checked

    def _own_layers(self) -> list[_Edited]:
        """List the layers that were exported, or else those that the stored document has too."""
        file, stored = self._file.layers, self._stored.layers
        if self._is_export:
            names = {name: name for name in self._origin.layers if name in file}
        else:
            names = {n: n if n in stored else n.removeprefix(IMPORTED) for n in file if "/" in n}
            names = {n: to for n, to in names.items() if to in stored and "Layout/" not in to}
        if not (names or self._is_export):
            raise StandoffError(
                "it has no layer that the stored document has. "
                "If its types are the labels of one layer, name that, as in --layer Entity."
            )
        self._tell_of_other_layers(names)
        return [_Edited(to, file[n], self._origin.snapshots.get(to)) for n, to in names.items()]

    def _tell_of_other_layers(self, compared: Collection[str]) -> None:
        for name, layer in self._file.layers.items():
            is_new = name.startswith(IMPORTED) and not _is_background(name) and len(layer)
            if is_new and name not in compared:
                bare = name.removeprefix(IMPORTED)
                self.notices.append(f'the new layer "{bare}" is left out unless --layer names it.')

    def _named(self, name: str) -> _Edited:
        """Find the layer that the user named. In a file from elsewhere, its types may be labels."""
        file, origin = self._file.layers, self._origin
        if name in origin.layers and name in file:
            return _Edited(name, file[name], origin.snapshots.get(name))
        nothing = Snapshot([], "") if self._is_export else None  # unexported, so only added to
        for key in (name, IMPORTED + name):
            if key in file and "/" in key:
                return _Edited(name, file[key], nothing)
        if self._is_export and self._origin.layers and name not in self._stored.layers:
            return _Edited(name, Document("").layer(name), nothing)
        types = [key for key in file if key.startswith(IMPORTED) and not _is_background(key)]
        if self._is_export or not types:
            bare = (key.removeprefix(IMPORTED) for key in file)
            raise StandoffError(f'it has no layer "{name}".{suggest(name, bare)}')
        labelled = Document(self._file.text)
        for key in types:
            for each in file[key]:
                label = each.get("label", key.removeprefix(IMPORTED))
                labelled.layer(name).add_fragments(each.fragments, label=label)
        return _Edited(name, labelled.layer(name), None)

    def _taken_patches(self, edited: _Edited, checked: bool) -> Iterator[Patch]:
        """Yield the differences in one layer at which the file prevails over the store."""
        name, snapshot = edited.name, edited.snapshot
        stored = self._stored.layers.get(name) or Document(self._stored.text).layer(name)
        left_out = self._origin.left_out(name)
        features = plain_features(edited.layer, left_out)
        if snapshot:
            features += snapshot.features
        else:  # a format has features of its own, such as CoNLL-U's sent_id
            features = [each for each in features if each == "label" or not stored.lacks(each)]
        exported = snapshot.entries() if snapshot else None
        merge = LayerMerge(stored, edited.layer, list(dict.fromkeys(features)), exported)
        if count := differing_references(merge, stored, edited.layer, left_out):
            references = counted(count, "reference")
            self.notices.append(f"{name}: no correction can change {references}; left out.")
        log = [each for each in self._log if each.layer == name]
        is_checked = any(each.action == "check" for each in log)
        spans = (span for c in log if c.action != "check" for span in ((c.start, c.end), c.to))
        corrected = {merge.comparable(*span) for span in spans if span}
        conflicts = []
        for patch in merge.patches():
            is_corrected = is_checked or not corrected.isdisjoint(patch.spans)
            outcome = "outranked" if patch.is_overtaken else ""
            if not (patch.is_edited or checked):
                outcome = "kept"
            elif is_corrected and (patch.is_overtaken or snapshot is None):
                outcome = self._prefer or "conflict"
            if outcome == "conflict":
                conflicts.append(patch.spans[0])
            elif outcome:
                self.tally[outcome] += 1
            if outcome in ("", "outranked", "file"):
                yield patch
        if conflicts:
            raise StandoffError(self._conflict(name, conflicts))

    def _conflict(self, layer: str, spans: list[tuple[int, int]]) -> str:
        text = self._stored.text
        places = [f'"{text[start:end][:40]}" ({start}-{end})' for start, end in spans[:MAX_QUOTED]]
        more = f" and {len(spans) - MAX_QUOTED} more" * (len(spans) > MAX_QUOTED)
        return (
            f"it disagrees with corrections of {layer} that the store has, at {', '.join(places)}"
            f"{more}. Say which holds: --prefer file, or --prefer store."
        )


def _is_background(layer: str) -> bool:
    return layer.rpartition("/")[2] in SEGMENTS or layer.startswith("Layout/")
