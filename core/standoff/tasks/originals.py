"""Finding the stored document that an annotated file is about."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from itertools import zip_longest

import numpy as np

from standoff.errors import StandoffError
from standoff.io.origin import ExportedDocument
from standoff.io.snapshot import NOT_IN_XML
from standoff.model.columns import Plain
from standoff.model.document import Document
from standoff.model.spans import Spans
from standoff.store.protocol import DocumentInfo, Store

TOKENS = "Source/Token"


class Originals:
    """Finds a file's stored document by its origin, or else its id, or else its text.

    Two files for one document are refused.
    """

    def __init__(self, store: Store) -> None:
        self._store = store
        self._taken: dict[int, str] = {}

    def find(self, read: Document) -> tuple[int, Document, Document]:
        """Return the stored document's number, that document, and the file's on its offsets."""
        numbers = self._candidates(read)
        if len(numbers) > 1:
            raise StandoffError(f"{len(numbers)} stored documents have its text, so none is chosen")
        if numbers[0] in self._taken:
            raise StandoffError(f"{self._taken[numbers[0]]} has this document too. Give one.")
        self._taken[numbers[0]] = read.source
        stored = self._store.document(numbers[0])
        return numbers[0], stored, _laid_over(read, stored) if _is_only_tokens(read) else read

    def _candidates(self, read: Document) -> list[int]:
        place = read.origin if isinstance(read, ExportedDocument) else read
        named, text = self._by_id.get(place.id, []), _comparable(read.text)
        exact = [info for info in named if info.source == place.source]
        same = [info for info in exact or named if self._text(info) == text]
        if not (same or exact):
            same = [info for info in self._with_letters(text) if self._text(info) == text]
        if not same and _is_only_tokens(read):
            same = [
                i for i in self._with_letters(text) if _letters(self._text(i)) == _letters(text)
            ]
        if same:
            return [info.number for info in same]
        if not named:
            raise StandoffError("no stored document has its id or its text")
        pairs = zip_longest(text, self._text((exact or named)[0]))
        at = next(offset for offset, (one, other) in enumerate(pairs) if one != other)
        raise StandoffError(
            f"its text differs from that of the stored document, first at character {at:,}, "
            "so its offsets cannot be trusted. Export it again."
        )

    @cached_property
    def _by_id(self) -> dict[str, list[DocumentInfo]]:
        index = defaultdict[str, list[DocumentInfo]](list)
        for info in self._store.list_documents():
            index[info.id].append(info)
        return index

    @cached_property
    def _by_letters(self) -> dict[int, list[DocumentInfo]]:
        """List the stored documents by a hash of their text without its white space."""
        infos = {(info.source, id): info for id, some in self._by_id.items() for info in some}
        index = defaultdict[int, list[DocumentInfo]](list)
        for doc in self._store.documents(layers=[]):
            if info := infos.get((doc.source, doc.id)):
                index[hash(_letters(_comparable(doc.text)))].append(info)
        return index

    def _with_letters(self, text: str) -> list[DocumentInfo]:
        return self._by_letters.get(hash(_letters(text)), [])

    def _text(self, info: DocumentInfo) -> str:
        return _comparable(self._store.document(info.number, []).text)


def _comparable(text: str) -> str:
    """Blank out control characters, as an export to XML does."""
    return NOT_IN_XML.sub(" ", text)


def _letters(text: str) -> str:
    return "".join(text.split())


def _is_only_tokens(read: Document) -> bool:
    """Tell whether a reader may have made the text by putting spaces between tokens."""
    if isinstance(read, ExportedDocument) or TOKENS not in read.layers:
        return False
    is_plain = (not one.discontinuous and all(one.texts()) for one in read.layers.values())
    letters = _letters("".join(read[TOKENS].texts()))
    return all(is_plain) and letters == _letters(read.text) != ""


def _laid_over(read: Document, stored: Document) -> Document:
    """Move a file's annotations onto a text that differs from its own at most in white space."""
    text, tokens = stored.text, stored.layers.get("Token")
    has_capital_root = tokens and not tokens.lacks("dep") and "ROOT" in tokens.column("dep")
    own, other = (
        np.flatnonzero([not character.isspace() for character in _comparable(each)])
        for each in (read.text, text)
    )
    moved = Document(text, id=read.id, source=read.source)
    for part in read.parts():
        if part.spans is None:
            continue
        firsts = np.minimum(np.searchsorted(own, part.spans.starts), len(own) - 1)
        lasts = np.maximum(np.searchsorted(own, part.spans.ends) - 1, firsts)
        columns = dict(part.columns)
        if has_capital_root and "dep" in columns:  # CoNLL-U has to spell it in lower case
            columns["dep"] = Plain(["ROOT" if v == "root" else v for v in columns["dep"].values])
        moved.attach([replace(part, spans=Spans(other[firsts], other[lasts] + 1), columns=columns)])
    return moved
