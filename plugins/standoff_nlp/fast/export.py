"""Rules and weights as plain data. What is not recognised gives None, and is left to spaCy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from spacy import attrs
from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.lang.norm_exceptions import BASE_NORMS
from spacy.strings import get_string_id
from spacy.symbols import IDS
from spacy.tokenizer import Tokenizer
from spacy.vectors import Vectors

from standoff_nlp import stock
from standoff_nlp.fast.cache import Export
from standoff_nlp.saved_model import SavedModel

PATTERNS = ("prefix_search", "suffix_search", "infix_finditer", "token_match", "url_match")
SYNTAX_FACTORIES = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer"]
EMBEDDED = {"NORM", "PREFIX", "SUFFIX", "SHAPE", "SPACY", "IS_SPACE"}
RULE_TESTS = {"LOWER", "TAG", "DEP", "IS_SPACE"}
RULE_OPERATORS = {"IN", "NOT_IN", "REGEX"}
RULE_EFFECTS = {"POS", "MORPH", "LEMMA", "TAG", "DEP"}
KIND = "@architectures"


class UnrecognisedError(Exception):
    """Some part differs from those that this package can run."""


def export(job: str, source: SavedModel | str) -> Export | None:
    """Export a language's `words`, or what finds `tokens`, `syntax` or `entities`."""
    if job == "words":
        return _word_lists(stock.language_class(str(source)))
    nlp = stock.shared(source)
    try:
        if job == "tokens":
            return _tokenizer(nlp.tokenizer)
        return (_syntax if job == "syntax" else _entities)(nlp, stock.pipes_for(job, nlp))
    except UnrecognisedError:
        return None


def _word_lists(language: Any) -> Export:
    cases = language.Defaults.tokenizer_exceptions
    return {
        "stop_words": sorted(language.Defaults.stop_words),
        "abbreviations": [text[:-1] for text in cases if text[-1] == "." and len(cases[text]) == 1],
    }


def _expect(*conditions: object) -> None:
    if not all(conditions):
        raise UnrecognisedError


def _tokenizer(tokenizer: Any) -> Export:
    _expect(type(tokenizer) is Tokenizer)
    _expect(all(len(text.split()) <= 1 for text in tokenizer.rules), tokenizer.faster_heuristics)
    methods = {name: getattr(tokenizer, name) for name in PATTERNS}
    cases = {}
    for text, rule in tokenizer.rules.items():
        tokens = [{attrs.intify_attr(key): value for key, value in t.items()} for t in rule]
        cases[text] = [(token[attrs.ORTH], token.get(attrs.NORM)) for token in tokens]
    patterns = {name: method and method.__self__.pattern for name, method in methods.items()}
    return {"patterns": patterns, "cases": cases}


def _syntax(nlp: Any, pipes: Sequence[str]) -> Export:
    _expect([nlp.get_pipe_meta(name).factory for name in pipes] == SYNTAX_FACTORIES)
    tok2vec, tagger, parser, ruler, lemmatizer = map(nlp.get_pipe, pipes)
    _expect(
        {tagger.name, parser.name} <= set(tok2vec.listening_components),
        _config(nlp, tagger)[KIND] == "spacy.Tagger.v2",
        type(lemmatizer) is EnglishLemmatizer and lemmatizer.mode == "rule",
    )
    _expect(not lemmatizer.overwrite)
    tables = {
        name: lemmatizer.lookups.get_table(f"lemma_{name}") for name in ("index", "exc", "rules")
    }
    return {
        "encoder": _encoder(nlp, tok2vec.model, _config(nlp, tok2vec)),
        "tagger": {"tags": list(tagger.labels), **_weights(tagger.model, "softmax")[0]},
        "parser": _transitions(nlp, parser, features=8),
        "rules": [_rule(nlp, rule) for rule in ruler.patterns],
        "lemmas": {
            pos: {name: table.get(pos, {}) for name, table in tables.items()}
            for pos in map(str.lower, IDS)
            if any(table.get(pos) for table in tables.values())
        },
    }


def _entities(nlp: Any, pipes: Sequence[str]) -> Export:
    _expect([nlp.get_pipe_meta(name).factory for name in pipes] in (["ner"], ["tok2vec", "ner"]))
    first, ner = nlp.get_pipe(pipes[0]), nlp.get_pipe(pipes[-1])
    moves = _transitions(nlp, ner, features=3)
    config = _config(nlp, ner)["tok2vec"] if first is ner else _config(nlp, first)
    return {"encoder": _encoder(nlp, first.model, config), "ner": moves}


def _config(nlp: Any, pipe: Any) -> Any:
    return nlp.config.interpolate()["components"][pipe.name]["model"]


def _weights(model: Any, name: str) -> list[Export]:
    """Return the parameters of each layer of one kind, in the order in which they apply."""
    layers = [layer for layer in model.walk(order="dfs_pre") if layer.name == name]
    return [{key: layer.get_param(key) for key in layer.param_names} for layer in layers]


def _encoder(nlp: Any, model: Any, config: Any) -> Export:
    _expect(config[KIND] == "spacy.Tok2Vec.v2")
    embed, encode, vectors = config["embed"], config["encode"], nlp.vocab.vectors
    _expect(
        embed[KIND] == "spacy.MultiHashEmbed.v2", encode[KIND] == "spacy.MaxoutWindowEncoder.v2"
    )
    _expect(
        set(embed["attrs"]) <= EMBEDDED,
        encode["window_size"] == 1,
        not set(map(attrs.intify_attr, EMBEDDED)) & set(nlp.Defaults.lex_attr_getters),
    )
    norms = {get_string_id(word): norm for word, norm in BASE_NORMS.items()}
    norms |= nlp.vocab.lookups.get_table("lexeme_norm", {})
    seeds = [layer.attrs["seed"] for layer in model.walk(order="dfs_pre") if "seed" in layer.attrs]
    maxouts = zip(_weights(model, "maxout"), _weights(model, "layernorm"), strict=True)
    exported = {
        "symbols": dict(IDS),
        "norms": [list(norms), list(norms.values())],
        "tables": [
            {"attribute": attribute, "seed": seed, **table}
            for attribute, seed, table in zip(
                embed["attrs"], seeds, _weights(model, "hashembed"), strict=True
            )
        ],
        "layers": [{**layer, "gain": norm["G"], "shift": norm["b"]} for layer, norm in maxouts],
    }
    if embed["include_static_vectors"]:
        _expect(type(vectors) is Vectors and vectors.mode == "default")
        _expect(vectors.attr == attrs.ORTH, vectors.key2row)
        keys, rows = np.array(sorted(vectors.key2row.items()), np.uint64).T
        exported["vectors"] = {"keys": keys, "rows": rows.astype(np.int32)}
        exported["vectors"] |= _weights(model, "static_vectors")[0]
    return exported


def _transitions(nlp: Any, pipe: Any, features: int) -> Export:
    model = pipe.model
    _expect(_config(nlp, pipe)[KIND] == "spacy.TransitionBasedParser.v2")
    _expect(
        model.attrs["has_upper"], not model.attrs["unseen_classes"], pipe.cfg["beam_width"] == 1
    )
    lower = model.get_ref("lower")
    _expect(lower.get_dim("nF") == features, lower.get_dim("nP") > 1, "subtok" not in pipe.labels)
    reduce, upper = _weights(model, "linear")
    names = map(pipe.moves.get_class_name, range(pipe.moves.n_moves))
    return {
        "actions": [name.partition("-")[::2] for name in names],
        "reduce": reduce,
        "lower": _weights(model, "precomputable_affine")[0],
        "upper": upper,
    }


def _rule(nlp: Any, rule: Any) -> Export:
    effects = dict(rule["attrs"])
    _expect(set(effects) <= RULE_EFFECTS, all(type(value) is str for value in effects.values()))
    for name, test in (pair for tokens in rule["patterns"] for t in tokens for pair in t.items()):
        _expect(name in RULE_TESTS, not isinstance(test, dict) or set(test) <= RULE_OPERATORS)
        _expect(not isinstance(test, dict) or isinstance(test.get("REGEX", ""), str))
    if "MORPH" in effects:
        effects["MORPH"] = nlp.vocab.morphology.normalize_features(effects["MORPH"])
    return {"patterns": rule["patterns"], "index": rule["index"], "effects": effects}
