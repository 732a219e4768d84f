"""Document frequencies counted in a collection, and the file that keeps them."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from pydantic import BaseModel, PositiveInt, ValidationError

from standoff import Document, StandoffError
from standoff_text import document_frequencies, idf, terms, terms_in


class IdfTable(BaseModel, defer_build=True):
    """How many documents there are, and how many of them hold each term."""

    documents: int
    frequencies: dict[str, PositiveInt]

    @classmethod
    def count(cls, documents: Iterable[Iterable[str | None]]) -> "IdfTable":
        """Count the terms of some documents."""
        size, frequencies = document_frequencies(documents)
        return cls.model_construct(documents=size, frequencies=dict(sorted(frequencies.items())))

    def idfs(self, terms: Iterable[str]) -> list[float]:
        """Give inverse document frequencies, smoothed so that none is 0 or infinite."""
        return [idf(self.documents, self.frequencies.get(term, 0)) for term in terms]


def read_table(path: Path) -> IdfTable:
    """Read a table that `standoff idf` wrote, once for each state of its file."""
    try:
        return _parsed(path, path.stat().st_mtime_ns)
    except OSError as error:
        raise StandoffError(f"{path}: {error.strerror}. Make it with `standoff idf`.") from None
    except UnicodeError:
        raise StandoffError(f"{path}: it is not UTF-8, as `standoff idf` writes it.") from None
    except ValidationError:
        raise StandoffError(f"{path}: it is no IDF table. Make one with `standoff idf`.") from None


def write_table(documents: Iterable[Document], path: Path) -> IdfTable:
    """Count the terms of documents into a file. It replaces no file but an earlier table."""
    if path.is_file() and path.stat().st_size:
        try:
            read_table(path)
        except StandoffError:
            raise StandoffError(f"{path} holds something else. Name a new file.") from None
    table = IdfTable.count(map(_document_terms, documents))
    if not table.documents:
        raise StandoffError("There are no documents to count. Store some with `standoff run`.")
    try:
        path.write_text(table.model_dump_json(indent=0), encoding="utf-8")
    except OSError as error:
        raise StandoffError(f"{path}: {error.strerror}") from None
    return table


def _document_terms(doc: Document) -> Iterable[str | None]:
    """Find the terms of a document, in its tokens if it has any."""
    if "Token" in doc:
        return terms(set(doc["Token"].texts()), doc.language)
    return terms_in(doc.text, doc.language)


@lru_cache(maxsize=4)
def _parsed(path: Path, _modified: int) -> IdfTable:
    return IdfTable.model_validate_json(path.read_text(encoding="utf-8-sig"))
