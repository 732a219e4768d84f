"""The spaCy documents that the `spacy` step starts from, with any stored annotations in them."""

from collections.abc import Collection, Iterator
from typing import Any

from spacy.tokens import Doc
from spacy.util import filter_spans

from standoff import Document
from standoff_nlp.chunks import windows

TOKEN_LISTS = {"lemma": "lemmas", "pos": "pos", "tag": "tags", "morph": "morphs", "dep": "deps"}
"""The argument of spaCy's `Doc` for each feature of `Token`."""


def pieces(doc: Document, size: int, given: Collection[str]) -> Iterator[tuple[int, int]]:
    """Cut a text into spans of about `size` characters, between sentences if those are given."""
    starts = doc["Sentence"].starts if "Sentence" in given and "Sentence" in doc else None
    start = 0
    for _, end in windows(doc.text, size):
        if (
            starts is not None
            and end < len(doc.text)
            and (row := starts.searchsorted(end, "right"))
        ):
            end = int(starts[row - 1]) if starts[row - 1] > start else end
        yield start, end
        start = end


def spacy_doc(
    nlp: Any, doc: Document, start: int, end: int, given: Collection[str], features: Collection[str]
) -> Any:
    """Make a spaCy document of a piece of text, with the `given` layers and token `features`."""
    if "Token" in given:
        made = _from_tokens(nlp, doc, start, end, features)
    else:
        made = nlp.make_doc(doc.text[start:end])
    if "Sentence" in given and "Sentence" in doc:
        made = _with_sentences(made, {offset - start for offset in doc["Sentence"].starts.tolist()})
    if "Entity" in given and "Entity" in doc:
        made.ents = filter_spans(entity_spans(made, doc, start).values())
    return made


def entity_spans(made: Any, doc: Document, origin: int) -> dict[int, Any]:
    """Give each stored entity that starts in a piece, by its row, as a span of whole tokens."""
    entities, spans = doc["Entity"], {}
    size = made[-1].idx + len(made[-1]) if len(made) else 0
    for row in range(*entities.starts.searchsorted([origin, origin + size]).tolist()):
        entity = entities[row]
        start, end = entity.start - origin, min(entity.end - origin, size)
        label = str(entity["label"] or "ENTITY")
        if start < end and (span := made.char_span(start, end, label, alignment_mode="expand")):
            spans[row] = span
    return spans


def _from_tokens(nlp: Any, doc: Document, start: int, end: int, features: Collection[str]) -> Any:
    """Keep the text exact, as spaCy does, by a further token for what lies between two tokens."""
    tokens = doc["Token"]
    rows, words, spaces = _words(doc, start, end)
    lists: dict[str, Any] = {}
    for feature in features:
        if feature in TOKEN_LISTS and not tokens.lacks(feature):
            values, filler = tokens.column(feature), "dep" if feature == "dep" else ""
            lists[TOKEN_LISTS[feature]] = [(row >= 0 and values[row]) or filler for row in rows]
    if "deps" in lists and "head" in features and not tokens.lacks("head"):
        heads, places = tokens.links("head").tolist(), {row: n for n, row in enumerate(rows)}
        places.pop(-1, None)  # so that a token with no head, or none in this piece, is a root
        lists["heads"] = [  # a gap hangs from the token before it
            max(place - 1, 0) if row < 0 else places.get(heads[row], place)
            for place, row in enumerate(rows)
        ]
    else:
        lists.pop("deps", None)
    made = Doc(nlp.vocab, words, spaces, **lists)
    if "norm" in features and not tokens.lacks("norm"):
        norms = tokens.column("norm")
        for token, row in zip(made, rows, strict=True):
            if row >= 0 and norms[row]:
                token.norm_ = norms[row]
    return made


def _words(doc: Document, start: int, end: int) -> tuple[list[int], list[str], list[bool]]:
    """Give each token's row (-1 for a gap), its text, and whether one space follows it."""
    tokens, text = doc["Token"], doc.text
    first, last = tokens.starts.searchsorted([start, end]).tolist()
    stored = zip(tokens.starts[first:last].tolist(), tokens.ends[first:last].tolist(), strict=True)
    rows, words, spaces, done = [], [], [], start
    for row, (low, high) in enumerate([*stored, (end, end)], first):
        if low > done:
            rows.append(-1)
            words.append(text[done:low])
            spaces.append(False)
            done = low
        if low == done and low < (high := min(high, end)):
            rows.append(row)
            words.append(text[low:high])
            spaces.append(text.startswith(" ", high, end))
            done = high + spaces[-1]
    return rows, words, spaces


def _with_sentences(made: Any, starts: Collection[int]) -> Any:
    """Mark sentences. spaCy derives them from a parse, so one that disagrees is left out."""
    opens = [token.i == 0 or token.idx in starts for token in made]
    if made.has_annotation("DEP"):
        words = [token for token in made if not token.is_space][1:]
        if all(bool(token.is_sent_start) == opens[token.i] for token in words):
            return made
        for token in made:
            token.dep, token.head = 0, token
    for token, is_start in zip(made, opens, strict=True):
        token.is_sent_start = is_start
    return made
