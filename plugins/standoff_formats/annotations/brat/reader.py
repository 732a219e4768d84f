"""Reading brat. Relations and events become annotations that refer to their arguments."""

import re
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from standoff import Document, InputFile, Reader, StandoffError
from standoff.io import Rows, decode
from standoff.model import FRAGMENTS, Ref
from standoff_formats.annotations.counting import Counting, countings
from standoff_formats.annotations.naming import ENTITY
from standoff_formats.annotations.origins import built_with_origin
from standoff_formats.annotations.sets import UNNAMED
from standoff_formats.json_values import parse_json

BRAT_ID = "brat_id"
SETS = {"T": UNNAMED, "E": "Events", "R": "Relations", "*": "Equivalences"}
"""The set for each kind of line. An event has the type of its trigger, so it needs its own."""

TRIGGER, MEMBERS, NOTE, NORMALIZATIONS = "trigger", "members", "note", "normalizations"
NOTE_TYPE = "AnnotatorNotes"
CONFIGURATION = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
COMPANION = ".standoff.json"
"""Ends the name of the file in which an export keeps a document's metadata and origin."""

SPAN = re.compile(r"(.+?) (\d{1,12} \d{1,12}(?:;\d{1,12} \d{1,12})*)")
REMARK = re.compile(r"(.+?) ([TERN]\d\S*)(?: (.*))?")
"""An attribute, note or normalization: its name, the id of what it is about, and any value."""


@dataclass
class _Entry:
    """An annotation, before the ids in it are resolved."""

    ref: Ref
    span: tuple[int, int] | None = None
    features: dict[str, Any] = field(default_factory=dict)
    arguments: list[tuple[str, str]] = field(default_factory=list)


class BratReader(Reader):
    """A brat annotation file with its text. Either may be named."""

    suffixes = (".ann",)

    def recognises(self, file: InputFile) -> bool:
        """Take a text that has annotations beside it."""
        return file.suffix == ".txt" and _partner(file, ".ann") is not None

    def accompanies(self, file: InputFile) -> bool:
        """Pass over brat's configuration, and annotations that will be read with their text."""
        is_configuration = file.suffix == ".conf" and file.name.endswith(CONFIGURATION)
        return is_configuration or file.name.endswith(COMPANION) or self.main_file(file) is not None

    def main_file(self, file: InputFile) -> str | None:
        """Name the text that annotations belong to."""
        text = _partner(file, ".txt") if file.suffix == ".ann" else None
        return text.name if text else None

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield the one document, given its text file."""
        lines = _partner(file, ".ann") if file.suffix == ".txt" else None
        if lines is None:
            raise StandoffError("brat needs a .txt file and an .ann file of one name, side by side")
        text, has_mark = file.text(), file.data().startswith(BOM_UTF8)
        metadata = _metadata(file)
        try:
            yield _document(text, lines, metadata, has_mark)
        except StandoffError as error:
            raise StandoffError(f"{lines.name}: {error}") from None


def _partner(file: InputFile, suffix: str) -> InputFile | None:
    return file.beside(PurePosixPath(file.name).stem + suffix)


def _metadata(file: InputFile) -> dict[str, Any]:
    if (companion := _partner(file, COMPANION)) is None:
        return {}
    try:
        metadata = parse_json(decode(companion.data()))
        if not isinstance(metadata, dict):
            raise StandoffError("it is not a JSON object")
    except StandoffError as error:
        raise StandoffError(f"{companion.name}: {error}") from None
    return metadata


def _document(text: str, lines: InputFile, metadata: dict[str, Any], has_mark: bool) -> Document:
    """Count offsets in the first way by which every span covers the words that it quotes.

    They count a byte-order mark if it was there when brat showed the text.
    """
    errors = []
    for shown in (text, "\ufeff" + text) if has_mark else (text,):
        for counting in countings(shown):
            try:
                layers = _layers(_entries(shown, lines, counting))
                return built_with_origin(shown, layers, dict(metadata))
            except StandoffError as error:
                errors.append(error)
    raise errors[0]


def _entries(text: str, lines: InputFile, counting: Counting) -> dict[str, _Entry]:
    """Read the annotations by id, and then the attributes and notes that are about them."""
    entries: dict[str, _Entry] = {}
    sizes = defaultdict[str, int](int)
    numbered = [(n, line) for n, line in enumerate(lines.lines(), 1) if not line.isspace()]
    for number, line in sorted(numbered, key=lambda pair: pair[1][0] not in SETS):
        id, body, quoted = [*line.rstrip("\r\n").split("\t", 2), "", ""][:3]
        try:
            if line[0] not in SETS:
                _add_remark(entries, line[0], body.strip(), quoted)
                continue
            if id in entries:
                raise StandoffError(f"{id} is defined twice")
            type, entry = _entry(id, body.strip(), quoted, text, counting)
        except StandoffError as error:
            raise StandoffError(f"line {number}: {error}") from None
        layer = f"{SETS[id[0]]}/{type}"
        entry.ref, sizes[layer] = Ref(layer, sizes[layer]), sizes[layer] + 1
        entries[f"*{number}" if id == "*" else id] = entry
    return entries


def _entry(id: str, body: str, quoted: str, text: str, counting: Counting) -> tuple[str, _Entry]:
    entry = _Entry(Ref("", 0), features={BRAT_ID: id})
    if id[0] == "T" and (found := SPAN.fullmatch(body)):
        pieces = [counting(list(map(int, piece.split()))) for piece in found[2].split(";")]
        covered = " ".join(text[start:end] for start, end in pieces) if quoted else ""
        if "".join(covered.split()) != "".join(quoted.split()):
            raise StandoffError(
                f'{id} should cover "{quoted[:40]}" but covers "{" ".join(covered[:40].split())}".'
                " The text has changed since it was annotated."
            )
        entry.span = min(start for start, _ in pieces), max(end for _, end in pieces)
        entry.features[FRAGMENTS] = pieces if len(pieces) > 1 else None
        return found[1], entry
    type, *arguments = body.split() or [""]
    if id[0] == "E":
        type, _, trigger = type.rpartition(":")
        arguments.insert(0, f"{TRIGGER}:{trigger}")
    elif id[0] == "*":
        arguments = [f"{MEMBERS}:{member}" for member in arguments]
    if id[0] == "T" or not (type and arguments and all(":" in each for each in arguments)):
        raise StandoffError("it is not a brat annotation. A tab must follow the id.")
    entry.arguments = [(role, id) for role, _, id in (each.rpartition(":") for each in arguments)]
    return type, entry


def _add_remark(entries: dict[str, _Entry], kind: str, body: str, quoted: str) -> None:
    """Make an attribute, note or normalization a feature of what it is about."""
    found = REMARK.fullmatch(body)
    if kind not in "AMN#" or not found:
        raise StandoffError("it is not a brat annotation. A tab must follow the id.")
    name, target, value = found.groups()
    if target not in entries:
        raise StandoffError(f"{target} is not defined")
    features = entries[target].features
    if kind == "N":
        features.setdefault(NORMALIZATIONS, []).append({"type": name, "id": value, "text": quoted})
    elif kind == "#":
        _add(features, NOTE if name == NOTE_TYPE else f"{NOTE}:{name}", quoted)
    else:
        _add(features, name, value or True)


def _add(features: dict[str, Any], name: str, value: Any) -> None:
    """Set a feature. One that is given more than once becomes a list."""
    if name not in features:
        features[name] = value
    elif isinstance(features[name], list):
        features[name].append(value)
    else:
        features[name] = [features[name], value]


def _layers(entries: dict[str, _Entry]) -> dict[str, Rows]:
    """Resolve ids. An event covers its trigger, and a relation reaches over its arguments."""
    for kind in "ER*":
        for id, entry in entries.items():
            if id[0] != kind:
                continue
            for role, target in entry.arguments:
                if target not in entries:
                    raise StandoffError(f"{id} refers to {target}, which is not defined")
                _add(entry.features, role, entries[target].ref)
            covered = entry.arguments[:1] if kind == "E" else entry.arguments
            edges = [edge for _, target in covered for edge in entries[target].span or ()] or [0]
            entry.span = min(edges), max(edges)
    layers: defaultdict[str, Rows] = defaultdict(Rows)
    for entry in entries.values():
        layers[entry.ref.layer].add(*entry.span or (0, 0), entry.features)
    # An empty file says that the text was annotated and holds nothing, so it too gets its set.
    return layers or {f"{UNNAMED}/{ENTITY}": Rows()}
