"""A long text is stored in pieces, so that a view can quickly cut an annotation's words from it.

SQLite's `substr` finds a character by counting from the start of the value.
"""

from typing import Any

PIECE = 16_384
"""The characters in a piece. It is part of the format, since the views have it built in."""


def piece_rows(document: int, text: str) -> list[dict[str, Any]]:
    """Cut up a text, unless it is short enough to stay in its document's row."""
    starts = range(0, len(text), PIECE) if len(text) > PIECE else ()
    return [{"document_id": document, "start": at, "text": text[at : at + PIECE]} for at in starts]


def covered_sql(document: str, start: str, length: str) -> str:
    """Write an SQL expression for a stretch of a document's text. The arguments are SQL too."""
    short = f"SELECT substr(text, {start} + 1, {length}) FROM _documents WHERE id = {document}"
    skipped = f"max({start} - t.start, 0)"
    cut = (
        f"SELECT substr(t.text, {skipped} + 1, {start} + {length} - t.start - {skipped}) AS cut"
        f" FROM _pieces t WHERE t.document_id = {document}"
        f" AND t.start BETWEEN {start} - {PIECE} AND {start} + {length} ORDER BY t.start"
    )
    return f"coalesce(({short}), (SELECT group_concat(cut, '') FROM ({cut})))"
