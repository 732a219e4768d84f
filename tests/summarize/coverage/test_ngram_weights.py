"""The summariser's fitted networks, on invented text."""

import numpy as np
import pytest

import standoff
from standoff import Cluster, Document
from standoff_summarize.coverage.features import ngram_features
from standoff_summarize.coverage.ngram_weights import ENGLISH, NEUTRAL, load_weights, predict
from standoff_text import terms_in

REPORTS = [
    "A storm flooded Arden and killed four people. A baker lost his oven. Gulls circled the quay.",
    "Four people died when a storm flooded Arden. A teacher moved her piano. The cafe stayed shut.",
    "Arden was flooded by a storm that killed four people. A cyclist found a kitten in a shed.",
    "The storm that flooded Arden killed four people, police said. A plumber mended a boiler.",
]
MAIN = "storm flooded Arden killed people"
MINOR = "baker oven gulls quay teacher piano cafe cyclist kitten shed plumber boiler police"


@pytest.fixture(scope="module")
def features():
    docs = [Document(t, id=str(n), metadata={"language": "en"}) for n, t in enumerate(REPORTS)]
    return ngram_features(standoff.load("summarize")(Cluster(docs)))


@pytest.mark.parametrize("weights", [ENGLISH, NEUTRAL], ids=lambda path: path.stem)
def test_the_words_of_the_main_event_outweigh_the_details(features, weights):
    names, columns = features
    chance = dict(zip(names, predict(load_weights(weights), columns)[:, 0], strict=True))
    main, minor = (np.array([chance[t] for t in terms_in(text, "en")]) for text in (MAIN, MINOR))
    assert main.min() > minor.max() and main.mean() > 0.5 > 2 * minor.mean()


def test_the_weights_have_just_the_features_that_are_computed(features):
    assert load_weights(ENGLISH).features == list(features[1])
    assert set(load_weights(NEUTRAL).features) < set(features[1])
