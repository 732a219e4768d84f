"""Reading a token and its tags on each line: BIO, IOB, BIOES, BILOU and CoNLL-2003."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from standoff import Document, Failure, InputFile, Reader, StandoffError
from standoff.io import DocumentBuilder, Rows
from standoff_formats.annotations.conllu.fields import NEW_DOCUMENT
from standoff_formats.annotations.sets import layer_name

TAG = re.compile(r"O|[BIESLUM](?:[-_](\S.*))?")
NAMED_TAG = re.compile(r"[BIESLUM][-_][^\W\d]")
ANY_TAG = re.compile(r"[ \t](?:O\s|[BIESLUM][-_])")
DOCUMENT_START = "-DOCSTART-"
NO_VALUE = ("_", "-", "-X-")
UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
"""Two characters of Chinese or Japanese, which take no space between them."""

LEAST_UNTAGGED = 20
"""The lines that must all end in `O` before that alone marks a file as tagged."""

STRAY_SHARE = 0.1
"""The share of lines that may be bad in a file that is still known as tagged, and so refused."""


@dataclass(frozen=True)
class Columns:
    """What the columns of a file hold, as its first lines show."""

    tabs: bool
    count: int
    word: int
    """The column of the token."""

    tags: dict[int, str]
    """The layer for each column of tags."""

    has_header: bool

    def cells(self, line: str) -> list[str] | None:
        """Split a line. None if it is no token with its tags."""
        cells = _split(line, self.tabs)
        if len(cells) != self.count:  # a file that was edited by hand may mix tabs and spaces
            cells = _split(line, False)
        fits = len(cells) == self.count and all(TAG.fullmatch(cells[n]) for n in self.tags)
        return cells if fits else None


class BioReader(Reader):
    """A token and its tags on each line, and a blank line after each sentence."""

    suffixes = (".conll", ".bio", ".iob", ".iob2", ".bioes", ".bilou", ".bmes")

    def recognises(self, file: InputFile) -> bool:
        """Know it by a column that holds nothing but tags."""
        return file.suffix != ".conllu" and _columns(file.head) is not None

    def read(self, file: InputFile) -> Iterator[Document | Failure]:
        """Yield a document for each `-DOCSTART-` or `# newdoc`, or else one for the file."""
        columns = _columns(file.head, certain=True)
        if columns is None:
            raise StandoffError("each line needs a token and then a tag, such as B-PER or O")
        for number, (draft, has_start) in enumerate(_drafts(file, columns), 1):
            id = draft.id or (f"{file.name}:{number}" if has_start else "")
            if draft.fault:
                yield Failure(file.source, draft.fault, id or None)
            else:
                yield _document(draft.sentences, columns, id)


@dataclass
class _Draft:
    """The lines of one document, by sentence."""

    id: str = ""
    sentences: list[list[list[str]]] = field(default_factory=lambda: [[]])
    fault: str = ""


def _split(line: str, tabs: bool) -> list[str]:
    """Only tabs and spaces separate columns: a token may be a no-break space."""
    if tabs:
        return [cell.strip(" ") for cell in line.rstrip(" \t\r\n").split("\t")]
    return list(filter(None, line.rstrip("\r\n").replace("\t", " ").split(" ")))


@lru_cache(maxsize=1)  # each name of the format asks about the same file
def _columns(head: str, certain: bool = False) -> Columns | None:
    """Work out the columns from the start of a file, or return None if it holds no tags.

    Unless the file is `certain` to be of this format, the evidence must be strong, since lines of
    prose can end in "I" or "O" too.
    """
    if not certain and not ANY_TAG.search(head):
        return None
    lines = [line for line in re.split("[\r\n]", head) if line.strip()]
    lines = lines[:-1] if len(lines) > LEAST_UNTAGGED else lines  # the last may be cut short
    certain = certain or head.startswith(DOCUMENT_START)
    lines = [line for line in lines if not line.startswith(("#", DOCUMENT_START))]
    tabs = sum("\t" in line.strip() for line in lines) * 2 > len(lines)
    rows = [_split(line, tabs) for line in lines]
    if not rows:
        return Columns(False, 2, 0, {1: "Entity"}, False) if certain and not head.strip() else None
    counts = list(map(len, rows))
    count = max(set(counts), key=counts.count)
    has_header = len(rows) > 1 and not any(TAG.fullmatch(cell.upper()) for cell in rows[0][1:])
    rows = rows[has_header:]
    whole = [row for row in rows if len(row) == count]
    needed = len(rows) * (0.5 if certain else 1 - STRAY_SHARE)
    word = int(count > 2 and all(row[0].isdecimal() for row in whole))
    tagged = [
        place
        for place in range(word + 1, count)
        if sum(bool(TAG.fullmatch(row[place])) for row in whole) >= needed
    ]
    tags = [row[place] for place in tagged for row in whole]
    named = any(map(NAMED_TAG.match, tags)) and len(whole) > 1
    is_token = sum(" " not in row[word] for row in whole) * 2 > len(rows)
    plain = len(whole) >= LEAST_UNTAGGED and tags.count("O") * 2 > len(tags)
    if not tagged or not (certain or (is_token and (named or plain))):
        return None
    if count == 4 and tagged == [2, 3] and not word:  # CoNLL-2003: word, POS, chunk, entity
        return Columns(tabs, count, word, {2: "Chunk", 3: "Entity"}, has_header)
    layers = {place: f"Entity{n if n > 1 else ''}" for n, place in enumerate(tagged, 1)}
    return Columns(tabs, count, word, layers, has_header and counts[0] == count)


def _drafts(file: InputFile, columns: Columns) -> Iterator[tuple[_Draft, bool]]:
    """Yield each document's lines, and whether the file marks where documents start."""
    draft, marked, header = _Draft(), False, columns.has_header
    for number, line in enumerate(file.lines(), 1):
        starts = line.startswith(DOCUMENT_START)
        if not starts and (cells := columns.cells(line)):
            draft.sentences[-1].append(cells)
        elif line.isspace():
            draft.sentences += [[]] if draft.sentences[-1] else []
        elif (new := NEW_DOCUMENT.match(line)) or starts:
            if draft.sentences[0] or draft.fault:
                yield draft, True
                draft = _Draft()
            draft.id, marked = ((new and new[1]) or draft.id).strip(), True
        elif line.startswith("#") and not _lacks_tag(line, columns):
            continue
        elif header and not draft.sentences[0]:
            file.notice(f'line {number}, "{line.strip()[:40]}", is taken for a header')
            header = False
        elif not draft.fault:
            draft.fault = (
                f'line {number}: "{" ".join(line.split())[:40]}" should have {columns.count}'
                " columns, with a tag such as B-PER or O"
            )
    if draft.sentences[0] or draft.fault or not marked:
        yield draft, marked


def _lacks_tag(line: str, columns: Columns) -> bool:
    """Tell a hashtag with a bad tag from a comment, which has a space after its #."""
    return not line[1:2].isspace() and len(_split(line, columns.tabs)) == columns.count


def _document(sentences: Sequence[list[list[str]]], columns: Columns, id: str) -> Document:
    """Join tokens with spaces and sentences with line ends, since the file has no spacing."""
    builder, pieces, length = DocumentBuilder(), list[str](), 0
    tokens, spans = (builder.layer(layer_name("", type)) for type in ("Token", "Sentence"))
    layers = {place: builder.layer(layer_name("", type)) for place, type in columns.tags.items()}
    for rows in filter(None, sentences):
        first = len(tokens)
        for row in rows:
            word = row[columns.word] or " "
            if len(tokens.starts) == first:
                gap = "\n" if first else ""
            else:
                gap = "" if word[0] > "\u2fff" and UNSPACED.match(pieces[-1][-1] + word) else " "
            pieces += gap, word
            tokens.starts.append(length + len(gap))
            tokens.ends.append(length := length + len(gap) + len(word))
        spans.add(tokens.starts[first], length, {})
        for place, layer in layers.items():
            _add_spans(layer, [row[place] for row in rows], tokens, first)
    others = [n for n in range(columns.word + 1, columns.count) if n not in columns.tags]
    for place in others:
        cells = [row[place] for rows in sentences for row in rows]
        name = "tag" if place == columns.word + 1 else f"column{place + 1}"
        tokens.columns[name] = [None if cell in NO_VALUE else cell for cell in cells]
    return builder.build("".join(pieces), id=id)


def _add_spans(layer: Rows, tags: list[str], tokens: Rows, first: int) -> None:
    """Decode any scheme. As in CoNLL's scorer, an `I-` that continues nothing starts a span."""
    open_label: str | None = None
    for row, tag in enumerate(tags, first):
        kind, label = tag[0], tag[2:]
        if kind in "IMEL" and label == open_label:
            layer.ends[-1] = tokens.ends[row]
        elif kind != "O":
            layer.add(tokens.starts[row], tokens.ends[row], {"label": label or None})
        open_label = label if kind in "BIM" else None
