"""Reading a spaCy `Doc`, and `DocBin` files of them."""

import zlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from standoff import Document, InputFile, Reader, StandoffError
from standoff.io import MAX_BYTES, DocumentBuilder, Rows
from standoff.model import Ref
from standoff_formats.annotations.sets import layer_name

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span

ATTRIBUTES = {"lemma": "LEMMA", "pos": "POS", "tag": "TAG", "morph": "MORPH", "dep": "DEP"}
USER_DATA = "standoff"
SPAN_GROUPS = "Spans/"


class DocBinReader(Reader):
    """A spaCy DocBin, such as training data."""

    suffixes = (".spacy",)

    def read(self, file: InputFile) -> Iterator[Document]:
        """Yield each document."""
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        data = file.data()
        try:
            if len(zlib.decompressobj().decompress(data, MAX_BYTES + 1)) > MAX_BYTES:
                raise StandoffError(f"it unpacks to more than {MAX_BYTES >> 20} MB. Split it.")
            docs = DocBin(store_user_data=True).from_bytes(data).get_docs(Vocab())
        except (zlib.error, KeyError, TypeError, ValueError):
            raise StandoffError("it is damaged, or is not a spaCy DocBin") from None
        told = False
        for number, spacy_doc in enumerate(docs, 1):
            if not told and (told := bool(spacy_doc.user_data.keys() - {USER_DATA})):
                file.notice("its user data and extension attributes are not read")
            doc = from_spacy(spacy_doc)
            doc.id = doc.id or f"{file.name}:{number}"
            yield doc


def from_spacy(doc: "Doc") -> Document:
    """Make a document of a spaCy `Doc`: its tokens, sentences, entities and span groups."""
    name = layer_name("", "Token")
    tokens = [token for token in doc if not token.text.isspace()]
    rows = {token.i: row for row, token in enumerate(tokens)}
    layer = Rows([token.idx for token in tokens], [token.idx + len(token) for token in tokens])
    for feature, attribute in ATTRIBUTES.items():
        if doc.has_annotation(attribute):
            field = feature if feature == "morph" else f"{feature}_"
            layer.columns[feature] = [str(getattr(token, field)) or None for token in tokens]
    heads = (rows.get(token.head.i) if token.dep else None for token in tokens)
    layer.columns["head"] = [None if row is None else Ref(name, row) for row in heads]
    layers = {name: layer}
    if doc.has_annotation("SENT_START") or doc.has_annotation("DEP"):
        sentences = ([token for token in each if not token.text.isspace()] for each in doc.sents)
        layers[layer_name("", "Sentence")] = _spans(
            doc[s[0].i : s[-1].i + 1] for s in sentences if s
        )
    if doc.has_annotation("ENT_IOB"):
        layers[layer_name("", "Entity")] = _spans(doc.ents)
    layers |= {SPAN_GROUPS + key: _spans(group) for key, group in doc.spans.items()}
    ours: dict[str, Any] = doc.user_data.get(USER_DATA) or {}
    metadata = ({"cats": dict(doc.cats)} if doc.cats else {}) | ours.get("metadata", {})
    return DocumentBuilder(layers).build(doc.text, id=ours.get("id", ""), metadata=metadata)


def _spans(spans: Iterable["Span"]) -> Rows:
    rows = Rows()
    for span in spans:
        features = {"label": span.label_, "kb_id": span.kb_id_, "id": span.id_}
        rows.add(
            span.start_char, span.end_char, {key: each or None for key, each in features.items()}
        )
    return rows
