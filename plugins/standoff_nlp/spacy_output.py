"""What the `spacy` step keeps of the documents that spaCy gives back, and what it drops."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup, Token
from spacy.tokens.underscore import Underscore

from standoff import Document, SetupError, StandoffError, suggest
from standoff_nlp.spacy_input import entity_spans

CLASSES: dict[str, Any] = {
    "Token": Token,
    "Sentence": Span,
    "Entity": Span,
    "Span": Span,
    "Doc": Doc,
}
"""The spaCy class whose attributes and extensions each layer can keep."""

ANNOTATIONS = ("lemma", "pos", "tag", "morph", "dep")
"""The attributes of tokens that components set."""


def check_names(kept: Mapping[str, Sequence[str]]) -> None:
    """Refuse a feature that is neither an attribute of its spaCy class nor an extension of it."""
    for layer, features in kept.items():
        kind = CLASSES[layer]
        known = [*getattr(Underscore, f"{kind.__name__.lower()}_extensions"), *dir(kind)]
        for name in features:
            if name not in known:
                raise SetupError(
                    f"`keep` names {layer}.{name}, but spaCy's {kind.__name__} has no such"
                    f" attribute or extension.{suggest(name, known)}"
                )


class Output:
    """Writes the results of one document's pieces to it. Call `add` for each, and then `finish`."""

    def __init__(
        self, doc: Document, given: Collection[str], kept: Mapping[str, Sequence[str]]
    ) -> None:
        self._doc, self._given, self._kept = doc, given, kept
        self._categories: dict[str, float] = defaultdict(float)
        self._features: dict[tuple[str, str], dict[int, Any]] = defaultdict(dict)
        """The value in each row, for the features that are added to given layers."""

    def add(self, result: Any, start: int, end: int) -> None:
        """Take in what spaCy made of the text between two offsets."""
        if result.text != self._doc.text[start:end]:
            raise StandoffError("the spaCy pipeline changed the text, so offsets cannot be kept")
        if "Token" in self._kept:
            self._add_tokens(result, start)
        if "Sentence" in self._kept:
            self._add_sentences(result, start)
        self._add_entities(result, start)
        for name, group in result.spans.items():
            self._add_group(name, group, start, group.attrs.get("scores", ()))
        self._add_document_values(result, start)
        share = (end - start) / len(self._doc.text) if self._doc.text else 1
        for label, score in result.cats.items():
            self._categories[label] += score * share

    def finish(self) -> None:
        """Write what depends on all the pieces."""
        for label, score in self._categories.items():
            self._doc.add_record("Category", label=label, score=score)
        for (name, feature), values in self._features.items():
            layer = self._doc[name]
            if (name, feature) == ("Token", "head"):
                layer.set_links(feature, layer, [values.get(row, -1) for row in range(len(layer))])
            else:
                layer.set_column(feature, map(values.get, range(len(layer))))

    def _add_tokens(self, result: Any, origin: int) -> None:
        if "Token" in self._given:
            rows = self._rows("Token", [token.idx for token in result], origin, len(result.text))
        else:
            layer, words = self._doc.layer("Token"), [t for t in result if not t.is_space]
            rows = {len(layer) + number: token.i for number, token in enumerate(words)}
            for token in words:
                layer.add(origin + token.idx, origin + token.idx + len(token))
        row_of = {place: row for row, place in reversed(rows.items())}
        for feature in self._kept["Token"]:
            for row, place in rows.items():
                token = result[place]
                is_link = feature == "head"
                value = row_of.get(token.head.i, -1) if is_link else _value(token, feature)
                self._features["Token", feature][row] = value

    def _add_sentences(self, result: Any, origin: int) -> None:
        if not result.has_annotation("SENT_START"):
            raise SetupError(
                "`keep` names Sentence, but no component finds any. Add `sentencizer`."
            )
        sentences = list(result.sents)
        if "Sentence" not in self._given:
            for sentence in sentences:
                self._add_span("Sentence", sentence, origin)
            return
        rows = self._rows("Sentence", [s.start_char for s in sentences], origin, len(result.text))
        self._set_features("Sentence", {row: sentences[place] for row, place in rows.items()})

    def _add_entities(self, result: Any, origin: int) -> None:
        if "Entity" not in self._given:
            for entity in result.ents:
                self._add_span("Entity", entity, origin, **_names(entity))
            return
        stored = entity_spans(result, self._doc, origin) if "Entity" in self._doc else {}
        found = {_key(entity): entity for entity in result.ents}
        seen = {row: found[_key(span)] for row, span in stored.items() if _key(span) in found}
        self._set_features("Entity", seen)
        known = set(map(_key, seen.values()))
        self._add_group("ents", [span for key, span in found.items() if key not in known], origin)

    def _add_document_values(self, result: Any, origin: int) -> None:
        """Keep a list of spans as a group, and all other values in one record."""
        values = {}
        for name in self._kept.get("Doc", ()):
            value = _attribute(result, name)
            value = list(value) if isinstance(value, Iterator | SpanGroup) else value
            if isinstance(value, list | tuple) and value and all(type(v) is Span for v in value):
                self._add_group(name, value, origin)
            else:
                values[name] = _plain(value)
        if values:
            self._doc.add_record("Doc", **values)

    def _add_group(self, name: str, spans: Any, origin: int, scores: Sequence[float] = ()) -> None:
        for number, span in enumerate(spans):
            score = scores[number] if len(scores) == len(spans) else None
            self._add_span("Span", span, origin, group=name, score=score, **_names(span))

    def _add_span(self, layer: str, span: Any, origin: int, **features: Any) -> None:
        """Add a span without the white space at its ends."""
        end = origin + span.start_char + len(span.text.rstrip())
        start = end - len(span.text.strip())
        if start < end or layer == "Span":
            features |= {name: _value(span, name) for name in self._kept.get(layer, ())}
            self._doc.layer(layer).add(start, end, **features)

    def _set_features(self, layer: str, spans: Mapping[int, Any]) -> None:
        for feature in self._kept.get(layer, ()):
            self._features[layer, feature] |= {r: _value(s, feature) for r, s in spans.items()}

    def _rows(self, layer: str, starts: Sequence[int], origin: int, size: int) -> dict[int, int]:
        """Pair each stored row in a piece with the last of spaCy's items to start by its start."""
        stored = self._doc[layer].starts
        first, end = stored.searchsorted([origin, origin + size]).tolist()
        offsets = (stored[first:end] - origin).tolist()
        return {row: bisect_right(starts, offset) - 1 for row, offset in enumerate(offsets, first)}


def produced(result: Any) -> set[str]:
    """Name the sentences, token attributes and extension values in a document, as `keep` would."""
    names = {f"Token.{name}" for name in ANNOTATIONS if result.has_annotation(name.upper())}
    if len(result) > 1 and result.has_annotation("SENT_START"):
        names.add("Sentence")
    entities = {(entity.start_char, entity.end_char) for entity in result.ents}
    for key in result.user_data:
        if isinstance(key, tuple) and key[0] == "._.":  # spaCy's key for an extension's value
            name, start, end = key[1:4]
            kind = "Entity" if (start, end) in entities else "Span"
            names.add(f"{'Doc' if start is None else 'Token' if end is None else kind}.{name}")
    return names


def _key(span: Any) -> tuple[int, int, str]:
    return span.start, span.end, span.label_


def _names(span: Any) -> dict[str, str | None]:
    return {"label": span.label_ or None, "id": span.id_ or None, "kb_id": span.kb_id_ or None}


def _value(item: Any, name: str) -> Any:
    return _plain(_attribute(item, name))


def _attribute(item: Any, name: str) -> Any:
    """Read an extension, or else an attribute: as a string where spaCy has one, as `pos_`."""
    if item.has_extension(name):
        return getattr(item._, name)
    if name == "morph":
        return str(item.morph) or None
    return getattr(item, f"{name}_") or None if hasattr(item, f"{name}_") else getattr(item, name)


def _plain(value: Any) -> Any:
    """Turn spaCy's objects into their text, and sets and data classes into lists and mappings."""
    if isinstance(value, Token | Span | Doc):
        return value.text
    if is_dataclass(value):
        return {each.name: _plain(getattr(value, each.name)) for each in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(_plain, value), key=str)
    return list(map(_plain, value)) if isinstance(value, list | tuple | Iterator) else value
