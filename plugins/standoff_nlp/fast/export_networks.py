"""The weights of spaCy's standard networks, as plain data."""

from typing import Any

import numpy as np
from spacy import attrs
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.strings import get_string_id
from spacy.symbols import IDS
from spacy.vectors import Vectors

from standoff_nlp.fast import export_graphs as graphs
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.hashes import hash_string

EMBEDDED = {"NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}
KIND = "@architectures"


class UnrecognisedError(Exception):
    """Some part differs from those that this package can run."""


def expect(*conditions: object) -> None:
    """Give up on a model unless all of some conditions hold."""
    if not all(conditions):
        raise UnrecognisedError


def config(nlp: Any, pipe: Any) -> Any:
    """Return the description of a component's network."""
    return nlp.config.interpolate()["components"][pipe.name]["model"]


def encoder(nlp: Any, model: Any, described: Any) -> Export:
    """Export hashed embeddings, any static vectors, and the convolutions above them."""
    expect(described[KIND] == "spacy.Tok2Vec.v2")
    embed, encode = described["embed"], described["encode"]
    expect(embed[KIND] == "spacy.MultiHashEmbed.v2", encode[KIND] == "spacy.MaxoutWindowEncoder.v2")
    expect(
        all(attribute in EMBEDDED for attribute in embed["attrs"]),
        encode["window_size"] == 1,
        not set(map(attrs.intify_attr, EMBEDDED)) & set(nlp.Defaults.lex_attr_getters),
    )
    norms = {get_string_id(word): norm for word, norm in BASE_NORMS.items()}
    norms |= nlp.vocab.lookups.get_table("lexeme_norm", {})
    tables = [table["E"] for table in _weights(model, "hashembed")]
    maxouts = zip(_weights(model, "maxout"), _weights(model, "layernorm"), strict=True)
    mix, *layers = ({**layer, "gain": norm["G"], "shift": norm["b"]} for layer, norm in maxouts)
    expect(layers)
    return {
        "symbols": dict(IDS),
        "hashed_symbols": np.array(
            sorted((hash_string(s), n) for s, n in IDS.items()), np.uint64
        ).T,
        "norms": [list(norms), list(norms.values())],
        "attributes": list(embed["attrs"]),
        "seeds": [layer.attrs["seed"] for layer in _layers(model, "hashembed")],
        "sizes": list(map(len, tables)),
        "tables": np.concatenate(tables),
        "vectors": _vectors(nlp.vocab.vectors, model) if embed["include_static_vectors"] else None,
        "mix": graphs.maxout(mix),
        "convolutions": graphs.convolutions(layers),
        "width": len(mix["W"]),
        "depth": len(layers),
        "tile": graphs.TILE,
    }


def softmax(nlp: Any, pipe: Any) -> Export:
    """Export the one layer of a tagger."""
    expect(config(nlp, pipe)[KIND] == "spacy.Tagger.v2")
    [layer] = _weights(pipe.model, "softmax")
    return {"score": graphs.linear(layer["W"], layer["b"])}


def transitions(nlp: Any, pipe: Any, slots: int) -> Export:
    """Export the actions of a greedy parser or entity recogniser, and the network that chooses."""
    model = pipe.model
    expect(config(nlp, pipe)[KIND] == "spacy.TransitionBasedParser.v2")
    expect(model.attrs["has_upper"], not model.attrs["unseen_classes"], pipe.cfg["beam_width"] == 1)
    lower = model.get_ref("lower")
    expect(lower.get_dim("nF") == slots, lower.get_dim("nP") > 1, "subtok" not in pipe.labels)
    reduce, upper = _weights(model, "linear")[-2:]
    [weights] = _weights(model, "precomputable_affine")
    names = map(pipe.moves.get_class_name, range(pipe.moves.n_moves))
    return {
        "actions": [name.partition("-")[::2] for name in names],
        "narrow": graphs.linear(np.pad(reduce["W"], [(0, 1), (0, 0)]), np.pad(reduce["b"], (0, 1))),
        "score": graphs.action_scores(weights, upper),
    }


def _vectors(vectors: Any, model: Any) -> Export:
    """Export the index of the static vectors. They themselves are read from the model's folder."""
    expect(type(vectors) is Vectors and vectors.mode == "default")
    expect(vectors.attr == attrs.ORTH, vectors.key2row)
    keys, rows = np.array(sorted(vectors.key2row.items()), np.uint64).T
    return {"keys": keys, "rows": rows.astype(np.int32), **_weights(model, "static_vectors")[0]}


def _layers(model: Any, name: str) -> list[Any]:
    """Return the layers of one kind, in the order in which they apply."""
    return [layer for layer in model.walk(order="dfs_pre") if layer.name == name]


def _weights(model: Any, name: str) -> list[Export]:
    return [{key: x.get_param(key) for key in x.param_names} for x in _layers(model, name)]
