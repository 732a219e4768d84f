"""Word lists: one entry a line, a table, or the lists that a GATE `lists.def` names."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from standoff import StandoffError
from standoff.io import decode
from standoff_rules.gazetteer.tables import table_rows

LOOKUP = "Lookup"
MAX_ENTRY = 1000
GATE_FEATURES = ("majorType", "minorType", "language")
OTHER_FORMATS = (".json", ".jsonl", ".yaml", ".yml", ".xml", ".xlsx", ".xls", ".ods", ".docx")
"""Read line by line, these would give entries that never match."""

COLON_FEATURE = re.compile(r":\s*\w+\s*=")
OTHER_FEATURE = re.compile(r"[^=?]+?([&;|,]) *\w+=")
"""A feature after a separator that was not expected: `Oslo&country=NO`, but not a URL's query."""

log = logging.getLogger("standoff.gazetteer")


@dataclass(slots=True)
class Entry:
    """A phrase to find, and the layer and features of its annotations."""

    text: str = field(compare=False)
    """Not compared, so that `Oslo` and `OSLO` make one annotation when case is ignored."""
    layer: str
    features: dict[str, str]


@dataclass(frozen=True, slots=True)
class WordList:
    """A file of entries, with the features and the layer that all of them get."""

    path: Path
    features: dict[str, str]
    layer: str = LOOKUP
    from_gate: bool = False

    def entries(self, separator: str | None, column: str) -> Iterator[Entry]:
        """Read the file. `separator` applies to a plain list and `column` to a table."""
        if self.path.suffix.lower() in OTHER_FORMATS:
            raise StandoffError(
                f"{self.path}: a gazetteer cannot read this format. Save the list as text with an "
                "entry on each line, or as CSV."
            )
        if self.path.suffix.lower() in (".csv", ".tsv"):
            rows = table_rows(self.path, _text(self.path), column)
        else:
            rows = self._lines(separator)
        number = 0
        for number, text, own in rows:
            if len(text) > MAX_ENTRY:
                raise self._error(number, f"an entry may have at most {MAX_ENTRY} characters")
            if not text:
                raise self._error(number, "there are features but no entry")
            yield Entry(text, self.layer, self.features | own if own else self.features)
        if not (number or self.from_gate):
            log.warning("%s: the list has no entries", self.path)

    def _lines(self, chosen: str | None) -> Iterator[tuple[int, str, dict[str, str]]]:
        """Yield the number, the entry and the features of each line of a plain list."""
        lines = _numbered_lines(self.path)
        separator = chosen or self._separator("\n".join(lines.values()))
        for number, line in lines.items():
            text, *pairs = line.split(separator)
            if "=" in text and not chosen and (other := OTHER_FEATURE.match(text)):
                raise self._error(
                    number,
                    f"{other[1]!r} seems to stand before a feature. Set `separator` to it or, if "
                    'it belongs to the entry, to "\\t".',
                )
            features = {}
            for pair in filter(str.strip, pairs):
                name, equals, value = pair.partition("=")
                if not (equals and name.strip()):
                    raise self._error(
                        number,
                        f'the feature "{pair}" is not written as name=value. If {separator!r} '
                        "belongs to the entry, set `separator` to another character. If this is "
                        "a table with headings, give its name the suffix .tsv or .csv.",
                    )
                features[name.strip()] = value.strip()
            yield number, text.strip(), features

    def _separator(self, text: str) -> str:
        """Choose between GATE's colon and gatenlp's tab as what stands before each feature."""
        colons = self.from_gate or COLON_FEATURE.search(text)
        return ":" if colons and "\t" not in text else "\t"

    def _error(self, line: int, cause: str) -> StandoffError:
        return StandoffError(f"{self.path}:{line}: {cause}")


def word_lists(path: Path) -> Iterator[WordList]:
    """Yield the lists that a `.def` file names, or else the file itself."""
    if path.suffix.lower() != ".def":
        yield WordList(path, {"list": path.stem})
        return
    lines = {n: line for n, line in _numbered_lines(path).items() if not line.startswith("#")}
    if not lines:
        raise StandoffError(f"{path}: it names no list")
    for number, line in lines.items():
        name, *values, layer = [part.strip() for part in f"{line}::::".split(":")[:5]]
        listed = path.parent / name.replace("\\", "/")
        if not listed.is_file():
            raise StandoffError(f'{path}:{number}: there is no list "{name}" beside this file')
        features = {key: value for key, value in zip(GATE_FEATURES, values, strict=True) if value}
        yield WordList(listed, features, layer or LOOKUP, from_gate=True)


def _numbered_lines(path: Path) -> dict[int, str]:
    lines = map(str.strip, io.StringIO(_text(path), newline=None))
    return {number: line for number, line in enumerate(lines, 1) if line}


def _text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except OSError as error:
        raise StandoffError(f"{path}: {error.strerror}") from None
    except StandoffError:
        raise StandoffError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from None
