"""Tags, dependencies, morphology and lemmas, as spaCy's English pipelines find them."""

from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from standoff_nlp.fast.arc_eager import NONE, parse
from standoff_nlp.fast.attribute_rules import REMEMBERED, AttributeRules
from standoff_nlp.fast.cache import Export
from standoff_nlp.fast.decisions import choose, settled
from standoff_nlp.fast.encoder import Encoder
from standoff_nlp.fast.lemmas import Lemmatizer
from standoff_nlp.fast.projectivity import LIFTED, deprojectivize
from standoff_nlp.fast.scorer import Scorer
from standoff_nlp.pieces import Columns, Pieces


class Syntax:
    """Gives the columns `tag`, `dep`, `head`, `pos`, `morph` and `lemma`."""

    def __init__(self, exported: Export, model: Path) -> None:
        self._encode = Encoder(exported["encoder"], model)
        self._tagger = exported["tagger"]
        self._scorer = Scorer(exported["parser"])
        self._rules = AttributeRules(exported["rules"])
        self._lemmatize = Lemmatizer(exported["lemmas"])
        self._analysis = lru_cache(REMEMBERED)(self._analyse)

    def __call__(self, pieces: Pieces) -> Columns:
        """Annotate some pieces."""
        columns = settled(self._predict, pieces)
        matches = self._rules.matches(pieces, columns["tag"], columns["dep"])
        ruled = zip(*map(self._analysis, pieces.words, matches), strict=True)
        for name, values in zip(("lemma", "pos", "morph", "tag", "dep"), ruled, strict=True):
            if name not in columns:
                columns[name] = list(values)
            elif any(values):
                columns[name] = [new or old for new, old in zip(values, columns[name], strict=True)]
        return columns

    def _predict(self, pieces: Pieces, afresh: bool) -> tuple[Columns, Any]:
        vectors = self._encode(pieces, afresh)
        tags, close_tags = choose(vectors @ self._tagger["W"].T + self._tagger["b"])
        forest, close_arcs = parse(pieces, vectors, self._scorer)
        lifted = [token for token, label in enumerate(forest.labels) if LIFTED in label]
        for number in set(pieces.bounds.searchsorted(lifted, "right").tolist()):
            deprojectivize(forest.heads, forest.labels, *pieces.bounds[number - 1 : number + 1])
        heads = np.array(forest.heads[:-1])
        columns = {
            "tag": list(map(self._tagger["tags"].__getitem__, tags.tolist())),
            "dep": forest.labels[:-1],
            "head": np.where(heads == NONE, 0, heads - np.arange(len(heads))).tolist(),
        }
        return columns, close_tags | close_arcs

    def _analyse(self, word: str, rules: int) -> tuple[str | None, ...]:
        effects = self._rules.effects(rules)
        pos, morph = effects.get("POS", ""), effects.get("MORPH", "").strip("_")
        lemma = effects.get("LEMMA") or self._lemmatize(word, pos, morph)
        return lemma, pos or None, morph or None, effects.get("TAG"), effects.get("DEP")
