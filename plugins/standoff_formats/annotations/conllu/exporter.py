"""Writing CoNLL-U. An imported treebank is unchanged; other tokens get their spacing in MISC."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np

from standoff import Annotation, Document, Exporter, ExportFolder, Layer, StandoffError
from standoff_formats.annotations.conllu import fields
from standoff_formats.annotations.conllu.words import other_line, word_lines
from standoff_formats.annotations.listing import exported_parts
from standoff_formats.annotations.sets import layer_name, layer_of_type
from standoff_formats.documents.inline import one_line

HELD = {
    fields.TOKEN: {*fields.FEATURES.values(), "head", "form"},
    fields.SENTENCE: {"sent_id", "comments"},
    fields.MULTIWORD: {*fields.FEATURES.values(), "first", "last"},
    fields.EMPTY: {*fields.FEATURES.values(), "id", "form", "sentence"},
}
"""The features of each type of layer that CoNLL-U has a place for."""


class ConlluExporter(Exporter):
    """A CoNLL-U file for each document, from its tokens and sentences."""

    def write(self, documents: Iterable[Document], out: ExportFolder) -> None:
        """Write `ID.conllu`."""

        def files(doc: Document) -> dict[str, bytes]:
            sentences = _sentences(doc, out.report_loss) if doc.text.strip() else []
            return {".conllu": "".join(sentences).encode()}

        out.write_each(documents, files)


def _sentences(doc: Document, report_loss: Callable[[str], None]) -> Iterator[str]:
    layers = _chosen_layers(doc)
    _report_the_rest(doc, layers, report_loss)
    tokens, sentences = layers[fields.TOKEN], layers.get(fields.SENTENCE)
    firsts = np.searchsorted(tokens.starts, sentences.starts).tolist() if sentences else []
    edges = sorted({0, *firsts, len(tokens)})
    comments = {}
    if sentences and "comments" in sentences.columns and _set_of(sentences) == _set_of(tokens):
        comments = dict(zip(firsts, sentences.columns["comments"].values, strict=True))
    lines = word_lines(tokens, edges, bool(comments), report_loss)
    if sentences and fields.EMPTY in layers:
        _add_empty_nodes(lines, layers[fields.EMPTY], firsts, report_loss)
    for token in layers.get(fields.MULTIWORD, ()):
        first, last = token["first"].ordinal, token["last"].ordinal
        id = first - edges[bisect_right(edges, first) - 1] + 1
        above = other_line(f"{id}-{id + last - first}", token, report_loss)
        lines[first] = f"{above}\n{lines[first]}"
    for number, (first, last) in enumerate(pairwise(edges), 1):
        own = comments.get(first)
        opening = own if isinstance(own, list) else _comments(tokens, number, first, last)
        yield "\n".join([*map(str, opening), *lines[first:last], "\n"])


def _chosen_layers(doc: Document) -> dict[str, Layer]:
    """Choose the tokens that came from a treebank, or else a step's, and what goes with them."""
    imported = doc.layers.get(layer_name("", fields.SENTENCE))
    from_treebank = imported is not None and "comments" in imported.columns
    name = layer_of_type(doc, fields.TOKEN, layer_name("", "") if from_treebank else "")
    if name is None:
        raise StandoffError("CoNLL-U needs a Token layer. Run `annotate` on it first.")
    layers, prefix = {fields.TOKEN: doc[name]}, _set_of(doc[name])
    if sentences := layer_of_type(doc, fields.SENTENCE, prefix):
        layers[fields.SENTENCE] = doc[sentences]
    for type, link in ((fields.MULTIWORD, "last"), (fields.EMPTY, "sentence")):
        if (layer := doc.layers.get(prefix + type)) and isinstance(layer[0].get(link), Annotation):
            layers[type] = layer
    return layers


def _set_of(layer: Layer) -> str:
    """Return the start of a layer's name, such as "Source/", or "" for a step's layer."""
    return layer.name[: layer.name.rfind("/") + 1]


def _report_the_rest(
    doc: Document, layers: dict[str, Layer], report_loss: Callable[[str], None]
) -> None:
    held = {layer.name: HELD[type] for type, layer in layers.items()}
    lost = ["metadata"] if doc.metadata else []
    for name, part in exported_parts(doc).items():
        if name in held:
            lost += [f'"{name}.{key}"' for key in part.columns if key not in held[name]]
        else:
            lost.append(f'"{name}"')
    for what in lost:
        report_loss(f"{what} is left out, since CoNLL-U has no place for it")


def _add_empty_nodes(
    lines: list[str], nodes: Layer, firsts: list[int], report_loss: Callable[[str], None]
) -> None:
    """Put a node such as 4.1 after the line of word 4, and 0.1 before the sentence's first."""
    opening = defaultdict[int, str](str)
    for node in nodes:
        first, after = firsts[node["sentence"].ordinal], int(node["id"].partition(".")[0])
        line = other_line(node["id"], node, report_loss)
        if after:
            lines[first + after - 1] += f"\n{line}"
        else:
            opening[first] += f"{line}\n"
    for first, before in opening.items():
        lines[first] = before + lines[first]


def _comments(tokens: Layer, number: int, first: int, last: int) -> Iterator[str]:
    text, start = tokens.owner.text, tokens.starts[first]
    id = one_line(tokens.owner.id) or "document"
    if first == 0:
        yield f"# newdoc id = {id}"
    if first == 0 or text.count("\n", tokens.ends[first - 1], start) > 1:
        yield "# newpar"
    yield f"# sent_id = {id.replace(' ', '_')}-{number}"
    yield f"# text = {one_line(text[start : tokens.ends[last - 1]])}"
