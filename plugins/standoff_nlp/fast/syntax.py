"""Tags, dependencies, morphology and lemmas, as spaCy's standard pipelines find them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from standoff import Coded
from standoff.model import Ints
from standoff_nlp.distinct import listed, mapped
from standoff_nlp.fast.arc_eager import ArcEager
from standoff_nlp.fast.attribute_rules import REMEMBERED, AttributeRules
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import Decisions, choose_all, decide_stably
from standoff_nlp.fast.edit_trees import edited
from standoff_nlp.fast.encoder import Encoder
from standoff_nlp.fast.lemmas import Lemmatizer
from standoff_nlp.fast.network import Floats, Network
from standoff_nlp.fast.projectivity import deprojectivized
from standoff_nlp.pieces import Columns, Pieces


class SyntaxModel:
    """Gives the columns `lemma`, `pos`, `tag`, `dep` and `morph`, and `head` as a distance."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._encode = Encoder(exported["encoder"], model)
        self._parser = ArcEager(exported["parser"])
        self._classifiers = [Network(each["score"]) for each in exported["classifiers"]]
        self._classes = [each["classes"] for each in exported["classifiers"]]
        """For each classifier, what each of its classes puts in each column."""
        self._apply_rules = AttributeRules(exported["rules"])
        tables = exported["lemmas"]
        self._lemmatize = lru_cache(REMEMBERED)(Lemmatizer(tables)) if tables else None

    def __call__(self, pieces: Pieces) -> Columns:
        """Annotate some pieces."""
        heads, arcs, *chosen = decide_stably(self._predict, pieces)
        words, blank = pieces.words, Coded(np.zeros_like(heads), [None])
        columns = dict.fromkeys(("lemma", "pos", "tag", "morph"), blank)
        heads, columns["dep"] = deprojectivized(pieces, heads, Coded(arcs, self._parser.labels))
        for classes, codes in zip(self._classes, chosen, strict=True):
            columns |= {name: Coded(codes, values) for name, values in classes.items()}
        if "edit_tree" in columns:
            columns["lemma"] = mapped(edited, columns.pop("edit_tree"), words)
        columns = self._apply_rules(words, columns, pieces.bounds)
        if lemmatize := self._lemmatize:
            columns["lemma"] = mapped(
                lambda by_rule, word, pos, morph: by_rule or lemmatize(word, pos, morph),
                columns["lemma"],
                words,
                columns["pos"],
                columns["morph"],
            )
        found = {name: listed(column.vocabulary, column.codes) for name, column in columns.items()}
        return found | {"head": heads.tolist()}

    def _predict(self, pieces: Pieces, afresh: bool) -> Decisions:
        """Give the heads and arcs, and then the class that each classifier chooses."""
        vectors = self._encode(pieces, afresh)
        columns, close = self._parser(pieces, vectors)
        for classifier in self._classifiers:
            classes, unsure = _classify(classifier, vectors)
            columns.append(classes)
            close += unsure
        return columns, close


def _classify(classifier: Network, vectors: Floats) -> tuple[Ints, list[int]]:
    return choose_all(lambda rows: classifier(vectors=vectors[rows]), len(vectors))
