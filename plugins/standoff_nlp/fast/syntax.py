"""Tags, dependencies, morphology and lemmas, as spaCy's standard pipelines find them."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from standoff_nlp.fast.arc_eager import NONE, parse
from standoff_nlp.fast.attribute_rules import REMEMBERED, AttributeRules
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import Flags, choose, decide_stably
from standoff_nlp.fast.edit_trees import apply_tree
from standoff_nlp.fast.encoder import Encoder
from standoff_nlp.fast.lemmas import Lemmatizer
from standoff_nlp.fast.projectivity import LIFTED, deprojectivize
from standoff_nlp.fast.scorer import Scorer
from standoff_nlp.pieces import Columns, Pieces


class SyntaxModel:
    """Gives the columns `lemma`, `pos`, `tag`, `dep` and `morph`, and `head` as a distance."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._encode = Encoder(exported["encoder"], model)
        self._classifiers = exported["classifiers"]
        self._scorer = Scorer(exported["parser"])
        self._apply_rules = AttributeRules(exported["rules"])
        tables = exported["lemmas"]
        self._lemmatize = lru_cache(REMEMBERED)(Lemmatizer(tables)) if tables else None

    def __call__(self, pieces: Pieces) -> Columns:
        """Annotate some pieces."""
        blank: Columns = {
            name: [None] * len(pieces.words) for name in ("lemma", "pos", "tag", "morph")
        }
        columns = blank | decide_stably(self._predict, pieces)
        if trees := columns.pop("edit_tree", None):
            edited = zip(map(apply_tree, trees, pieces.words), pieces.words, strict=True)
            columns["lemma"] = [word if lemma is None else lemma or None for lemma, word in edited]
        self._apply_rules(pieces, columns)
        if self._lemmatize:
            lemmas = map(self._lemmatize, pieces.words, columns["pos"], columns["morph"])
            columns["lemma"] = [
                old or new for old, new in zip(columns["lemma"], lemmas, strict=True)
            ]
        return columns

    def _predict(self, pieces: Pieces, afresh: bool) -> tuple[Columns, Flags]:
        vectors = self._encode(pieces, afresh)
        forest, close = parse(pieces, vectors, self._scorer)
        lifted = [token for token, label in enumerate(forest.labels) if LIFTED in label]
        for number in set(pieces.bounds.searchsorted(lifted, "right").tolist()):
            deprojectivize(forest.heads, forest.labels, *pieces.bounds[number - 1 : number + 1])
        heads = np.array(forest.heads[:-1])
        distances = np.where(heads == NONE, 0, heads - np.arange(len(heads)))
        columns: Columns = {"dep": forest.labels[:-1], "head": distances.tolist()}
        for classifier in self._classifiers:
            scores = vectors @ classifier["W"].T
            scores += classifier["b"]
            classes, unsure = choose(scores)
            close |= unsure
            for name, values in classifier["classes"].items():
                columns[name] = list(map(values.__getitem__, classes.tolist()))
        return columns, close
