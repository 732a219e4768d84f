"""What every summariser leaves out: tables, notes, earlier mail, and bits of quotations."""

from collections.abc import Sequence

import numpy as np

from standoff import Layer
from standoff_text import is_word, quotations

SET_APART = {
    "Layout/Cell": "table",
    "Layout/Note": "note",
    "Layout/Code": "code",
    "Layout/BlockQuote": "block quote",
    "Layout/QuotedMail": "quoted mail",
}
"""The layers that mark text apart from a document's own prose, each with the reason to report.

Such text is summarised only if the cluster has no other.
"""

SET_APART_READS = tuple(f"{name}?" for name in SET_APART)

ONLY_QUOTATIONS = "There is only quoted speech, and no sentence of it names its speaker."
"""The notice for a summary that is empty for that reason."""


def set_apart(sentences: Layer) -> list[str | None]:
    """Give each sentence the reason from `SET_APART` for which it is left out, or None."""
    doc, reasons = sentences.owner, np.full(len(sentences), None)
    for name, reason in SET_APART.items():
        if name in doc and len(marked := doc[name]):
            reached = np.append(0, np.maximum.accumulate(marked.ends))
            reasons[reached[marked.starts.searchsorted(sentences.ends)] > sentences.starts] = reason
    return list(reasons)


def quoted_spans(text: str) -> np.ndarray:
    """Give a row with the start and end of each quotation. Marks round a whole text make none."""
    spans = list(quotations(text))
    if len(spans) == 1 and not is_word(text[: max(spans[0][0], 0)] + text[spans[0][1] :]):
        start, end = spans[0]
        spans = spans if start < 0 or end > len(text) else []
    return np.array(spans, int).reshape(-1, 2)


def is_quoted(offsets: np.ndarray | Sequence[float], quotes: np.ndarray) -> np.ndarray:
    """Tell which offsets lie strictly inside one of the `quoted_spans`."""
    opened = np.searchsorted(quotes[:, 0], offsets, side="left")
    return np.asarray(opened > np.searchsorted(quotes[:, 1], offsets, side="right"))


def lacks_speaker(text: str, spans: np.ndarray, quotes: np.ndarray) -> list[bool]:
    """Tell which spans cannot show whose words they are.

    Those are the spans that start or end inside a quotation, and those with no word outside one.
    """
    lacking = [any(ends) for ends in is_quoted(spans, quotes).tolist()]
    firsts = np.searchsorted(quotes[:, 0], spans[:, 0])
    lasts = np.searchsorted(quotes[:, 1], spans[:, 1], side="right")
    for row in np.flatnonzero(firsts < lasts).tolist():
        edges = [spans[row, 0], *quotes[firsts[row] : lasts[row]].ravel(), spans[row, 1]]
        outside = (text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        lacking[row] |= not any(map(is_word, outside))
    return lacking
