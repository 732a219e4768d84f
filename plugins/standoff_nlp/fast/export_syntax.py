"""The components that find syntax, as plain data."""

import re
from collections.abc import Sequence
from typing import Any

from spacy.lang.en.lemmatizer import EnglishLemmatizer
from spacy.parts_of_speech import NAMES

from standoff_nlp.fast import export_networks as networks
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.export_networks import expect

CLASSIFIERS = ("tagger", "morphologizer", "trainable_lemmatizer")
ORDER = re.compile(
    "tok2vec( tagger| morphologizer)* parser( tagger| morphologizer| trainable_lemmatizer)*"
    "( attribute_ruler)?( lemmatizer| trainable_lemmatizer)?"
)
RULE_TESTS = {"LOWER", "TAG", "DEP", "IS_SPACE"}
RULE_OPERATORS = {"IN", "NOT_IN", "REGEX"}
RULE_EFFECTS = {"LEMMA", "POS", "TAG", "DEP", "MORPH"}
NO_TREE = 2**32 - 1


def syntax(nlp: Any, names: Sequence[str]) -> Export:
    """Export a parser, the classifiers that share its encoder, and the rules that follow."""
    pipes = {nlp.get_pipe_meta(name).factory: nlp.get_pipe(name) for name in names}
    expect(len(pipes) == len(names), ORDER.fullmatch(" ".join(pipes)))
    tok2vec, parser = pipes["tok2vec"], pipes["parser"]
    classifiers = {factory: pipes[factory] for factory in CLASSIFIERS if factory in pipes}
    expect(*(pipe.name in tok2vec.listening_components for pipe in (parser, *classifiers.values())))
    rules = pipes["attribute_ruler"].patterns if "attribute_ruler" in pipes else []
    return {
        "encoder": networks.encoder(nlp, tok2vec.model, networks.config(nlp, tok2vec)),
        "parser": networks.transitions(nlp, parser, slots=8),
        "classifiers": [
            {**networks.softmax(nlp, pipe), "classes": _classes(nlp, factory, pipe)}
            for factory, pipe in classifiers.items()
        ],
        "rules": [_rule(nlp, rule) for rule in rules],
        "lemmas": _lemma_tables(pipes["lemmatizer"]) if "lemmatizer" in pipes else None,
    }


def _classes(nlp: Any, factory: str, pipe: Any) -> dict[str, list[Any]]:
    """List what each class of a classifier puts in each column."""
    if factory == "tagger":
        return {"tag": list(pipe.labels)}
    if factory == "morphologizer":
        return {
            "pos": [NAMES[pipe.cfg["labels_pos"][label]] or None for label in pipe.labels],
            "morph": [_features(nlp, pipe.cfg["labels_morph"][label]) for label in pipe.labels],
        }
    expect(pipe.top_k == 1, pipe.backoff == "orth", not pipe.overwrite)
    return {"edit_tree": [_edit_tree(nlp, pipe.trees, label) for label in pipe.labels]}


def _features(nlp: Any, morph: str) -> str | None:
    features: str = nlp.vocab.morphology.normalize_features(morph)
    return None if features in ("", "_") else features


def _edit_tree(nlp: Any, trees: Any, number: int) -> list[Any] | None:
    if number == NO_TREE:
        return None
    node = trees[number]
    if "orig" in node:
        return [nlp.vocab.strings[node[key]] for key in ("orig", "subst")]
    below = [_edit_tree(nlp, trees, node[key]) for key in ("prefix_tree", "suffix_tree")]
    return [node["prefix_len"], node["suffix_len"], *below]


def _rule(nlp: Any, rule: Any) -> Export:
    expect(set(rule["attrs"]) <= RULE_EFFECTS, *(type(v) is str for v in rule["attrs"].values()))
    for tests in (tests for pattern in rule["patterns"] for tests in pattern):
        expect(set(tests) <= RULE_TESTS)
        for test in (test for test in tests.values() if isinstance(test, dict)):
            expect(set(test) <= RULE_OPERATORS, isinstance(test.get("REGEX", ""), str))
    effects = {name.lower(): value or None for name, value in rule["attrs"].items()}
    if morph := effects.get("morph"):
        effects["morph"] = _features(nlp, morph)
    return {"patterns": rule["patterns"], "index": rule["index"], "effects": effects}


def _lemma_tables(pipe: Any) -> Export:
    expect(type(pipe) is EnglishLemmatizer and pipe.mode == "rule" and not pipe.overwrite)
    tables = {
        name: pipe.lookups.get_table(f"lemma_{name}", {}) for name in ("index", "exc", "rules")
    }
    return {
        pos: {name: table.get(pos, {}) for name, table in tables.items()}
        for pos in map(str.lower, NAMES.values())
        if any(table.get(pos) for table in tables.values())
    }
